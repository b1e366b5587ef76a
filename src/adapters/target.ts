import { basename, resolve } from "node:path";
import { repeatNumberer } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { getOwn } from "../base/json.ts";
import { isFile, isScript } from "../base/paths.ts";
import { shellWord } from "../base/text.ts";
import { resolvePackage } from "../files/packages.ts";
import type { Adapter } from "../model/adapter.ts";
import type { AdapterOptions } from "../model/config.ts";
import type { Implementation, Target } from "../model/implementation.ts";
import type { NamedImplementation } from "../model/options.ts";
import type { AdapterModule } from "../model/transport-hooks.ts";
import { environmentWith, findProgram, splitCommand } from "../process/command.ts";
import { partsOfAddress } from "./secrets/given.ts";
import { targetHider } from "./secrets/hidden.ts";

/** `[name=]target`, or an adapter that runs in this process. */
export type ImplementationSpec = string | ((AdapterModule | Adapter) & { name?: string });

function words(command: string): string[] {
  const parts = splitCommand(command);
  if (!parts[0])
    throw new UsageError(
      "An --impl names no command. Give a module such as ./adapter.mjs, or a command such as 'python3 adapter.py'.",
    );
  return parts;
}

function fromWords([first = "", ...rest]: readonly string[]): Target {
  const [, prefix, program] = /^(stdio|exec|bowtie):(.*)$/s.exec(first) ?? [];
  if (prefix === undefined) return { kind: "command", command: [first, ...rest] };
  return { kind: prefix as "stdio", command: program ? [program, ...rest] : rest };
}

/** A file or a program of that name comes before an installed package. */
function findModule(name: string, { env, cwd = "." }: Pick<Implementation, "env" | "cwd">): string | undefined {
  const path = resolve(cwd, name);
  if (isFile(path)) return isScript(path) ? path : undefined;
  const mayBePackage = !/\s/.test(name) && findProgram(name, { env: environmentWith(env), cwd }).kind === "missing";
  return mayBePackage ? resolvePackage(name, cwd) : undefined;
}

function parseTarget(text: string, place: Pick<Implementation, "env" | "cwd"> = {}): Target {
  const { cwd = "." } = place;
  const [, prefix, rest = ""] = /^(stdio|exec|bowtie|replay):(.*)$/s.exec(text) ?? [];
  if (prefix === "replay") return { kind: "replay", file: resolve(cwd, rest) };
  if (prefix) return { kind: prefix as "stdio", command: words(rest) };
  if (/^(https?|wss?|tcp):\/\//i.test(text)) return { kind: "address", address: text };
  const [, name = text, exportName] = isFile(resolve(cwd, text)) ? [] : (/^(.+)#([\w$]+)$/s.exec(text) ?? []);
  const file = findModule(name, place);
  return file ? { kind: "module", file, exportName } : { kind: "command", command: words(text) };
}

function defaultName({ target, text = "" }: Omit<Implementation, "name">): string {
  if (target.kind === "object") return "in-process";
  if (target.kind === "address") return partsOfAddress(target.address).host ?? "server";
  if (target.kind === "module") return target.exportName ?? (isFile(text) ? basename(text) : text.replace(/^@/, ""));
  if (target.kind === "replay") return basename(target.file);
  const command = targetHider(target)(target.command);
  return basename(command.find((word, index) => index > 0 && /^[^-]\S*\.[a-z]\w*$/i.test(word)) ?? command[0] ?? "");
}

/** Quoting may break a credential up, so a command that holds one is written anew from its words. */
function withoutCredentials(text: string, target: Target): string {
  const redact = targetHider(target);
  if (!("command" in target)) return redact(text.replace(`//${partsOfAddress(text).login}@`, "//"));
  const line = target.command.map(shellWord).join(" ");
  const hidden = redact(redact(target.command).map(shellWord).join(" "));
  return hidden === line ? text : `${target.kind === "command" ? "" : `${target.kind}:`}${hidden}`;
}

/** `NAME=value command`, as a shell takes it, would name an implementation whose program is the value. */
function refuseVariable(name: string, target: Target): void {
  if (target.kind !== "command" || target.command.length < 2 || !/^[A-Z_][A-Z\d_]*$/.test(name)) return;
  const [program = ""] = target.command;
  if (!/^(true|false|yes|test)$/.test(program) && findProgram(program, { env: process.env }).kind === "found") return;
  throw new UsageError(
    `In --impl, ${name}= gives the implementation a name, and what follows does not start with its program. To set the variable, write --impl 'env ${name}=VALUE COMMAND', or use \`env\` in the config.`,
  );
}

function parseImplementation(
  spec: ImplementationSpec,
  named: AdapterOptions["implementations"],
): Omit<Implementation, "name"> & { name?: string } {
  if (typeof spec !== "string") return { name: spec.name, target: { kind: "object", object: spec } };
  const [, name, text = spec] = /^([\w.-]+)=(.*)$/s.exec(spec) ?? [];
  const configured = getOwn(named, text);
  if (configured === undefined) {
    const target = parseTarget(text);
    if (name !== undefined) refuseVariable(name, target);
    return { name, text: withoutCredentials(text, target), target };
  }
  const { command, ...settings }: NamedImplementation =
    typeof configured === "string" ? { command: configured } : configured;
  return {
    ...settings,
    name: name ?? text,
    text,
    target: typeof command === "string" ? parseTarget(command, settings) : fromWords(command),
  };
}

/** Reads each `--impl`, and gives every implementation a name of its own. `common` is for those that have none of their own. */
export function parseImplementations(
  specs: readonly ImplementationSpec[],
  named: AdapterOptions["implementations"],
  common: Pick<Implementation, "claim" | "ready"> = {},
): Implementation[] {
  const parsed = specs.map((spec) => parseImplementation(spec, named));
  const taken = new Set<string>();
  for (const { name } of parsed) {
    if (name === undefined) continue;
    if (taken.has(name))
      throw new UsageError(`Two implementations are named "${name}". Name each differently: --impl NAME=TARGET.`);
    taken.add(name);
  }
  const numbered = repeatNumberer("-", taken);
  return parsed.map((one) => ({
    ...one,
    claim: one.claim ?? common.claim,
    ready: one.ready ?? common.ready,
    name: one.name ?? numbered(defaultName(one).replace(/[^\w.-]+/g, "-") || "impl"),
  }));
}

/** Its module or recording, or the words of its command that name files, such as the script in `python3 adapter.py`. */
export function filesOf({ target, cwd = "." }: Pick<Implementation, "target" | "cwd">): string[] {
  if ("file" in target) return [target.file];
  return "command" in target ? target.command.map((word) => resolve(cwd, word)).filter(isFile) : [];
}
