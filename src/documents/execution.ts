import type { Attempt } from "../base/attempt.ts";
import { Api } from "./api.ts";
import { BUILT_INS } from "./built-ins.ts";
import type { BlockModifier } from "./frame.ts";
import type { Invocation } from "./invocation.ts";
import type { JournalStream } from "./journal/events.ts";
import type { Journal } from "./journal/journal.ts";
import type { Scope } from "./scope.ts";

export type Result<T> = Attempt<T, Error>;

export interface ExecuteOptions {
  docPath: string;
  /** The journal. What it already holds is replayed. */
  stream?: JournalStream;
  /** Relative to the working directory. The default is `components`, then `.`. */
  componentDirs?: readonly string[];
  modifiers?: Readonly<Record<string, BlockModifier>>;
  /** Supplies the middleware. Closing it halts the run. */
  scope?: Scope;
  signal?: AbortSignal;
  /** Makes each test wait for what its code left running, and takes the process's uncaught errors for the document's. */
  guardProcess?: boolean;
  /** With `guardProcess`: waits at the end until the process has nothing more to do. @internal */
  linger?(): Promise<void>;
}

export interface ExecutionHandle {
  /** Every subscriber gets every chunk, and then the whole text as the iterator's return value. */
  readonly output: AsyncIterable<string>;
  readonly result: Promise<Result<string>>;
}

export interface ExecutionOperations {
  execute(options: ExecuteOptions & { scope: Scope }): ExecutionHandle;
  /** Gives a tag's text. Middleware declines a tag by calling `next`. */
  expandInvocation(tag: Invocation): string | Promise<string>;
  /** The tags that need no file. One of these that is left unclosed is an error, and not text. */
  tagNames(): readonly string[];
  /** More names for an eval block whose effects belong to `scope`. */
  evalNames(scope: Scope): object;
  /** More names that such a block can import from the packages of executable.md. */
  importNames(scope: Scope): object;
  /** Whether an error ends the work at hand, where it would be rendered as a comment. */
  errorsAbort(): boolean;
  /** Told of each error that was rendered as a comment, also in a replay. */
  errorRendered(message: string): void;
  /** Told when an eval block has ended, in whatever way. */
  evalEnded(): void;
  /** Told of the stored events before anything runs or is replayed. */
  journalOpened(journal: Journal): void | Promise<void>;
}

/** The engine brings its own core for these operations, since that core uses this Api in turn. */
function unreachable(): never {
  throw new TypeError("only the engine starts this operation");
}

/** Where extensions meet the engine. */
export const Execution: Api<ExecutionOperations> = new Api<ExecutionOperations>({
  execute: unreachable,
  expandInvocation: unreachable,
  tagNames: () => [...BUILT_INS.keys()],
  evalNames: () => ({}),
  importNames: () => ({}),
  errorsAbort: () => false,
  errorRendered: () => {},
  evalEnded: () => {},
  journalOpened: () => {},
});
