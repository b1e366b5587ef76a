import { type AnyNode, type FunctionDeclaration, type ImportDeclaration, type Pattern, parse } from "acorn";
import { ancestor } from "acorn-walk";
import { DocumentError, type Position } from "../errors.ts";

/** What compiled code needs from whoever runs it, under the name `HOST`. */
export interface Host {
  /** Hands over a reader for each top-level name, before any of them is set. */
  declare(readers: Record<string, () => unknown>): void;
  import(specifier: string): Promise<unknown>;
  /** Asked at each round of a top-level loop: whether it is time to `pause`, so that timers and Ctrl-C are heard. */
  isBusy(): boolean;
  pause(): Promise<void>;
  /** Gets the value of a call that stands alone, where a `yield*` could have been left out. */
  discard(value: unknown): void;
}

export const HOST = "__host";

export interface Import {
  specifier: string;
  /** Each local name, with the export that it stands for. Undefined is the whole module. */
  names: [local: string, exported: string | undefined][];
}

export interface Compiled {
  /** An expression whose value is the block as a function. */
  source: string;
  imports: Import[];
}

interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Both `await` and `yield` parse in here. */
const WRAPPER = "async function* block() {";
const LOOPS = ["WhileStatement", "DoWhileStatement", "ForStatement", "ForInStatement", "ForOfStatement"] as const;

function namesIn(pattern: Pattern | null): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ObjectPattern":
      return pattern.properties.flatMap((part) => namesIn(part.type === "Property" ? part.value : part));
    case "ArrayPattern":
      return pattern.elements.flatMap(namesIn);
    case "RestElement":
      return namesIn(pattern.argument);
    case "AssignmentPattern":
      return namesIn(pattern.left);
    default:
      return [];
  }
}

function declaredBy(statement: AnyNode): string[] {
  if (statement.type === "VariableDeclaration") return statement.declarations.flatMap(({ id }) => namesIn(id));
  return statement.type === "FunctionDeclaration" || statement.type === "ClassDeclaration" ? namesIn(statement.id) : [];
}

function toImport({ source, specifiers }: ImportDeclaration): Import {
  const exportOf = (specifier: ImportDeclaration["specifiers"][number]): string | undefined => {
    if (specifier.type !== "ImportSpecifier")
      return specifier.type === "ImportDefaultSpecifier" ? "default" : undefined;
    return specifier.imported.type === "Identifier" ? specifier.imported.name : String(specifier.imported.value);
  };
  return { specifier: String(source.value), names: specifiers.map((one) => [one.local.name, exportOf(one)]) };
}

function parseBlock(wrapped: string, fence: Position): FunctionDeclaration {
  try {
    const { body } = parse(wrapped, { ecmaVersion: "latest", sourceType: "module", allowImportExportEverywhere: true });
    if (body.length === 1) return body[0] as FunctionDeclaration;
    throw new SyntaxError("a closing brace has no opening one");
  } catch (error) {
    const { message, loc } = error as SyntaxError & { loc?: { line: number } };
    const position = loc ? { ...fence, line: fence.line + loc.line, column: 1 } : fence;
    throw new DocumentError(`syntax error in an eval block: ${message.replace(/ \(\d+:\d+\)$/, "")}`, position);
  }
}

function applyEdits(text: string, edits: readonly Edit[]): string {
  let edited = "";
  let at = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    edited += text.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return edited + text.slice(at);
}

/** Turns a block into a generator if it yields at its top level, and otherwise into an async function. */
export function compile(code: string, fence: Position): Compiled {
  const wrapped = `${WRAPPER}${code}\n}`;
  const block = parseBlock(wrapped, fence);
  const waits = new Set<"await" | "yield">();
  const imported: Edit[] = [];
  const loneCalls: AnyNode[] = [];
  const loopBodies: AnyNode[] = [];
  const atTopLevel =
    <T>(visit: (node: T) => unknown) =>
    (node: T, _: unknown, ancestors: AnyNode[]): void => {
      if (!ancestors.some((outer) => outer !== block && /Function|StaticBlock/.test(outer.type))) visit(node);
    };
  const visitLoop = atTopLevel((loop: AnyNode & { body: AnyNode }) => {
    loopBodies.push(loop.body);
    if (loop.type === "ForOfStatement" && loop.await) waits.add("await");
  });
  ancestor(block, {
    AwaitExpression: atTopLevel(() => waits.add("await")),
    YieldExpression: atTopLevel(() => waits.add("yield")),
    ImportExpression: ({ start }) => void imported.push({ start, end: start, text: `${HOST}.` }),
    ExpressionStatement({ expression }, _, ancestors) {
      // Other functions stay as they are written, since their text may be sent elsewhere to run.
      const within = ancestors.findLast((outer) => /Function/.test(outer.type)) as FunctionDeclaration;
      if (within.generator && /^(?:Call|Await|Yield)Expression$/.test(expression.type)) loneCalls.push(expression);
    },
    ...Object.fromEntries(LOOPS.map((type) => [type, visitLoop])),
  });
  if (waits.size > 1)
    throw new DocumentError("an eval block cannot mix top-level await and yield. Use one of them throughout.", fence);
  const wait = waits.has("yield") ? "yield" : "await";
  // Edits at one place keep their order, so an inner one ends before an outer one, and begins after it.
  const edits: Edit[] = loneCalls.map(({ end }) => ({ start: end, end, text: ")" }));
  for (const { start, end } of loopBodies) {
    edits.push({ start, end: start, text: `{ if (${HOST}.isBusy()) ${wait} ${HOST}.pause(); ` });
    edits.push({ start: end, end, text: "}" });
  }
  for (const { start } of loneCalls) edits.push({ start, end: start, text: `${HOST}.discard(` });
  edits.push(...imported);
  const statements = block.body.body as AnyNode[];
  const imports = statements.filter((statement) => statement.type === "ImportDeclaration");
  for (const { start, end } of imports) edits.push({ start, end, text: ";" });
  const readers = statements.flatMap(declaredBy).map((name) => `["${name}"]: () => ${name}`);
  const head = `${wait === "yield" ? "function*" : "async function"} () { ${HOST}.declare({ ${readers.join(", ")} });`;
  return { source: head + applyEdits(wrapped, edits).slice(WRAPPER.length), imports: imports.map(toImport) };
}

const IMPORT_STATEMENT = /^import\s(?:[^;"']*\sfrom\s*)?["'][^"'\n]+["'];?/gm;

/** The JavaScript of a block in TypeScript. Imports are kept from the transformer, which would turn them into calls. */
export async function withoutTypes(code: string): Promise<string> {
  const imports = (code.match(IMPORT_STATEMENT) ?? [])
    .filter((statement) => !/^import\s+type\s/.test(statement))
    .map((statement) => statement.replace(/\btype\s+\w+(?:\s+as\s+\w+)?\s*,?/g, ""));
  const source = `${WRAPPER}${code.replace(IMPORT_STATEMENT, "")}\n}`;
  const { createJiti } = await import("jiti");
  const plain = createJiti(import.meta.url, { fsCache: false }).transform({
    source,
    filename: "block.ts",
    ts: true,
    async: true,
  });
  const start = plain.indexOf(WRAPPER);
  if (start < 0) return code;
  const body = plain.slice(start + WRAPPER.length, plain.lastIndexOf("}"));
  return imports.join(";") + body.replaceAll("jitiImport(", "import(");
}
