import { resolve } from "node:path";
import { isFile, isFolder } from "../base/paths.ts";
import { nearest } from "../base/suggest.ts";
import type { Implementation } from "../model/implementation.ts";
import { environmentWith, findProgram } from "../process/command.ts";
import type { ProtocolTransport } from "./transports/transport.ts";

// What can be told of an implementation before it is started.

/** `example` is a right one. */
function whyBadAddress(address: string, example: string, schemes: readonly string[], who: string): string | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url) return `"${address}" is not a valid address. Write it as ${example}.`;
  const scheme = url.protocol.slice(0, -1);
  if (!schemes.includes(scheme))
    return `${who} is not reached over ${scheme}:. Give a command, or an address such as ${example}.`;
  const isBare = url.port !== "" && `tcp://${url.host}` === url.href.replace(/\/$/, "");
  return scheme === "tcp" && !isBare
    ? `a tcp: address may have only a host and a port. Write it as ${example}.`
    : undefined;
}

/** Of an address as the target, or as the place where the target's command listens. */
function whyWrongPlace(
  { target, address }: Implementation,
  protocol: ProtocolTransport | undefined,
): string | undefined {
  if (target.kind !== "address" && address === undefined) return undefined;
  const who = protocol ? `a suite with \`protocol: ${protocol.name}\`` : "an adapter";
  if (protocol?.schemes.length === 0)
    return `${who} starts the program for each case. Give a command instead of an address.`;
  const schemes = protocol?.schemes ?? ["http", "https"];
  const example = (port: string): string => `${schemes[0]}://localhost:${port}`;
  const subject = protocol ? `the program of ${who}` : who;
  if (target.kind === "address")
    return address === undefined
      ? whyBadAddress(target.address, example("8080"), schemes, subject)
      : "the config's `address` says where a command listens, but this target is already an address. Remove the key.";
  if (!protocol || target.kind === "object")
    return "the config's `address` is for a suite with a `protocol`. Remove the key.";
  if (!/^\w+:\/\/[^/]*:\{port\}([/?]|$)/.test(address ?? ""))
    return `the config's \`address\` needs {port} in place of its port, as in ${example("{port}")}.`;
  return whyBadAddress(address?.replaceAll("{port}", "8080") ?? "", example("{port}"), schemes, subject);
}

/** A setting that would have no effect, or a kind of target that cannot speak the protocol. */
export function whyUnfit(implementation: Implementation, protocol: ProtocolTransport | undefined): string | undefined {
  const { target, claim, ready } = implementation;
  if (target.kind === "replay") return undefined;
  const isProduct = protocol !== undefined && target.kind !== "object";
  if (claim && !isProduct)
    return "the config's `claim` is for a suite with a `protocol`. An adapter gives its own claim, so remove the key.";
  if (ready !== undefined && !(isProduct && protocol.takesReady))
    return "the config's `ready` is for a suite with `protocol: http`. Remove the key.";
  const isAdapter =
    target.kind === "exec" || target.kind === "bowtie" || (target.kind === "module" && target.exportName);
  if (isProduct && isAdapter)
    return `a suite with \`protocol: ${protocol.name}\` tests the program itself, without an adapter. Give the command that starts it.`;
  return whyWrongPlace(implementation, protocol);
}

/** A convention may answer the claim without running anything, so a missing program is looked for first. */
export function whyCannotStart(
  { target, env, cwd = "." }: Implementation,
  named: readonly string[],
): string | undefined {
  if (!isFolder(cwd)) return `its cwd, ${cwd}, is not a folder.`;
  if (!("command" in target)) return undefined;
  const [program = ""] = target.command;
  const { kind } = findProgram(program, { env: environmentWith(env), cwd });
  const runIt = `Name the program that runs it, as in --impl 'python3 ${program}'`;
  if (kind === "found") return undefined;
  if (kind === "not-executable") return `"${program}" is not executable. ${runIt}, or chmod +x it.`;
  if (isFile(resolve(cwd, program)))
    return `"${program}" is a file here, not a program on the PATH. ${runIt}, or write ./${program}.`;
  const guess = nearest(program, named);
  const advice = guess ? `Did you mean "${guess}"?` : "Check the path, or install it.";
  return `there is no file or program "${program}", and no installed package exports it. ${advice}`;
}
