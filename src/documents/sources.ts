import { displayPath } from "../base/paths.ts";
import { nearest } from "../base/suggest.ts";
import { namesIn } from "../files/find.ts";
import { DocumentError } from "./errors.ts";
import { Execution } from "./execution.ts";
import type { Frame, Run, SourceFile } from "./frame.ts";
import type { Invocation } from "./invocation.ts";
import { Runtime } from "./runtime.ts";
import type { Scope } from "./scope.ts";
import { type ParsedDocument, parseDocument } from "./syntax/document.ts";
import { candidatesFor } from "./used-files.ts";

export const IMPORT = "import_component";

export function readSource(path: string, scope: Scope): SourceFile | undefined {
  const content = Runtime.get(scope, "readFile")(path);
  return content === undefined ? undefined : { path: displayPath(path), content };
}

function unknownTag(tag: Invocation): DocumentError {
  const { componentDirs } = tag.frame.run;
  const files = componentDirs.flatMap(namesIn).flatMap((name) => /^([A-Z]\w*)\.(md|ts|mjs)$/.exec(name)?.[1] ?? []);
  const guess = nearest(tag.name, [...Execution.get(tag.scope, "tagNames")(), ...files]);
  const file = `${tag.name.replaceAll(".", "/")}.md`;
  const advice = `Add ${file} to ${componentDirs.map((folder) => `${displayPath(folder)}/`).join(" or ")}, or put the tag in backticks.`;
  return new DocumentError(
    `unknown component <${tag.name}>${guess ? `; did you mean <${guess}>?` : "."} ${advice}`,
    tag.position,
  );
}

function searchFolders(name: string, { run, scope }: Frame): SourceFile | undefined {
  for (const path of candidatesFor(name, run.componentDirs)) {
    const found = readSource(path, scope);
    if (found) return found;
  }
  return undefined;
}

export function findComponent(name: string, frame: Frame): SourceFile | undefined {
  const { components } = frame.run;
  if (Runtime.isChanged(frame.scope, "readFile")) return searchFolders(name, frame);
  if (!components.has(name)) components.set(name, searchFolders(name, frame));
  return components.get(name);
}

export async function loadComponent(tag: Invocation): Promise<SourceFile> {
  const { journal } = tag.frame.run;
  const isStored = journal.next !== undefined;
  const source = await journal.step({ type: IMPORT, name: tag.name }, tag.scope, async () => {
    const found = findComponent(tag.name, tag.frame);
    if (!found) throw unknownTag(tag);
    return found;
  });
  if (isStored && (findComponent(tag.name, tag.frame) ?? source).content !== source.content)
    journal.diverge(`${source.path} has changed`);
  return source;
}

export async function parseSource({ path, content }: SourceFile, { parsed }: Run): Promise<ParsedDocument> {
  const known = parsed.get(path);
  if (known?.content === content) return known.document;
  const document = await parseDocument(content, path);
  parsed.set(path, { content, document });
  return document;
}
