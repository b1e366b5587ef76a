import { messageOf } from "../base/errors.ts";
import { Bindings } from "./bindings.ts";
import { DocumentError, Halted, toDocumentError } from "./errors.ts";
import { type ExecuteOptions, Execution, type ExecutionHandle, type Result } from "./execution.ts";
import { expand } from "./expand.ts";
import { expandBody, type Frame, gather, type Run, type SourceFile } from "./frame.ts";
import type { CloseEvent } from "./journal/events.ts";
import { failed, Journal } from "./journal/journal.ts";
import { DEFAULT_COMPONENT_DIRS } from "./limits.ts";
import { OutputHistory } from "./output.ts";
import { asGuardedDocument } from "./owners.ts";
import { checkSameRun, loadRoot } from "./root.ts";
import { Scope, scoped } from "./scope.ts";
import { parseSource } from "./sources.ts";
import { checkTagCount } from "./tag-limit.ts";

/** A run in progress. Awaiting it gives its result, and never throws. */
export interface DocumentExecution extends ExecutionHandle, PromiseLike<Result<string>> {}

async function expandRoot(root: SourceFile, run: Run, scope: Scope, output: OutputHistory): Promise<void> {
  const document = await parseSource(root, run);
  const frame: Frame = {
    run,
    scope,
    bindings: new Bindings(),
    meta: document.meta,
    props: {},
    ancestors: [],
    depth: 0,
    isDocumentation: false,
    isCaptured: false,
    write: (text) => output.write(text),
  };
  await checkTagCount(document.nodes, frame);
  if (document.hasOutput) output.write(await gather((write) => expandBody(document, { ...frame, write })));
  else await expandBody(document, frame);
}

function replayClosed(
  { result, output: partial = "", errors = [] }: CloseEvent,
  output: OutputHistory,
  scope: Scope,
): void {
  for (const message of errors) Execution.get(scope, "errorRendered")(message);
  output.close(result.status === "ok" ? (result.value as string) : partial);
  if (result.status === "ok") return;
  const { name = "DocumentError", message } = result.error;
  throw Object.assign(new DocumentError(message), { name });
}

/** `scope` is halted only from outside or by the journal, and then the journal stays open, to be resumed. */
async function runDocument(options: ExecuteOptions, scope: Scope, output: OutputHistory): Promise<void> {
  const { docPath, stream, componentDirs = DEFAULT_COMPONENT_DIRS, modifiers = {} } = options;
  const journal = new Journal(stream, (await stream?.readAll()) ?? [], scope);
  await journal.check();
  const setting = { docPath, componentDirs, scope };
  checkSameRun(setting, journal);
  await Execution.get(scope, "journalOpened")(journal);
  if (journal.closing) return replayClosed(journal.closing, output, scope);
  const root = await loadRoot(setting, journal);
  const run: Run = {
    journal,
    componentDirs,
    modifiers,
    expand,
    parsed: new Map(),
    unrestored: new Set(),
    components: new Map(),
    ownTexts: new Map(),
    hasAnswers: false,
    errors: [],
    expansions: 0,
    actions: 0,
    captures: new Set(),
    daemons: [],
  };
  try {
    const work = (inner: Scope): Promise<void> => expandRoot(root, run, inner, output);
    await (options.guardProcess ? asGuardedDocument(scope, work, options.linger) : scoped(work, scope));
  } catch (thrown) {
    scope.throwIfHalted();
    const error = toDocumentError(thrown);
    output.close(error.note);
    if (journal.next) journal.diverge(`the run stopped before the stored one did, at ${error.message}`);
    await journal.close({ result: failed(error), output: output.text, errors: run.errors });
    throw error;
  }
  scope.throwIfHalted();
  await journal.close({ result: { status: "ok", value: output.text }, errors: run.errors });
}

function start(options: ExecuteOptions & { scope: Scope }): ExecutionHandle {
  const { signal } = options;
  const output = new OutputHistory();
  const work = (scope: Scope): Promise<void> => {
    const interrupt = (): void => scope.halt(new Halted("the run was interrupted"));
    if (signal?.aborted) interrupt();
    signal?.addEventListener("abort", interrupt);
    scope.defer(() => signal?.removeEventListener("abort", interrupt));
    return runDocument(options, scope, output);
  };
  const result = scoped(work, options.scope)
    .finally(() => output.close())
    .then(
      (): Result<string> => ({ ok: true, value: output.text }),
      (error): Result<string> => ({ ok: false, error: toDocumentError(error) }),
    );
  return { output, result };
}

/** Starts a document. This may throw, as middleware may; once it has returned, every failure is in the result. */
export function execute(options: ExecuteOptions): DocumentExecution {
  if (typeof options?.docPath !== "string") throw new TypeError("execute needs `docPath`, the path of a Markdown file");
  const scope = options.scope ?? new Scope();
  const handle = Execution.get(scope, "execute", start)({ ...options, scope });
  const result = handle.result.catch(
    (error): Result<string> => ({ ok: false, error: error instanceof Error ? error : new Error(messageOf(error)) }),
  );
  // biome-ignore lint/suspicious/noThenProperty: the handle is meant to be awaited
  return { output: handle.output, result, then: (...handlers) => result.then(...handlers) };
}

/** The text of a run that succeeds. Throws the error of one that does not. */
export async function collect(execution: ExecutionHandle): Promise<string> {
  const result = await execution.result;
  if (result.ok) return result.value;
  throw result.error;
}
