import { mapValues } from "../../../base/json.ts";
import { Child } from "../../../process/child.ts";
import { environmentWith } from "../../../process/command.ts";
import type { TransportOptions } from "../transport.ts";

/** Its input stays open, since some servers stop at the end of it. */
export function startServer(command: readonly string[], port: number, { env = {}, cwd }: TransportOptions): Child {
  const fill = (text: string): string => text.replaceAll("{port}", String(port));
  const child = new Child(command.map(fill), {
    env: environmentWith({ ...mapValues(env, fill), PORT: String(port) }),
    cwd,
  });
  child.process.stdout?.on("data", (chunk: Buffer) => child.note(chunk));
  return child;
}
