import type { Command } from "commander";
import { UsageError } from "../model/errors.ts";

export default function defineInit(command: Command): void {
  command.action(() => {
    throw new UsageError("`init` is not built yet.");
  });
}
