import { FileError } from "../../base/errors.ts";
import { isRecord, type JsonObject, mapValues } from "../../base/json.ts";
import { DocumentError, type Position } from "../errors.ts";
import { type Inputs, readInputs } from "../inputs.ts";
import { descendants, type Node } from "./nodes.ts";
import { scan } from "./scan.ts";

export interface ParsedDocument {
  meta: JsonObject;
  inputs: Inputs;
  nodes: Node[];
  /** Only its `Output` regions render. */
  hasOutput: boolean;
}

const OPENING_LINE = /^---[ \t]*\r?\n/;

/** The YAML keeps a blank first line, so that its lines are numbered as the file's are. */
function splitFrontmatter(text: string): { yaml: string; bodyStart: number } {
  const closingLine = /(?<=\n)---[ \t]*(?:\r?\n|$)/g;
  const closer = OPENING_LINE.test(text) ? closingLine.exec(text) : null;
  return closer ? { yaml: text.slice(3, closer.index), bodyStart: closingLine.lastIndex } : { yaml: "", bodyStart: 0 };
}

async function readFrontmatter(yaml: string, top: Position): Promise<JsonObject> {
  if (yaml.trim() === "") return {};
  const { parseYamlFile } = await import("../../files/yaml-file.ts");
  try {
    const value = parseYamlFile(yaml, top.file ?? "").value ?? {};
    if (isRecord(value)) return value;
  } catch (error) {
    const fault = error instanceof FileError ? error.problems[0] : undefined;
    if (!fault) throw error;
    throw new DocumentError(`in the frontmatter, ${fault.message}`, { ...top, line: fault.source.line ?? 1 });
  }
  throw new DocumentError(
    "the frontmatter must hold keys and values. To begin with a horizontal line, write it as ***.",
    top,
  );
}

function metaOf({ inputs: _, ...others }: JsonObject): JsonObject {
  if (!isRecord(others.meta)) return others;
  return mapValues(others.meta, (entry) => (isRecord(entry) && "type" in entry ? entry.default : entry));
}

function isOutput(node: Node): boolean {
  return node.kind === "tag" && node.name === "Output";
}

/** Throws `DocumentError` for a fault that keeps the whole file from running. */
export async function parseDocument(text: string, file: string): Promise<ParsedDocument> {
  const top: Position = { file, line: 1, column: 1, offset: 0 };
  if (text.includes("\r") && !text.includes("\n"))
    throw new DocumentError("its lines end in a bare CR. Save it with LF or CRLF line ends.", top);
  const { yaml, bodyStart } = splitFrontmatter(text);
  const frontmatter = await readFrontmatter(yaml, top);
  const nodes = await scan(text, file, bodyStart);
  const regions = new Set(nodes.filter(isOutput));
  for (const node of text.includes("<Output") ? descendants(nodes) : []) {
    if (isOutput(node) && !regions.has(node))
      throw new DocumentError(
        "<Output> must be at the top level of its file. Move it out of the other tag.",
        node.position,
      );
  }
  return { meta: metaOf(frontmatter), inputs: readInputs(frontmatter.inputs, top), nodes, hasOutput: regions.size > 0 };
}
