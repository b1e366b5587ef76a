import { resolve } from "node:path";
import { UsageError } from "../base/errors.ts";
import { isFile, isScript } from "../base/paths.ts";
import type { Adapter } from "../model/adapter.ts";
import { type AdapterSettings, type Implementation, type Target, withSuiteEnv } from "../model/implementation.ts";
import type { Suite } from "../model/suite.ts";
import type { TransportHooks } from "../model/transport-hooks.ts";
import type { Child } from "../process/child.ts";
import { environmentWith, findProgram } from "../process/command.ts";
import { whyCannotStart, whyUnfit } from "./check-target.ts";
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
  const { timeoutMs = DEFAULT_TIMEOUT_MS, protocol } = options;
  const placed = withSuiteEnv(protocol ? withNode(implementation) : implementation, options.env);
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
