import { type ChildProcess, type StdioOptions, spawnSync } from "node:child_process";
import { join } from "node:path";
import spawn from "cross-spawn";
import { type CommandPlace, IS_WINDOWS } from "./command.ts";
import { isTreeBusy, killMarked, MARK_VARIABLE, sendSignal } from "./descendants.ts";
import { startOrphanKiller, stopOrphanKiller, tellOrphanKiller } from "./orphan-killer.ts";

export type Stdio = StdioOptions;

export interface ChildOptions extends CommandPlace {
  stdio?: Stdio;
}

/** Every child's mark starts with this, and no other process's does. */
const OUR_MARK = `${process.pid}-${process.hrtime.bigint()}-${Math.random().toString(36).slice(2)}/`;

/** By the pid of the root. Once a tree has left this, that number may belong to someone else. */
const living = new Map<number, ProcessTree>();
let treeCount = 0;
/** How many trees may still have processes outside their groups. */
let unkilledCount = 0;

function killAll(): void {
  if (unkilledCount > 0) killMarked(OUR_MARK);
  for (const tree of living.values()) tree.signal("SIGKILL");
  void stopOrphanKiller();
}

/** A process, in a group of its own, and all that it starts. The group ends when the process does, and the rest when we do. */
export class ProcessTree {
  readonly root: ChildProcess;
  readonly #mark = `${OUR_MARK}${++treeCount};`;
  #isKilled = false;

  constructor([program = "", ...args]: readonly string[], { env = process.env, cwd, stdio = "pipe" }: ChildOptions) {
    // Not `onExit`, whose listeners would make a busy host deaf to signals. The orphan killer covers those.
    if (treeCount === 1) process.on("exit", killAll);
    unkilledCount++;
    if (!IS_WINDOWS) startOrphanKiller(OUR_MARK);
    // The marks of a Concordat that started this one stay, so that it finds these processes too.
    const marked = { ...env, [MARK_VARIABLE]: (process.env[MARK_VARIABLE] ?? "") + this.#mark };
    this.root = spawn(program, args, { env: marked, cwd, stdio, detached: !IS_WINDOWS, windowsHide: true });
    const { pid } = this.root;
    if (pid === undefined) return;
    living.set(pid, this);
    tellOrphanKiller([...living.keys()]);
    this.root.once("exit", () => {
      if (!IS_WINDOWS) this.signal("SIGKILL");
      living.delete(pid);
      tellOrphanKiller([...living.keys()]);
    });
  }

  /** Undefined where the system does not tell. */
  isBusy(withOrphans: boolean): boolean | undefined {
    return this.root.pid !== undefined && isTreeBusy(this.root.pid, withOrphans ? this.#mark : undefined);
  }

  /** Signals the group. Windows has neither, and ends the tree whatever the signal. */
  signal(signal: NodeJS.Signals): void {
    const { pid, exitCode } = this.root;
    if (pid === undefined || living.get(pid) !== this) return;
    if (!IS_WINDOWS) sendSignal(-pid, signal);
    else if (exitCode === null) {
      const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
      spawnSync(taskkill, ["/pid", String(pid), "/T", "/F"], { stdio: "ignore", windowsHide: true });
      this.root.kill();
    }
  }

  kill(): void {
    if (this.#isKilled) return;
    this.#isKilled = true;
    unkilledCount--;
    // First, while those that cleared their environment can still be found by their parents.
    killMarked(this.#mark);
    this.signal("SIGKILL");
  }
}
