import { mapValues } from "../../base/json.ts";
import { Child } from "../../process/child.ts";
import { environmentWith } from "../../process/command.ts";
import { findFreePort } from "../../process/free-port.ts";
import type { TransportOptions } from "./transport.ts";

/** A server that has been started, and may not listen yet. */
export interface Launched {
  child: Child;
  /** Where it may turn up. */
  addresses: URL[];
  /** What to say if it never does. */
  whyNotReady: string;
}

/** Whether a placeholder stands in a command's words, or in the variables that it is given. */
export function mentions(
  placeholder: string,
  command: readonly string[],
  { env = {} }: Pick<TransportOptions, "env">,
): boolean {
  return [...command, ...Object.values(env)].some((text) => text.includes(placeholder));
}

/** Whether a peer's command is a server, and does not speak on its standard input and output. */
export function wantsPort(command: readonly string[], options: Pick<TransportOptions, "env" | "address">): boolean {
  return options.address !== undefined || mentions("{port}", command, options);
}

/**
 * Starts a server on a free port, unless we have stopped by the time that one is found. `scheme` is for a config that gives
 * no `address`. The server's input stays open, since some stop at the end of it.
 */
export async function launch(
  command: readonly string[],
  scheme: string,
  { env = {}, cwd, address }: TransportOptions,
  isStopped: () => boolean,
): Promise<Launched | undefined> {
  const { port, hosts } = await findFreePort();
  if (isStopped()) return undefined;
  const fill = (text: string): string => text.replaceAll("{port}", String(port));
  const child = new Child(command.map(fill), {
    env: environmentWith({ ...mapValues(env, fill), PORT: String(port) }),
    cwd,
  });
  child.process.stdout?.on("data", (chunk: Buffer) => child.note(chunk));
  const written = address === undefined ? hosts.map((host) => `${scheme}://${host}:{port}`) : [address];
  return {
    child,
    addresses: written.map((one) => new URL(fill(one))),
    whyNotReady: `nothing listens on port ${port}, which it is given as {port} and as PORT`,
  };
}

/** Whether a failure to connect says only that nothing listens yet. Waiting fixes no unknown name and no bad certificate. */
export function isWorthWaiting({ code, syscall }: NodeJS.ErrnoException, isOurs: boolean): boolean {
  return (
    code === "ECONNREFUSED" || code === "ECONNRESET" || (isOurs && (syscall === "connect" || code === "EADDRNOTAVAIL"))
  );
}
