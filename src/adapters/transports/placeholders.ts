import type { TransportOptions } from "./transport.ts";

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
