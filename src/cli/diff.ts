import type { Command } from "commander";
import { UsageError } from "../model/errors.ts";

export default function defineDiff(command: Command): void {
  command.action(() => {
    throw new UsageError("`diff` is not built yet.");
  });
}
