import type { Command } from "commander";
import { UsageError } from "../model/errors.ts";

export default function defineRender(command: Command): void {
  command.action(() => {
    throw new UsageError("`render` is not built yet.");
  });
}
