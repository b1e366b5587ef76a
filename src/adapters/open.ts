import { resolve } from "node:path";
import { UsageError } from "../base/errors.ts";
import { isFile, isFolder, isScript } from "../base/paths.ts";
import { nearest } from "../base/suggest.ts";
import type { Adapter } from "../model/adapter.ts";
import type { AdapterSettings, Implementation, Target } from "../model/implementation.ts";
import type { Suite } from "../model/suite.ts";
import type { TransportHooks } from "../model/transport-hooks.ts";
import type { Child } from "../process/child.ts";
import { environmentWith, findProgram } from "../process/command.ts";
import type { ReplayOptions } from "./replay.ts";
import { Supervisor } from "./supervisor/supervisor.ts";
import { withTaggedReplies } from "./tagged-replies.ts";
import { moduleTransport } from "./transports/module.ts";
import { stdioTransport } from "./transports/stdio.ts";
import type { Product, ProtocolTransport, Transport, TransportOptions } from "./transports/transport.ts";

export const DEFAULT_TIMEOUT_MS = 10_000;

interface OpenSettings extends AdapterSettings, ReplayOptions, Pick<Suite, "values" | "env"> {
  protocol?: ProtocolTransport;
  /** The implementations that the config names, since a missing program may be one of them, misspelled. */
  configuredNames?: readonly string[];
}

/** Undefined for a recording, or an adapter in this process: those answer a protocol's calls as they do any others. */
function productOf(target: Target): Product | undefined {
  if (target.kind === "module") return { command: [process.execPath, target.file] };
  return "command" in target || "address" in target ? target : undefined;
}

/** A protocol's program may be a JavaScript file with arguments. Our own Node runs it, since the PATH may have none. */
function withNode(implementation: Implementation): Implementation {
  const { target, env, cwd = "." } = implementation;
  if (target.kind !== "command") return implementation;
  const [program = "", ...args] = target.command;
  const file = resolve(cwd, program);
  if (!isScript(file) || !isFile(file) || findProgram(program, { env: environmentWith(env), cwd }).kind === "found")
    return implementation;
  return { ...implementation, target: { ...target, command: [process.execPath, file, ...args] } };
}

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
function whyUnfit(implementation: Implementation, protocol: ProtocolTransport | undefined): string | undefined {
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
function whyCannotStart({ target, env, cwd = "." }: Implementation, named: readonly string[]): string | undefined {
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

async function transportFor(
  implementation: Implementation,
  conventions: TransportHooks,
  options: OpenSettings,
  started?: Child,
): Promise<Transport | Adapter> {
  const { target, env, cwd, ready, address } = implementation;
  const { jobs, maxAnswerBytes, headers, protocol, startTimeoutMs, values } = options;
  const settings: TransportOptions = { jobs, env, cwd, ready, address, maxAnswerBytes, startTimeoutMs, values };
  const product = productOf(target);
  if (protocol && product) return protocol.open(product, { ...settings, origins: options.origins }, headers);
  switch (target.kind) {
    case "object":
      return "execute" in target.object
        ? (await import("./transports/in-process.ts")).inProcessTransport(target.object, settings)
        : target.object;
    case "replay":
      return (await import("./replay.ts")).replaying(target.file, options);
    case "module":
      return moduleTransport(target, settings, conventions.bridge, started);
    case "address":
      return (await import("./transports/http.ts")).httpTransport(target.address, headers, settings);
    case "bowtie":
      return (await import("./transports/bowtie.ts")).bowtieTransport(target.command, settings, conventions);
    default: {
      if (target.kind === "stdio" || (target.kind === "command" && !conventions.command))
        return stdioTransport(target.command, settings);
      const { execTransport, envelopeConvention } = await import("./transports/exec.ts");
      const { command: convention, samples, claimIsOptional } = target.kind === "command" ? conventions : {};
      if (!convention) return execTransport(target.command, envelopeConvention, settings);
      const { withStartCheck } = await import("./transports/never-starts.ts");
      const checked = withStartCheck(convention, samples, { words: target.command, cwd: cwd ?? "." });
      const launchTimeoutMs = startTimeoutMs ?? options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
      return execTransport(target.command, checked, settings, { claimIsOptional, launchTimeoutMs });
    }
  }
}

/** Nothing starts until `claim` is called. The caller must `close` the adapter. */
export async function openAdapter(
  implementation: Implementation,
  conventions: TransportHooks,
  options: OpenSettings,
  started?: Child,
): Promise<Adapter> {
  const { name: label, target, claim } = implementation;
  const { timeoutMs = DEFAULT_TIMEOUT_MS, protocol, env } = options;
  const placed = { ...(protocol ? withNode(implementation) : implementation), env: { ...env, ...implementation.env } };
  const redact = options.secrets.hideInLog;
  const obstacle = whyUnfit(implementation, protocol) ?? whyCannotStart(placed, options.configuredNames ?? []);
  if (obstacle) throw new UsageError(`${label} did not start: ${redact(obstacle)}`);
  const opened = await transportFor(placed, conventions, options, started);
  const product = protocol && productOf(target) && { claim };
  const address = target.kind === "address" ? target.address : implementation.address;
  const adapter =
    "connect" in opened ? new Supervisor(opened, { ...options, label, timeoutMs, redact, product, address }) : opened;
  return options.values ? withTaggedReplies(adapter) : adapter;
}
