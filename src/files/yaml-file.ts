import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  type Pair,
  parseAllDocuments,
  type Scalar,
  type YAMLError,
  type YAMLMap,
} from "yaml";
import { FileError } from "../base/errors.ts";
import { ExactNumber, numberFromText } from "../base/exact-number.ts";
import { isRecord, type JsonObject, keysOf, type Path, recordOf } from "../base/json.ts";
import { limits } from "../base/limits.ts";
import { displayPath } from "../base/paths.ts";
import { formatCount } from "../base/text.ts";
import { hearInterruptsWhileBusy } from "../process/watchdog.ts";
import { type DataFile, type DataOptions, whyKeyLosesTests } from "./data.ts";
import { readText } from "./read.ts";

const TOO_DEEP = `nested deeper than the limit of ${limits.nesting} levels`;
const SLOW_TO_PARSE = 1_000_000;
const MANY_OPENERS = 10_000;
const BINARY = "tag:yaml.org,2002:binary";

type Refuse = (node: Node, message: string) => never;

/** YAML also writes numbers as `+1`, `007`, `.5`, `1.` and `0x1F`. */
function toNumber(written: string): number | ExactNumber | undefined {
  if (/^0[xo]/.test(written)) return new ExactNumber(BigInt(written).toString(), written);
  const [, sign, whole = "", fraction, exponent = ""] = /^([+-]?)(\d*)(?:\.(\d*))?(e[+-]?\d+)?$/i.exec(written) ?? [];
  if (sign === undefined) return undefined;
  const text = `${sign === "-" ? "-" : ""}${BigInt(whole)}${fraction === undefined ? "" : `.${fraction || "0"}`}${exponent}`;
  return text === written ? numberFromText(text) : new ExactNumber(text, written);
}

/** The library's own conversion rounds big integers, loses `1.0`, and bounds aliases by count and not by size. */
function toValue(document: Document, refuse: Refuse, { tolerant, beyondJson }: DataOptions): unknown {
  const anchors = new Map<string, Node>();
  const targets = new Map<Node, Node | undefined>();
  let aliased = 0;
  const scalar = (node: Scalar): unknown => {
    if (beyondJson && node.tag === BINARY) return beyondJson(new Uint8Array(Buffer.from(String(node.value), "base64")));
    if (typeof node.value !== "number") return node.value;
    return (
      toNumber(String(node.source)) ??
      beyondJson?.(node.value) ??
      refuse(node, `JSON cannot hold ${node.source}. Put it in quotes to mean text.`)
    );
  };
  const mapping = (node: YAMLMap, depth: number, alias?: Node): JsonObject => {
    const entries = new Map<string, unknown>();
    const merged: [string, unknown][] = [];
    for (const { key, value } of node.items) {
      if (!isScalar(key))
        return refuse(
          isNode(key) ? key : node,
          "a key must be plain text. If this is text with braces, put it in quotes.",
        );
      const name = typeof key.value === "string" ? key.value : String(key.source);
      // Sent as it is, such a key would pass a negative case.
      if (!tolerant && value === null && key.type === "PLAIN" && name.includes(":"))
        refuse(key, `"${name}" is read as a key without a value. Put a space after the colon, or the key in quotes.`);
      const item = convert(value, depth + 1, alias);
      if (name === "<<" && key.type === "PLAIN") {
        for (const part of [item].flat().reverse()) {
          if (!isRecord(part)) return refuse(key, "<< takes mappings");
          for (const inherited of keysOf(part)) merged.push([inherited, part[inherited]]);
        }
      } else {
        const problem =
          entries.has(name) &&
          (tolerant ? whyKeyLosesTests(name, entries.get(name), item) : `duplicate key "${name}". Keep one of them.`);
        if (problem) refuse(key, problem);
        entries.set(name, item);
      }
    }
    return recordOf([...new Map([...merged, ...entries])]);
  };
  const convert = (node: unknown, depth: number, alias?: Node): unknown => {
    if (!isNode(node)) return null;
    if (depth > limits.nesting) refuse(alias ?? node, TOO_DEEP);
    if (alias) aliased += 1 + (isScalar(node) ? String(node.value).length >> 6 : 0);
    if (alias && aliased > limits.aliasedNodes)
      refuse(alias, `aliases expand to more than the limit of ${formatCount(limits.aliasedNodes)} values`);
    if (isAlias(node)) {
      if (!targets.has(node)) targets.set(node, anchors.get(node.source));
      return convert(
        targets.get(node) ?? refuse(node, `no anchor is named "${node.source}". If this is text, put it in quotes.`),
        depth,
        alias ?? node,
      );
    }
    if (node.anchor && !alias) anchors.set(node.anchor, node);
    if (isSeq(node)) return node.items.map((item) => convert(item, depth + 1, alias));
    return isMap(node) ? mapping(node, depth, alias) : scalar(node);
  };
  return convert(document.contents, 0);
}

const pairsByKey = new WeakMap<YAMLMap, Map<string, Pair>>();

function pairAt(node: YAMLMap, key: string): Pair | undefined {
  if (!pairsByKey.has(node)) pairsByKey.set(node, new Map(node.items.map((pair) => [String(pair.key), pair])));
  return pairsByKey.get(node)?.get(key);
}

function nodeAt(root: unknown, path: Path): unknown {
  let node = root;
  let place = root;
  for (const key of path) {
    const pair = isMap(node) ? pairAt(node, String(key)) : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    place = pair?.key ?? node ?? place;
  }
  return place;
}

/** The parser reports what an invisible character led to, and not the character. */
function explain(error: YAMLError, text: string): string {
  if (error.code === "RESOURCE_EXHAUSTION") return TOO_DEEP;
  const line = text.slice(text.lastIndexOf("\n", error.pos[0] - 1) + 1).split("\n", 1)[0] ?? "";
  if (line.startsWith("```"))
    return "invalid YAML: this line is a Markdown fence. Remove the opening and closing fences.";
  if (/^ *\t/.test(line)) return "invalid YAML: this line is indented with a tab. Use spaces.";
  if (/(^ *|[:-])\u00a0/.test(line))
    return "invalid YAML: this line has a no-break space where a space belongs. Retype it.";
  return `invalid YAML: ${error.message}${error.code === "TAG_RESOLVE_FAILED" ? ". If this is text, put it in quotes." : ""}`;
}

/** The parser takes gigabytes for a few megabytes of brackets, so text that may nest too deeply goes through the lexer first. */
function refuseDeepNesting(text: string, file: string): void {
  if ((text.match(/[[{]|[-?](?= +[-?] )/g)?.length ?? 0) < MANY_OPENERS) return;
  let depth = 0;
  let dashes = 0;
  let line = 1;
  for (const token of new Lexer().lex(text)) {
    if (token === "[" || token === "{") depth++;
    else if (token === "]" || token === "}") depth--;
    else if (token === "-" || token === "?") dashes++;
    else if (token.includes("\n")) [dashes, line] = [0, line + token.split("\n").length - 1];
    if (depth + dashes > limits.nesting) throw new FileError([{ source: { file, line }, message: TOO_DEEP }]);
  }
}

/** Always the YAML 1.2 core schema, so `no` and `2026-01-01` are text. Several documents make one list. */
export function parseYamlFile(text: string, file: string, options: DataOptions = {}): DataFile {
  refuseDeepNesting(text, file);
  const lineCounter = new LineCounter();
  const lineOf = (node: unknown): number => (isNode(node) && node.range ? lineCounter.linePos(node.range[0]).line : 1);
  const refuse: Refuse = (node, message) => {
    throw new FileError([{ source: { file, line: lineOf(node) }, message }]);
  };
  const all = parseAllDocuments(text, {
    lineCounter,
    schema: "core",
    prettyErrors: false,
    uniqueKeys: false,
    resolveKnownTags: false,
    merge: false,
  });
  const isUnknownTag = ({ code, pos }: YAMLError): boolean =>
    code === "TAG_RESOLVE_FAILED" && !options.tolerant && !(options.beyondJson && text.slice(...pos) === "!!binary");
  // One mistake derails the parser, so only the first error of a document is worth reading.
  const errors = all.flatMap((document) => [...document.errors, ...document.warnings.filter(isUnknownTag)].slice(0, 1));
  if (errors.length > 0)
    throw new FileError(
      errors.map((error) => ({
        source: { file, line: lineCounter.linePos(error.pos[0]).line },
        message: explain(error, text),
      })),
    );
  const documents = all.filter(({ contents }) => contents && !(isScalar(contents) && contents.value === null));
  const values = documents.map((document) => toValue(document, refuse, options));
  const items = documents.flatMap(({ contents }): unknown[] => (isSeq(contents) ? contents.items : [contents]));
  const isList = values.length > 1 || Array.isArray(values[0]);
  return {
    file,
    value: isList ? values.flat() : values[0],
    itemLine: (index) => lineOf(items[index]),
    lineAt: (path) => lineOf(isList ? nodeAt(items[Number(path[0])], path.slice(1)) : nodeAt(items[0], path)),
  };
}

/** YAML counts a lone carriage return as a line break, and the library does not. */
export function readYamlFile(path: string, options?: DataOptions): DataFile {
  const text = readText(path, limits.yamlBytes);
  if (text.length > SLOW_TO_PARSE) hearInterruptsWhileBusy();
  return parseYamlFile(text.replace(/\r(?!\n)/g, "\n"), displayPath(path), options);
}
