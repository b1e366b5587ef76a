import type { Command } from "commander";
import { UsageError } from "../model/errors.ts";

export default function defineAudit(command: Command): void {
  command.action(() => {
    throw new UsageError("`audit` is not built yet.");
  });
}
