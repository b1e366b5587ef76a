import { types } from "node:util";
import { yieldIfDue } from "../../base/deadline.ts";
import type { JsonObject } from "../../base/json.ts";
import type { Exports } from "../../files/import-module.ts";
import { evaluate } from "../bindings.ts";
import { DocumentError, Halted, toDocumentError } from "../errors.ts";
import { Execution } from "../execution.ts";
import { type Block, bind, type Frame } from "../frame.ts";
import { explainThrown } from "../invocation.ts";
import { runCode } from "../owners.ts";
import { isPlainData } from "../plain-data.ts";
import type { Scope } from "../scope.ts";
import { codeNames } from "./code-names.ts";
import { type Compiled, compile, HOST, type Host, withoutTypes } from "./compile.ts";
import { RENDERING_NAME } from "./content-names.ts";
import { importAll, importFrom, withNames } from "./imports.ts";
import { Operations } from "./operations.ts";
import { begin, type Work } from "./tasks.ts";

interface Evaluated {
  declared: Map<string, unknown>;
  output: string;
}

/** An eval block as the journal keeps it. */
interface StoredEval {
  bindings: JsonObject;
  output: string;
  /** The names whose values JSON cannot hold. */
  unstored?: string[];
}

const ROUNDS_PER_LOOK = 256;

function loopPacing(scope: Scope): Pick<Host, "isBusy" | "pause"> {
  let rounds = 0;
  let turn: Promise<void> | undefined;
  let mustEnd = false;
  return {
    isBusy: () => mustEnd || (++rounds % ROUNDS_PER_LOOK === 0 && (turn = yieldIfDue()) !== undefined),
    async pause() {
      await turn;
      mustEnd = scope.isHalted;
      if (mustEnd) throw new Halted("the block was halted");
    },
  };
}

function refuseGenerator(value: unknown): void {
  if (types.isGeneratorObject(value))
    throw new Error("a generator was called and never run. Put yield* before the call.");
}

async function compileBlock({ code, language, position }: Block): Promise<Compiled> {
  try {
    return compile(code, position);
  } catch (error) {
    if (language !== "ts" && language !== "typescript") throw error;
    return compile(await withoutTypes(code), position);
  }
}

function readDeclared(readers: Record<string, () => unknown>): Map<string, unknown> {
  const declared = new Map<string, unknown>();
  for (const [name, read] of Object.entries(readers)) {
    try {
      declared.set(name, read());
    } catch {
      // The block returned before it came to this declaration.
    }
  }
  return declared;
}

/** `owner` is the scope of the tasks and middleware that the block starts. */
async function evaluateBlock(block: Block, frame: Frame, owner: Scope): Promise<Evaluated> {
  const { run } = frame;
  const { source, imports } = await compileBlock(block);
  // A function that this block declares may be called after its scope has ended, and then works for the caller's.
  const operations = new Operations(() => (owner.isHalted ? (run.evaluating ?? owner) : owner), block.position);
  let shown: string | undefined;
  const names = codeNames({ ...frame, scope: block.scope }, operations);
  const predefined = { ...names.predefined, output: (text: unknown) => void (shown = String(text)) };
  const load = (specifier: string): Promise<Exports> => importFrom(specifier, block.position.file ?? "text", names);
  let readers: Record<string, () => unknown> = {};
  const host: Host = {
    ...loopPacing(block.scope),
    import: load,
    declare: (given) => void (readers = given),
    discard: refuseGenerator,
  };
  const imported = await importAll(imports, load);
  block.scope.throwIfHalted();
  const variables = { ...frame.bindings.visibleTo(source, predefined), ...imported, [HOST]: host };
  const work = evaluate(source, Object.freeze(Object.setPrototypeOf(variables, null))) as Work;
  const outer = run.evaluating;
  run.evaluating = owner;
  try {
    const returned = await block.scope.race(
      withNames(names, () => runCode(block.scope, () => begin(work, block.scope))),
    );
    return { declared: readDeclared(readers), output: shown ?? String(returned ?? "") };
  } finally {
    run.evaluating = outer;
  }
}

function toStored({ declared, output }: Evaluated): StoredEval {
  const unstored = [...declared.keys()].filter((name) => !isPlainData(declared.get(name)));
  const bindings = Object.fromEntries([...declared].filter(([name]) => !unstored.includes(name)));
  return { bindings: structuredClone(bindings), output, ...(unstored.length > 0 ? { unstored } : {}) };
}

/** Runs an eval block, or replays it, and binds its top-level names. */
export async function runEval(block: Block, frame: Frame, persists: boolean): Promise<string> {
  const { run, bindings } = frame;
  const { journal } = run;
  let live: Evaluated | undefined;
  const work = async (): Promise<StoredEval> => {
    try {
      live = await evaluateBlock(block, frame, persists ? frame.scope : block.scope);
    } catch (error) {
      const known = toDocumentError(error);
      throw known === error
        ? known
        : new DocumentError(`an eval block threw: ${explainThrown(error, run)}`, block.position, { cause: error });
    } finally {
      Execution.get(frame.scope, "evalEnded")();
    }
    return journal.isKept ? toStored(live) : { bindings: {}, output: live.output };
  };
  const description = { type: "eval", name: `eval:${journal.count("eval")}` };
  const stored = await journal.step(description, block.scope, work, RENDERING_NAME.test(block.code));
  for (const [name, value] of live?.declared ?? Object.entries(structuredClone(stored.bindings)))
    bind(frame, name, value);
  for (const name of live ? [] : (stored.unstored ?? [])) {
    bindings.delete(name);
    run.unrestored.add(name);
  }
  return stored.output;
}
