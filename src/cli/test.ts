import type { Command } from "commander";
import { UsageError } from "../model/errors.ts";

export default function defineTest(command: Command): void {
  command.action(() => {
    throw new UsageError("`test` is not built yet.");
  });
}
