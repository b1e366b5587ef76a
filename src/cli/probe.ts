import type { Command } from "commander";
import { UsageError } from "../model/errors.ts";

export default function defineProbe(command: Command): void {
  command.action(() => {
    throw new UsageError("`probe` is not built yet.");
  });
}
