import { isMap, isSeq, type Node, parseDocument, type YAMLSeq } from "yaml";
import { writeFileAtomically } from "../files/output.ts";
import { extensionOf, isFile } from "../files/paths.ts";
import { fileError, readText } from "../files/read.ts";
import { type KnownFailures, NEW_REASON } from "./known-failures.ts";
import type { KnownEntry } from "./known-list.ts";

type Written = Omit<KnownEntry, "source">;

/** An entry itself while it holds; else an entry for each of its cases that has not been seen to pass. */
function successors(entry: KnownEntry, known: KnownFailures): KnownEntry | Written[] {
  const covered = known.covered.get(entry) ?? [];
  const decided = covered.filter((id) => known.decides(entry, id));
  if (covered.length > 0 && (entry.flaky || !covered.some((id) => known.nowPassing.has(id)))) return entry;
  return decided.filter((id) => !known.nowPassing.has(id)).map((id) => ({ id, reason: entry.reason }));
}

function rewriteYaml(
  file: string,
  text: string,
  replacements: readonly (KnownEntry | Written[])[],
  added: readonly Written[],
): string {
  const document = parseDocument<Node, false>(text, { schema: "failsafe" });
  if (document.errors.length > 0)
    throw fileError(file, "cannot be updated, as it holds several YAML documents. Join them into one list.");
  const { contents } = document;
  const list = (isSeq(contents) ? contents : document.createNode(isMap(contents) ? [contents] : [])) as YAMLSeq<Node>;
  const create = (entry: Written): Node => parseDocument("").createNode(entry);
  const items: Node[] = [];
  // A comment above a removed entry may head a whole section, so it moves on to the next entry.
  let orphaned: string[] = [];
  const push = (node: Node): void => {
    if (orphaned.length > 0) node.commentBefore = [...orphaned, node.commentBefore].filter(Boolean).join("\n");
    orphaned = [];
    items.push(node);
  };
  for (const [index, node] of list.items.entries()) {
    const replacement = replacements[index];
    if (Array.isArray(replacement) && node.commentBefore) orphaned.push(node.commentBefore);
    for (const next of Array.isArray(replacement) ? replacement.map(create) : [node]) push(next);
  }
  for (const entry of added) push(create(entry));
  if (orphaned.length > 0) list.comment = [...orphaned, list.comment].filter(Boolean).join("\n");
  list.flow = items.length === 0;
  list.items = items;
  document.contents = list;
  return document.toString({ lineWidth: 0 });
}

/** Rewrites the list to what the run saw, keeping reasons and comments. */
export function updateKnownList(file: string, known: KnownFailures): void {
  const text = isFile(file) ? readText(file) : "";
  const replacements = known.entries.map((entry) => successors(entry, known));
  const added = known.newlyFailing.map((id) => ({ id, reason: NEW_REASON }));
  if (isFile(file) && added.length === 0 && !replacements.some(Array.isArray)) return;
  const entries = [...replacements.flat(), ...added].map(({ id, reason, flaky }: Written) => ({ id, reason, flaky }));
  const updated =
    extensionOf(file) === "json"
      ? `${JSON.stringify(entries, null, 2)}\n`
      : rewriteYaml(file, text, replacements, added);
  writeFileAtomically(file, text.includes("\r\n") ? updated.replace(/\r?\n/g, "\r\n") : updated);
}
