import { dirname, relative, resolve } from "node:path";
import { UsageError } from "../../base/errors.ts";
import { displayPath, isFolder } from "../../base/paths.ts";
import { DocumentError } from "../../documents/errors.ts";
import { DEFAULT_COMPONENT_DIRS, documentLimits } from "../../documents/limits.ts";
import { brokenTagError } from "../../documents/mistakes.ts";
import { parseDocument } from "../../documents/syntax/document.ts";
import type { Node } from "../../documents/syntax/nodes.ts";
import { TESTING_TAG_NAMES } from "../../documents/testing/install.ts";
import { filesUsedBy } from "../../documents/used-files.ts";
import { fileError, readBytes, readText } from "../../files/read.ts";
import type { Case } from "../../model/case.ts";
import type { ClaimRules } from "../../model/claim.ts";
import { defineFormat, type LoadContext, type LoadedSuite } from "../../model/format.ts";
import { DOCUMENT_OPTIONS } from "./detector.ts";
import { discoverTests, NO_TESTS } from "./discover.ts";

/** Finds what is wrong with the document itself before an implementation is started. */
async function readNodes(path: string, fault: LoadContext["fault"]): Promise<Node[]> {
  const file = displayPath(path);
  const report = ({ position, detail }: DocumentError): void =>
    fault({ file, line: position?.line, column: position?.column }, detail);
  try {
    const { nodes } = await parseDocument(readText(path, documentLimits.fileBytes), file);
    for (const node of nodes) {
      const error = node.kind === "broken" && brokenTagError(node, TESTING_TAG_NAMES);
      if (error) report(error);
    }
    return nodes;
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    report(error);
    return [];
  }
}

/** What runs outside the tests, and so decides their verdicts without being part of any. */
function codeOutsideTests(nodes: readonly Node[]): string[] {
  return nodes.flatMap((node) => {
    if (node.kind === "block") return node.code;
    return node.kind === "tag" && node.name !== "Test" ? node.text : [];
  });
}

/** A suite file's folders start from its own, and are tried before those of the working directory. */
function componentDirsOf({ options, suiteFile }: LoadContext): string[] {
  const named = options["component-dir"]?.split(",").map((folder) => folder.trim());
  const roots = [...new Set([suiteFile ? dirname(suiteFile.path) : process.cwd(), process.cwd()])];
  const missing = named?.find((folder) => !roots.some((root) => isFolder(resolve(root, folder))));
  if (missing !== undefined) throw new UsageError(`component-dir: there is no folder ${missing}. Check the path.`);
  return roots.flatMap((root) => (named ?? DEFAULT_COMPONENT_DIRS).map((folder) => resolve(root, folder)));
}

/** `others` are the suite's cases beside its documents. A file that another uses as a component does not run by itself. */
export async function loadDocuments(
  context: LoadContext,
  listed: readonly string[],
  others: readonly Case[] = [],
): Promise<Pick<LoadedSuite, "codeTexts" | "spec" | "discover">> {
  const { suiteFile, fault } = context;
  const componentDirs = componentDirsOf(context);
  const used = [...new Set(listed.flatMap((path) => filesUsedBy(path, componentDirs)))];
  const paths = listed.length > 1 ? listed.filter((path) => !used.some((file) => resolve(file) === path)) : listed;
  const code: string[] = [];
  for (const path of paths) code.push(...codeOutsideTests(await readNodes(path, fault)));
  const documents = {
    paths: paths.map(displayPath),
    componentDirs,
    claimRules: suiteFile?.settings as ClaimRules | undefined,
    takenIds: others.map(({ id }) => id),
    hasImplementation: true,
  };
  // A suite without cases is for the run to refuse, as it does in every format.
  const isWholeSuite = paths.length === 1 && others.length === 0;
  return {
    codeTexts: [...code, ...used.map((file) => String(readBytes(file)))],
    spec: { files: paths.map((path) => relative(dirname(suiteFile?.path ?? path), path)) },
    discover: async (discovery) =>
      (await discoverTests(documents, discovery)).filter(({ kind }) => kind !== NO_TESTS || !isWholeSuite),
  };
}

export default defineFormat({
  name: "document",
  options: DOCUMENT_OPTIONS,
  suiteKeys: [],
  async load(context) {
    const { path } = context;
    if (isFolder(path))
      throw fileError(path, "is a folder. Name a Markdown file, or give the suite file a `path`, such as spec.md.");
    return { cases: [], ...(await loadDocuments(context, [path])) };
  },
});
