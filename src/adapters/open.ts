import { accessSync, constants } from "node:fs";
import { delimiter, resolve } from "node:path";
import { isFile, isFolder } from "../files/paths.ts";
import type { Adapter } from "../model/adapter.ts";
import { type AdapterOptions, listOf } from "../model/config.ts";
import type { Conventions } from "../model/conventions.ts";
import { UsageError } from "../model/errors.ts";
import { limits } from "../model/limits.ts";
import { nearest } from "../model/suggest.ts";
import { parseDuration, parseSize } from "../model/units.ts";
import type { Child } from "./child.ts";
import { moduleTransport } from "./module.ts";
import { stdioTransport } from "./stdio.ts";
import { Supervisor } from "./supervisor.ts";
import type { Implementation } from "./target.ts";
import type { Transport, TransportOptions } from "./transport.ts";

export const DEFAULT_TIMEOUT_MS = 10_000;
const MOST_JOBS = 256;

export interface OpenOptions extends AdapterOptions {
  signal?: AbortSignal;
}

/** A convention may answer the claim without running anything, so a missing program is looked for first. */
function requireProgram(
  [program = ""]: readonly string[],
  { name, env, cwd = "." }: Implementation,
  named: readonly string[],
): void {
  if (process.platform === "win32") return;
  const folders = program.includes("/") ? ["."] : (env?.PATH ?? process.env.PATH ?? "").split(delimiter);
  const found = folders.map((folder) => resolve(cwd, folder, program)).find(isFile);
  const refuse = (cause: string): never => {
    throw new UsageError(`${name} did not start: ${cause}`);
  };
  const runIt = `Name the program that runs it, as in --impl 'python3 ${program}'`;
  if (!found && isFile(resolve(cwd, program)))
    refuse(`"${program}" is a file here, not a program on the PATH. ${runIt}, or write ./${program}.`);
  const guess = nearest(program, named);
  if (!found)
    refuse(
      `there is no file or program "${program}". ${guess ? `Did you mean "${guess}"?` : "Check the path, or install it."}`,
    );
  try {
    accessSync(found as string, constants.X_OK);
  } catch {
    refuse(`"${program}" is not executable. ${runIt}, or chmod +x it.`);
  }
}

async function transportFor(
  implementation: Implementation,
  conventions: Conventions,
  options: OpenOptions,
  started?: Child,
): Promise<Transport | Adapter> {
  const { target, env, cwd } = implementation;
  const { jobs, maxAnswer } = options;
  if (jobs !== undefined && !(Number.isInteger(jobs) && jobs >= 1 && jobs <= MOST_JOBS))
    throw new UsageError(`--jobs takes a whole number from 1 to ${MOST_JOBS}.`);
  if (cwd !== undefined && !isFolder(cwd))
    throw new UsageError(`${implementation.name} did not start: its cwd, ${cwd}, is not a folder.`);
  const settings: TransportOptions = {
    jobs,
    env,
    cwd,
    maxAnswerBytes: maxAnswer === undefined ? limits.answerBytes : parseSize(maxAnswer),
  };
  if ("command" in target) requireProgram(target.command, implementation, Object.keys(options.implementations ?? {}));
  switch (target.kind) {
    case "object":
      return "execute" in target.object
        ? (await import("./in-process.ts")).inProcessTransport(target.object)
        : target.object;
    case "replay":
      return (await import("./replay.ts")).replaying(target.file);
    case "module":
      return moduleTransport(target, settings, conventions.bridge, started);
    case "http":
      return (await import("./http.ts")).httpTransport(target.address, listOf(options.header), settings);
    case "bowtie":
      return (await import("./bowtie.ts")).bowtieTransport(target.command, settings);
    default: {
      if (target.kind === "stdio" || (target.kind === "command" && !conventions.command))
        return stdioTransport(target.command, settings);
      const { execTransport, envelopeConvention } = await import("./exec.ts");
      return execTransport(
        target.command,
        (target.kind === "command" && conventions.command) || envelopeConvention,
        settings,
        target.kind === "command" && conventions.claimIsOptional,
      );
    }
  }
}

/** Nothing starts until `claim` is called. The caller must `close` the adapter. */
export async function openAdapter(
  implementation: Implementation,
  conventions: Conventions = {},
  options: OpenOptions = {},
  started?: Child,
): Promise<Adapter> {
  const { target, name } = implementation;
  const timeoutMs = options.timeout === undefined ? undefined : parseDuration(options.timeout);
  if (conventions.inProcess && target.kind !== "replay" && !(target.kind === "object" && "call" in target.object)) {
    if (target.kind !== "module")
      throw new UsageError(
        `${name}: this suite takes a module as its implementation, such as --impl ./writer.ts. Check that the file exists.`,
      );
    return conventions.inProcess(target, { timeoutMs, signal: options.signal });
  }
  const opened = await transportFor(implementation, conventions, options, started);
  return "connect" in opened
    ? new Supervisor(opened, { label: name, timeoutMs: timeoutMs ?? DEFAULT_TIMEOUT_MS, signal: options.signal })
    : opened;
}
