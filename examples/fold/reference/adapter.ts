// The reference evaluator, as a hook adapter.
import { RESERVED_KEYS } from "./evaluate.ts";
import { parse } from "./parse.ts";
import { type Files, type Host, orRejection, Project } from "./project.ts";
import { rules } from "./queue-rules.ts";
import { isName, Rejection } from "./tokens.ts";

function shape(source: string): object {
  const parsed = orRejection(() => parse(source));
  return parsed instanceof Rejection ? { accepted: false, ...parsed.locatedIn(source) } : { accepted: true };
}

function foldExport(source: string, name: string): object {
  const exports = new Project(new Map([["input.ts", source]])).fold("input.ts");
  if (exports instanceof Rejection) return { ok: false, ...exports.locatedIn(source) };
  if (exports.has(name)) return { ok: true, value: exports.get(name) };
  return { ok: false, ...new Rejection("F-Name", 0, `${name} is not exported`).locatedIn(source) };
}

function foldProject(files: Files, host?: Host): object {
  const project = new Project(files, host);
  const verdicts = [...files].map(([file, source]) => {
    const outcome = project.fold(file);
    if (!(outcome instanceof Rejection)) return [file, { kind: "fold", exports: Object.fromEntries(outcome) }];
    const { message, ...place } = outcome.locatedIn(source);
    return [file, { kind: "run", ...place, reason: message }];
  });
  return { verdicts: Object.fromEntries(verdicts), taintedBy: Object.fromEntries(project.taintedBy) };
}

function hasReservedKey(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return RESERVED_KEYS.some((key) => Object.hasOwn(value, key)) || Object.values(value).some(hasReservedKey);
}

function write(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(write).join(", ")}]`;
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return String(value);
  const properties = Object.entries(value).map(([key, item]) => `${write(key)}: ${write(item)}`);
  return `{${properties.join(", ")}}`;
}

function generate(namespace: Record<string, unknown>): string {
  if (!Object.keys(namespace).every(isName) || Object.values(namespace).some(hasReservedKey)) return "unavailable";
  return Object.entries(namespace)
    .map(([name, value]) => `export const ${name} = ${write(value)};\n`)
    .join("");
}

export default { name: "fold-reference", specVersion: "1.0", shape, foldExport, foldProject, rules, generate };
