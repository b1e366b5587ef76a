import { basename, join } from "node:path";
import { isRecord, type JsonObject } from "../../base/json.ts";
import { isFolder } from "../../base/paths.ts";
import { readJsonFile } from "../../files/data-file.ts";
import { findFiles } from "../../files/find.ts";
import type { LoadContext } from "../../model/format.ts";
import type { DialectFolder } from "./dialects.ts";

/** Only an identifier: nothing is served there, and nothing is fetched. */
const BASE = "http://localhost:1234/";
const FILES_WITH_REGISTRY = ["refRemote", "dynamicRef", "vocabulary"];
const REFERRING_KEYWORDS = ["$ref", "$dynamicRef", "$recursiveRef", "$schema"];

/** Schemas by address. */
type Remotes = ReadonlyMap<string, unknown>;

/** The registry for a schema of the file `stem`, a path within its dialect's folder. */
export type RegistryFor = (stem: string, schema: unknown) => JsonObject | undefined;

function belongsTo({ name, uri }: DialectFolder, address: string, schema: unknown): boolean {
  const path = address.slice(BASE.length);
  if (isRecord(schema) && schema.$schema !== undefined && schema.$schema !== uri) return false;
  if (path.startsWith("draft")) return path.startsWith(`${name}/`);
  return !(path === "tree.json" && (name === "draft3" || name === "draft4"));
}

function documentAt(reference: unknown, base: string | undefined): string | undefined {
  if (typeof reference !== "string" || !URL.canParse(reference, base)) return undefined;
  return new URL(reference, base).href.split("#")[0];
}

/** The addresses that a schema refers to and does not define itself. */
function outsideReferences(schema: unknown, address?: string): string[] {
  const [defined, referred] = [new Set<string | undefined>(), new Set<string>()];
  const visit = (part: unknown, outerBase: string | undefined): void => {
    if (Array.isArray(part)) for (const item of part) visit(item, outerBase);
    if (!isRecord(part)) return;
    const base = documentAt(part.$id ?? part.id, outerBase) ?? outerBase;
    defined.add(base);
    for (const target of REFERRING_KEYWORDS.flatMap((keyword) => documentAt(part[keyword], base) ?? []))
      referred.add(target);
    visit(Object.values(part), base);
  };
  visit(schema, address);
  return [...referred].filter((target) => !defined.has(target));
}

/** The remotes that a schema reaches, also through other remotes. */
function reachedBy(schema: unknown, remotes: Remotes): string[] {
  const reached = new Set(outsideReferences(schema));
  for (const address of reached) for (const next of outsideReferences(remotes.get(address), address)) reached.add(next);
  return [...reached].filter((address) => remotes.has(address));
}

export async function readRemotes(folder: string, dialect: DialectFolder, context: LoadContext): Promise<RegistryFor> {
  const remotes = new Map<string, unknown>();
  for (const path of isFolder(folder) ? await findFiles(["**/*.json"], folder) : [])
    await context.attempt(async () => remotes.set(BASE + path, (await readJsonFile(join(folder, path))).value));
  const ofDialect = [...remotes.keys()].filter((address) => belongsTo(dialect, address, remotes.get(address)));
  return (stem, schema) => {
    const takesAll = FILES_WITH_REGISTRY.includes(basename(stem));
    const addresses = [...(takesAll ? ofDialect : []), ...reachedBy(schema, remotes)];
    return addresses.length > 0
      ? Object.fromEntries(addresses.map((address) => [address, remotes.get(address)]))
      : undefined;
  };
}
