import { FileError } from "../base/errors.ts";
import { isRecord, type Path } from "../base/json.ts";
import { displayPath, extensionOf, isScript } from "../base/paths.ts";
import type { Source, ValueProblem } from "../base/problem.ts";
import type { DataFile, DataOptions } from "./data.ts";
import { importUserModule } from "./import-module.ts";
import { parseJsonFile, readJsonLines } from "./json-file.ts";
import { type Locator, scriptLocator } from "./positions.ts";
import { fileError, readBytes, readText } from "./read.ts";

export type { DataFile };

export function isDataFile(path: string): boolean {
  return /\.(json|jsonl|ndjson|ya?ml)$/i.test(path);
}

export function isJsonLines(path: string): boolean {
  return /\.(jsonl|ndjson)$/i.test(path);
}

export async function readJsonFile(path: string, maxBytes?: number, maxDepth?: number): Promise<DataFile> {
  return parseJsonFile(readText(path, maxBytes), displayPath(path), maxDepth);
}

async function readJsonLinesFile(path: string): Promise<DataFile> {
  const lines: number[] = [];
  const value: unknown[] = [];
  await readJsonLines(path, (item, { line }) => {
    value.push(item);
    lines.push(line);
  });
  return {
    file: displayPath(path),
    value,
    itemLine: (index) => lines[index],
    lineAt: ([index]) => lines[Number(index)] ?? 1,
  };
}

async function readScriptFile(path: string): Promise<DataFile> {
  const module = await importUserModule(path);
  if (module.default === undefined) throw fileError(path, "has no default export. Write `export default { … }`.");
  const value: unknown = await module.default;
  const unread = ["cases", "before"].find((key) => module[key] !== undefined && isRecord(value) && !(key in value));
  if (unread)
    throw fileError(
      path,
      `exports \`${unread}\` by name, and only its default export is read. Write \`export default { ${unread} }\`.`,
    );
  // Otherwise a function that the module forgot to await would add cases that never run.
  if (isRecord(value) && Array.isArray(value.cases))
    Reflect.defineProperty(value.cases, "push", {
      value() {
        throw fileError(path, "adds a case after it has loaded. Await all that makes its cases.");
      },
    });
  let locator: Locator | undefined;
  const lineAt = (keys: Path): number => (locator ??= scriptLocator(readBytes(path).toString(), value))(keys);
  return { file: displayPath(path), value, itemLine: () => undefined, lineAt };
}

/** Reads JSON, JSON Lines, YAML or a script's default export, by extension. Throws `FileError`. */
export async function readDataFile(path: string, options?: DataOptions): Promise<DataFile> {
  if (isScript(path)) return readScriptFile(path);
  if (isJsonLines(path)) return readJsonLinesFile(path);
  if (extensionOf(path) === "json") return readJsonFile(path);
  return (await import("./yaml-file.ts")).readYamlFile(path, options);
}

export function sourceAt(data: DataFile, path: Path): Source {
  return { file: data.file, line: data.lineAt(path) };
}

export function errorInFile(data: DataFile, problems: readonly ValueProblem[]): FileError {
  return new FileError(problems.map(({ path, message }) => ({ source: sourceAt(data, path), message })));
}
