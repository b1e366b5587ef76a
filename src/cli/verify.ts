import type { Command } from "commander";
import { UsageError } from "../model/errors.ts";

export default function defineVerify(command: Command): void {
  command.action(() => {
    throw new UsageError("`verify` is not built yet.");
  });
}
