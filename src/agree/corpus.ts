import { posix } from "node:path";
import { findFiles } from "../files/find.ts";
import { displayPath, isFolder } from "../files/paths.ts";
import { readText } from "../files/read.ts";
import type { Subject, Texts } from "../model/agreement-traits.ts";
import type { Gates } from "../model/case.ts";
import { FileError, messageOf, UsageError } from "../model/errors.ts";
import { isRecord, mapValues, own } from "../model/json.ts";
import { unknownName } from "../model/suggest.ts";
import type { Suite } from "../model/suite.ts";
import { byText, shellWord } from "../model/text.ts";
import { frameOfTexts, type Specimen } from "./specimen.ts";

const LARGEST_FILE_BYTES = 16 * 1024 * 1024;

export interface CorpusOptions {
  /** With `field`: the call to put each file's text in. */
  operation?: string;
  field?: string;
}

/** A file, or a folder and its files. */
export interface CorpusEntry {
  name: string;
  /** Where each text is, by its name in the input. */
  files: Record<string, string>;
}

function subjectOfField(operation: string, field: string): Subject {
  const nest = (text: unknown): unknown => field.split(".").reduceRight((inner, key) => ({ [key]: inner }), text);
  return {
    unit: "file",
    toCall: (texts) => ({ operation, input: nest(Object.values(texts)[0] ?? "") }),
    toTexts: () => undefined,
  };
}

/** How a file becomes a call. A mistyped name would have every implementation reject every file, and so agree. */
export function corpusSubject(suite: Suite, { operation, field }: CorpusOptions): Subject {
  if (suite.subject && operation === undefined && field === undefined) return suite.subject;
  const operations = new Set([
    ...suite.cases.flatMap((one) => one.operation ?? []),
    ...Object.keys(suite.operations ?? {}),
  ]);
  if (operation === undefined || field === undefined) {
    throw new UsageError(
      `--corpus needs to know the call that takes a file's text. Add --operation and --field, as in --operation ${shellWord(operation ?? [...operations][0] ?? "parse")} --field ${shellWord(field ?? "text")}.`,
    );
  }
  // The operations of a case with several calls are not known before it runs.
  const knowsEveryCall = suite.cases.length > 0 && suite.cases.every((one) => one.operation !== undefined);
  if (knowsEveryCall && !operations.has(operation))
    throw new UsageError(`--operation: ${unknownName("operation", operation, operations)}`);
  const inputs = suite.cases.filter((one) => one.operation === operation).map(({ input }) => input);
  const fields = new Set(inputs.filter(isRecord).flatMap(Object.keys));
  const [outermost = ""] = field.split(".");
  if (knowsEveryCall && fields.size > 0 && !fields.has(outermost))
    throw new UsageError(`--field: for ${operation}, ${unknownName("field", outermost, fields)}`);
  return subjectOfField(operation, field);
}

/** What every case of the operation demands of a claim. */
function gatesOfOperation(suite: Suite, operation: string): Gates {
  const all = suite.cases.filter((testCase) => testCase.operation === operation).map(({ gates }) => gates);
  const shared = (all[0]?.capabilities ?? []).filter((name) =>
    all.every((gates) => gates.capabilities?.includes(name)),
  );
  return {
    profile: all.every(({ profile }) => profile?.length)
      ? [...new Set(all.flatMap(({ profile = [] }) => profile))]
      : [],
    capabilities: [...new Set([...shared, ...(own(suite.operations, operation) ?? [])])],
  };
}

async function matchingFolders(globs: readonly string[]): Promise<string[]> {
  const { globSync } = await import("tinyglobby");
  const named = globs.filter(isFolder);
  const patterns = globs.filter((glob) => !named.includes(glob));
  const found = globSync(patterns, { onlyDirectories: true, expandDirectories: false, caseSensitiveMatch: false });
  return [...named, ...found].map(displayPath);
}

/** A file belongs to the outermost matching folder above it, or else to the folder that it is in. */
function asProjects(files: readonly string[], folders: readonly string[], subject: Subject): CorpusEntry[] {
  const outermostFirst = folders.toSorted((a, b) => a.length - b.length);
  const projects = new Map<string, CorpusEntry>();
  for (const file of files) {
    const name =
      outermostFirst.find((folder) => folder === "." || file.startsWith(`${folder}/`)) ?? posix.dirname(file);
    const inside = posix.relative(name, file);
    if (subject.takes?.(inside) === false) continue;
    projects.set(name, { name, files: { ...projects.get(name)?.files, [inside]: file } });
  }
  return [...projects.values()].sort((a, b) => byText(a.name, b.name));
}

export async function findCorpus(globs: readonly string[], subject: Subject): Promise<CorpusEntry[]> {
  const exclusions = globs.filter((glob) => glob.startsWith("!"));
  const entries = new Map<string, CorpusEntry>();
  for (const glob of globs.filter((one) => !one.startsWith("!"))) {
    const files = (await findFiles([glob, ...exclusions], ".")).map(displayPath);
    const found =
      subject.unit === "folder"
        ? asProjects(files, await matchingFolders([glob, ...exclusions]), subject)
        : files.map((file) => ({ name: file, files: { input: file } }));
    if (found.length === 0)
      throw new UsageError(
        `--corpus ${shellWord(glob)} matches no ${subject.unit === "folder" ? "folder with files that this format reads" : "file"}. Globs start from the working directory.`,
      );
    for (const { name, files: more } of found)
      entries.set(name, { name, files: { ...entries.get(name)?.files, ...more } });
  }
  if (entries.size === 0) throw new UsageError("--corpus only leaves files out. Add a glob without `!`.");
  return [...entries.values()];
}

/** Reads each entry when its turn comes. One that cannot be read or made into a call goes to `onUnreadable`. */
export function* readCorpus(
  entries: readonly CorpusEntry[],
  subject: Subject,
  suite: Suite,
  onUnreadable: (why: string) => void,
): Generator<Specimen> {
  const gatesByOperation = new Map<string, Gates>();
  for (const { name, files } of entries) {
    let texts: Texts;
    let operation: string;
    try {
      texts = mapValues(files, (path) => readText(path, LARGEST_FILE_BYTES));
      ({ operation } = subject.toCall(texts));
    } catch (error) {
      onUnreadable(error instanceof FileError ? error.message : `${name}: ${messageOf(error)}`);
      continue;
    }
    const gates = gatesByOperation.get(operation) ?? gatesOfOperation(suite, operation);
    gatesByOperation.set(operation, gates);
    yield { value: texts, frame: frameOfTexts(subject, texts), gates, origin: name };
  }
}
