// The tests of a document as its text and that of its components show them, with nothing run.
import { resolve } from "node:path";
import { nearMissOf } from "../../base/near-miss.ts";
import { displayPath, isFile, isScript } from "../../base/paths.ts";
import { readText } from "../../files/read.ts";
import { locationOf } from "../errors.ts";
import { documentLimits } from "../limits.ts";
import { brokenTagError } from "../mistakes.ts";
import { parseDocument } from "../syntax/document.ts";
import { type Node, type TagNode, withLf } from "../syntax/nodes.ts";
import { candidatesFor } from "../used-files.ts";
import { TESTING_TAG_NAMES } from "./install.ts";
import { GATE_PROPS, type TestInfo } from "./test-api.ts";

export interface WrittenTests {
  /** In the order of the text. A condition may leave some of them out of a run. */
  tests: TestInfo[];
  /** Whether a mistake may hide a test, which running the document would then name. */
  mayHideTests: boolean;
  /** The files of the components, as absolute paths. */
  components: Set<string>;
}

type Texts = ReadonlyMap<string, string>;

/** Components that use each other can stand for more tags than any run expands. */
const MOST_TAGS = 200_000;

/** The props whose text is known: those in quotes, and those that only pass on such a prop of the component. */
function textProps({ props }: TagNode, outer: Texts): Texts {
  const entries = props.flatMap((prop) => {
    const value = prop.kind === "literal" ? prop.value : outer.get(prop.source.trim());
    return typeof value === "string" ? [[prop.name, value] as const] : [];
  });
  return new Map(entries);
}

function infoOf(node: TagNode, props: Texts): TestInfo {
  const gates = Object.entries(GATE_PROPS).flatMap(([prop, gate]) => {
    const names = props.get(prop)?.match(/[^\s,]+/g);
    return names ? [[gate, names]] : [];
  });
  return {
    name: props.get("name") || undefined,
    location: locationOf(node.position),
    gates: Object.fromEntries(gates),
    text: withLf(node.text),
  };
}

export async function writtenTests(docPath: string, componentDirs: readonly string[]): Promise<WrittenTests> {
  const found: WrittenTests = { tests: [], mayHideTests: false, components: new Set() };
  const parsed = new Map<string, readonly Node[]>();
  const files = new Map<string, string | undefined>();
  let budget = MOST_TAGS;
  const nodesOf = async (path: string): Promise<readonly Node[]> => {
    let text: string | undefined;
    try {
      text = readText(path, documentLimits.fileBytes);
      return (await parseDocument(text, displayPath(path))).nodes;
    } catch {
      found.mayHideTests ||= text?.includes("<Test") ?? true;
      return [];
    }
  };
  const visitComponent = async (path: string, props: Texts, ancestors: readonly string[]): Promise<void> => {
    found.components.add(resolve(path));
    if (isScript(path) || ancestors.includes(path)) return;
    if (!parsed.has(path)) parsed.set(path, await nodesOf(path));
    await visit(parsed.get(path) ?? [], props, [...ancestors, path]);
  };
  const visit = async (nodes: readonly Node[], outer: Texts, ancestors: readonly string[]): Promise<void> => {
    for (const node of nodes) {
      if (node.kind === "hidden") found.mayHideTests ||= node.tagNames.includes("Test");
      if (node.kind === "broken") found.mayHideTests ||= brokenTagError(node, TESTING_TAG_NAMES) !== undefined;
      if (node.kind !== "tag" || --budget < 0) continue;
      const props = textProps(node, outer);
      if (node.name === "Test") found.tests.push(infoOf(node, props));
      else if (TESTING_TAG_NAMES.includes(node.name)) found.mayHideTests = true;
      else {
        if (!files.has(node.name)) files.set(node.name, candidatesFor(node.name, componentDirs).find(isFile));
        const path = files.get(node.name);
        if (path !== undefined) await visitComponent(path, props, ancestors);
        else found.mayHideTests ||= nearMissOf(node.name, ["Test", "Testing"], 1) !== undefined;
      }
      await visit(node.children, outer, ancestors);
    }
  };
  await visit(await nodesOf(docPath), new Map(), []);
  return found;
}
