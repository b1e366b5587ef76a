import type { Command } from "commander";
import { UsageError } from "../model/errors.ts";

export default function defineReport(command: Command): void {
  command.action(() => {
    throw new UsageError("`report` is not built yet.");
  });
}
