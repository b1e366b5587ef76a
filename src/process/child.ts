import type { ChildProcess } from "node:child_process";
import { performance } from "node:perf_hooks";
import { clearTimeout, setImmediate, setTimeout } from "node:timers";
import { startDeadline, withTimeout } from "../base/deadline.ts";
import { shortageIn, systemCause } from "../base/errors.ts";
import { type ErrorReason, exitedWith } from "../model/adapter.ts";
import { currentOutputListener } from "./output-listener.ts";
import { type ChildOptions, ProcessTree } from "./process-tree.ts";

export type { ChildOptions, Stdio } from "./process-tree.ts";

const TAIL_LENGTH = 2000;
/** A process that left the group can hold the pipes open for ever. */
const DRAIN_MS = 500;
const LONGEST_LOOK_MS = 20;
/** Where the system does not tell whether a process is at work, it is taken to be for this long. */
const GUESSED_BUSY_MS = 500;

export interface IdleWait {
  mostMs: number;
  /** How long it must stay idle. One that is given also makes the processes count that have lost their parents. */
  quietMs?: number;
  /** How long it is taken to be at work, where the system does not tell. */
  guessMs?: number;
}

export type Exit =
  | { kind: "code"; code: number }
  | { kind: "signal"; signal: string }
  /** `isOurLimit`: we ran out of descriptors, processes or memory, which is no fault of the program. */
  | { kind: "unstarted"; cause: string; isOurLimit?: boolean };

export function unstarted(error: unknown): Extract<Exit, { kind: "unstarted" }> {
  const shortage = shortageIn(error);
  return { kind: "unstarted", cause: shortage ?? systemCause(error), isOurLimit: shortage !== undefined };
}

export function describeExit(exit: Exit): ErrorReason {
  if (exit.kind === "code") return exitedWith(exit.code);
  if (exit.kind === "signal")
    return { kind: "crash", message: `the process was killed by ${exit.signal}`, cause: exit };
  const message = `the process could not be started: ${exit.cause}`;
  return { kind: exit.isOurLimit ? "not-run" : "crash", message, cause: { kind: "unstarted" } };
}

/** A process that we started, with the last of what it said. It does not outlive us, and nor does anything that it starts. */
export class Child {
  readonly process: ChildProcess;
  /** Resolves once the process has ended and its output has been read. */
  readonly ended: Promise<Exit>;
  /** Set when `ended` resolves. */
  exit: Exit | undefined;
  readonly #tree: ProcessTree;
  #tail = "";
  #listener = currentOutputListener();

  /** Throws when the words cannot be a command at all, such as one that holds NUL. `unstarted` explains that error. */
  constructor(words: readonly string[], options: ChildOptions) {
    this.#tree = new ProcessTree(words, options);
    const child = this.#tree.root;
    this.process = child;
    // A write to a dead process fails, and its exit already tells that story.
    for (const stream of child.stdio ?? []) stream?.on("error", () => {});
    child.stderr?.on("data", (chunk: Buffer) => this.note(chunk));
    this.ended = new Promise<Exit>((resolve) => {
      child.on("error", (error) => resolve(unstarted(error)));
      child.on("exit", (code, signal) => {
        const drain = setTimeout(() => setImmediate(() => child.stdio.map((stream) => stream?.destroy())), DRAIN_MS);
        child.on("close", () => {
          clearTimeout(drain);
          resolve(signal ? { kind: "signal", signal } : { kind: "code", code: code ?? 0 });
        });
      });
    });
    void this.ended.then((exit) => (this.exit = exit));
  }

  /** True a moment before `ended` resolves, which waits for the last output. */
  get hasExited(): boolean {
    return this.process.exitCode !== null || this.process.signalCode !== null;
  }

  /** The last of stderr, and of whatever else was noted. */
  get tail(): string {
    return this.#tail.trimEnd();
  }

  /** For a process that was started ahead of time: the present listener gets what it has said, and all that follows. */
  adopt(): this {
    this.#listener = currentOutputListener();
    if (this.#tail) this.#listener?.(this.#tail);
    return this;
  }

  note(output: Buffer | string): void {
    this.#listener?.(output);
    const text = typeof output === "string" ? output : output.subarray(-TAIL_LENGTH).toString();
    this.#tail = (this.#tail + text.slice(-TAIL_LENGTH)).slice(-TAIL_LENGTH);
  }

  /**
   * Calls `then` once the process and all that it started only wait, or it has ended, or after `mostMs`. Gives the function
   * that cancels that.
   */
  onceIdle({ mostMs, quietMs, guessMs = GUESSED_BUSY_MS }: IdleWait, then: () => void): () => void {
    let cancel: () => void;
    const since = performance.now();
    const look = (wasBusy: boolean): void => {
      const waitedMs = performance.now() - since;
      const isBusy = !this.exit && (this.hasExited || (this.#tree.isBusy(quietMs !== undefined) ?? waitedMs < guessMs));
      // One look may fall between two threads that hand work to each other.
      if (this.exit || (!isBusy && !wasBusy) || (waitedMs >= mostMs && !this.hasExited)) then();
      else
        cancel = startDeadline(isBusy ? Math.min(1 + waitedMs / 8, LONGEST_LOOK_MS) : (quietMs ?? 1), () =>
          look(isBusy),
        );
    };
    cancel = startDeadline(0, () => look(true));
    return () => cancel();
  }

  /** Kills the process and all that it started. After the process has ended, that is what it left in other sessions. */
  async kill(): Promise<void> {
    this.#tree.kill();
    await this.ended;
  }

  /** Asks the process to end, with SIGTERM, and kills what is left after `graceMs`. */
  async stop(graceMs: number): Promise<void> {
    this.#tree.signal("SIGTERM");
    await withTimeout(graceMs, this.ended);
    await this.kill();
  }
}
