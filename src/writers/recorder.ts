import { setImmediate as nextTurn } from "node:timers/promises";
import { startDeadline } from "../base/deadline.ts";
import { type Change, changesBetween, type Snapshot } from "../files/snapshot.ts";
import { writesAmong } from "./call-contract.ts";
import type { Contract } from "./contract.ts";
import type { WriterSettings } from "./options.ts";
import { type FinishedCall, gitIn, type Program, programIn } from "./program.ts";
import { snapshotFiles, snapshotRefs } from "./snapshot.ts";
import type { Workspace } from "./workspace.ts";

/** All that the writer did while one piece of its work ran. */
export interface WriterActivity {
  calls: FinishedCall[];
  /** Files that changed while the host was running. */
  files: Change[];
  /** Files that changed while it was not, which only the writer can have done. */
  filesChangedByWriter: Change[];
  /** Undefined when git could no longer read the repository. */
  refs: Change[] | undefined;
}

/** Runs the host for the writer and for the suite, and keeps account of the writer's calls and of every change. */
export class Recorder {
  readonly #contract: Contract;
  readonly #dir: string;
  readonly #host: Program;
  readonly #git: Program;
  readonly #timeoutMs: number;
  readonly #running = new Set<Promise<FinishedCall>>();
  #calls: Promise<FinishedCall>[] = [];
  #changes: Pick<WriterActivity, "files" | "filesChangedByWriter"> = { files: [], filesChangedByWriter: [] };
  #files: Snapshot = new Map();
  #refs: Snapshot = new Map();

  constructor(contract: Contract, workspace: Workspace, { command, timeoutMs }: WriterSettings) {
    this.#contract = contract;
    this.#dir = workspace.dir;
    this.#host = programIn(workspace, command, timeoutMs);
    this.#git = gitIn(workspace);
    this.#timeoutMs = timeoutMs;
  }

  /** Runs the host for the writer. */
  readonly record: Program = (argv, input) => {
    const call = this.run(argv, input);
    this.#calls.push(call);
    return call;
  };

  /** Runs the host without recording the call. */
  readonly run: Program = (argv, input) => {
    if (this.#running.size === 0) this.#noteFiles("filesChangedByWriter");
    const call = this.#host(argv, input).finally(() => {
      this.#running.delete(call);
      if (this.#running.size === 0) this.#noteFiles("files");
    });
    this.#running.add(call);
    return call;
  };

  /** Takes the workspace as it is for the starting point. False when git cannot read its repository. */
  async begin(): Promise<boolean> {
    this.#files = snapshotFiles(this.#dir, this.#contract.ignore);
    return (await this.#take()).refs !== undefined;
  }

  /** Accepts what the suite's own write changed. What the writer did meanwhile stays on its account. */
  async excuseHost(): Promise<void> {
    // A read of the writer's may have overlapped the write, and changes are noted only once nothing runs.
    await this.#waitForCalls();
    this.#changes.files = [];
    await this.#takeRefs();
  }

  async observe<T>(work: () => Promise<T>): Promise<[T, WriterActivity]> {
    // A write from a timer, between two methods, counts against the next one. A read there harms nothing.
    const between = this.#calls.splice(0);
    const value = await work();
    await this.#waitForCalls();
    const activity = await this.#take();
    const stray = await writesAmong(this.#contract, await Promise.all(between));
    return [value, { ...activity, calls: [...stray, ...activity.calls] }];
  }

  /** Waits for calls that the writer did not wait for, and for those that follow from them. */
  async #waitForCalls(): Promise<void> {
    let isLate = false;
    const cancel = startDeadline(this.#timeoutMs, () => (isLate = true));
    await nextTurn();
    while (this.#running.size > 0 && !isLate) {
      await Promise.all(this.#running);
      await nextTurn();
    }
    cancel();
  }

  async #take(): Promise<WriterActivity> {
    if (this.#running.size === 0) this.#noteFiles("filesChangedByWriter");
    const [calls, changes] = [this.#calls, this.#changes];
    this.#calls = [];
    this.#changes = { files: [], filesChangedByWriter: [] };
    return { calls: await Promise.all(calls), ...changes, refs: await this.#takeRefs() };
  }

  async #takeRefs(): Promise<Change[] | undefined> {
    const now = await snapshotRefs(this.#dir, this.#git);
    if (!now) return undefined;
    const moved = changesBetween(this.#refs, now);
    this.#refs = now;
    return moved;
  }

  #noteFiles(account: "files" | "filesChangedByWriter"): void {
    const now = snapshotFiles(this.#dir, this.#contract.ignore);
    this.#changes[account] = this.#changes[account].concat(changesBetween(this.#files, now));
    this.#files = now;
  }
}
