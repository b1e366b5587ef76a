import type { Command } from "commander";
import { UsageError } from "../model/errors.ts";

export default function defineAgree(command: Command): void {
  command.action(() => {
    throw new UsageError("`agree` is not built yet.");
  });
}
