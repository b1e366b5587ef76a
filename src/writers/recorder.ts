import { performance } from "node:perf_hooks";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Contract, isRead } from "./contract.ts";
import type { Settings } from "./options.ts";
import { type FinishedCall, gitIn, type Program, programIn } from "./program.ts";
import { type Change, changesBetween, type Snapshot, snapshotFiles, snapshotRefs } from "./snapshot.ts";
import type { Workspace } from "./workspace.ts";
import type { WriterTransport } from "./writer.ts";

/** All that the writer did while one piece of its work ran. */
export interface Observation {
  calls: FinishedCall[];
  /** Files that changed while the host was running. */
  files: Change[];
  /** Files that changed while it was not, which only the writer can have done. */
  filesByHand: Change[];
  /** Undefined when git could no longer read the repository. */
  refs: Change[] | undefined;
}

/** Runs the host for the writer and for the suite, and keeps account of the writer's calls and of every change. */
export class Recorder {
  readonly transport: WriterTransport;
  readonly #contract: Contract;
  readonly #dir: string;
  readonly #host: Program;
  readonly #git: Program;
  readonly #timeoutMs: number;
  readonly #running = new Set<Promise<FinishedCall>>();
  #calls: Promise<FinishedCall>[] = [];
  #changes: Pick<Observation, "files" | "filesByHand"> = { files: [], filesByHand: [] };
  #files: Snapshot = new Map();
  #refs: Snapshot = new Map();

  constructor(contract: Contract, workspace: Workspace, { command, timeoutMs }: Settings) {
    this.#contract = contract;
    this.#dir = workspace.dir;
    this.#host = programIn(workspace, command, timeoutMs);
    this.#git = gitIn(workspace);
    this.#timeoutMs = timeoutMs;
    this.transport = {
      run: async (argv, options) => {
        const words = Array.isArray(argv) ? argv.map(String) : [String(argv)];
        const call = this.run(words, options?.input == null ? undefined : String(options.input));
        this.#calls.push(call);
        // A copy, so that the writer cannot alter the record.
        const { failure: _, ...shown } = await call;
        return structuredClone(shown);
      },
    };
  }

  /** Runs the host without recording the call. */
  readonly run: Program = (argv, input) => {
    if (this.#running.size === 0) this.#noteFiles("filesByHand");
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
    await this.#quiet();
    this.#changes.files = [];
    await this.#takeRefs();
  }

  async observe<T>(work: () => Promise<T>): Promise<[T, Observation]> {
    // A write from a timer, between two methods, is laid at the door of the next one. A read there harms nothing.
    const between = this.#calls.splice(0);
    const value = await work();
    await this.#quiet();
    const observation = await this.#take();
    const stray = (await Promise.all(between)).filter(({ argv }) => !isRead(this.#contract, argv));
    return [value, { ...observation, calls: [...stray, ...observation.calls] }];
  }

  /** Waits for calls that the writer did not wait for, and for those that follow from them. */
  async #quiet(): Promise<void> {
    const deadline = performance.now() + this.#timeoutMs;
    await nextTurn();
    while (this.#running.size > 0 && performance.now() < deadline) {
      await Promise.all(this.#running);
      await nextTurn();
    }
  }

  async #take(): Promise<Observation> {
    if (this.#running.size === 0) this.#noteFiles("filesByHand");
    const [calls, changes] = [this.#calls, this.#changes];
    this.#calls = [];
    this.#changes = { files: [], filesByHand: [] };
    return { calls: await Promise.all(calls), ...changes, refs: await this.#takeRefs() };
  }

  async #takeRefs(): Promise<Change[] | undefined> {
    const now = await snapshotRefs(this.#dir, this.#git);
    if (!now) return undefined;
    const moved = changesBetween(this.#refs, now);
    this.#refs = now;
    return moved;
  }

  #noteFiles(account: "files" | "filesByHand"): void {
    const now = snapshotFiles(this.#dir, this.#contract.ignore);
    this.#changes[account] = this.#changes[account].concat(changesBetween(this.#files, now));
    this.#files = now;
  }
}
