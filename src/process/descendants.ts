import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { groupBy } from "../base/collections.ts";

// A process that starts a session of its own is out of reach of its group's signal, and may have lost its parent too.
// It still has the environment that it inherited, so each child gets a random mark there, and Linux lets us look for it.

export const MARK_VARIABLE = "CONCORDAT_PROCESS";

/** A process may end, or be closed to us, at any moment. */
function readProcessFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

function readStat(pid: number, name = "stat"): { state: string; parent: number } {
  const stat = readProcessFile(pid, name);
  // The program's name comes first, in brackets, and may hold anything.
  const [, state = "", parent = 0] = stat.slice(stat.lastIndexOf(")")).split(" ", 3);
  return { state, parent: Number(parent) };
}

function parentOf(pid: number): number {
  return readStat(pid).parent;
}

function threadsOf(pid: number): string[] {
  try {
    return readdirSync(`/proc/${pid}/task`);
  } catch {
    return [];
  }
}

/** Whether one of its threads runs, could run, or waits for the disk. */
function isRunning(pid: number): boolean {
  return threadsOf(pid).some((thread) => /[RD]/.test(readStat(pid, `task/${thread}/stat`).state));
}

/** A container may show the /proc of another namespace, whose numbers mean other processes here. */
function canSeeProcesses(): boolean {
  try {
    return readlinkSync("/proc/self") === String(process.pid);
  } catch {
    return false;
  }
}

/** Gives the function that lists a process's children. Where Linux does not list them, every process is asked for its parent. */
function childFinder(): (pid: number) => number[] {
  if (existsSync(`/proc/self/task/${process.pid}/children`))
    return (pid) =>
      threadsOf(pid).flatMap(
        (thread) => readProcessFile(pid, `task/${thread}/children`).match(/\d+/g)?.map(Number) ?? [],
      );
  const children = groupBy(readdirSync("/proc").map(Number).filter(Number.isInteger), parentOf);
  return (pid) => children.get(pid) ?? [];
}

function withDescendants(pids: readonly number[], childrenOf: (pid: number) => number[]): number[] {
  const found = new Set(pids);
  for (const pid of found) for (const child of childrenOf(pid)) found.add(child);
  return [...found];
}

/** The marks of the processes that the last search met. A process keeps its mark, so one that lives on is read only once. */
let knownMarks = new Map<number, string>();

function markOf(pid: number): string {
  const variables = readProcessFile(pid, "environ").split("\0");
  return variables.find((variable) => variable.startsWith(`${MARK_VARIABLE}=`)) ?? (variables.length > 1 ? "none" : "");
}

/**
 * An orphan is adopted by one of its ancestors, so a marked process counts only as a child of ours or of an ancestor of
 * ours. That spares one which some other server started with a copy of the environment.
 */
function findMarked(mark: string): number[] {
  if (!canSeeProcesses()) return [];
  const childrenOf = childFinder();
  const adopters = new Set<number>();
  for (let pid = process.pid; pid > 0 && !adopters.has(pid); pid = parentOf(pid)) adopters.add(pid);
  const candidates = [...adopters].flatMap(childrenOf);
  knownMarks = new Map(candidates.map((pid) => [pid, knownMarks.get(pid) || markOf(pid)]));
  // A number may have passed to another process since, so what is about to be killed is read again.
  const marked = candidates.filter((pid) => knownMarks.get(pid)?.includes(mark) && markOf(pid).includes(mark));
  return withDescendants(marked, childrenOf);
}

/**
 * Whether a process, or any that it started, is at work. Those that have lost their parents count only where `mark` is
 * given, since finding them costs more. Undefined where the system does not tell.
 */
export function isTreeBusy(root: number, mark?: string): boolean | undefined {
  if (!canSeeProcesses()) return undefined;
  // One that has ended and that we have not heard of yet is still at that.
  if (/[RDZ]/.test(readStat(root).state)) return true;
  if (withDescendants([root], childFinder()).some(isRunning)) return true;
  return mark !== undefined && findMarked(mark).some(isRunning);
}

/** A negative `pid` names a group. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}

/** Kills each process whose mark starts with `mark`, and all that those have started. */
export function killMarked(mark: string): void {
  if (process.platform !== "linux") return;
  const killed = new Set<number>();
  // One may start another between the look and the signal.
  for (let count = -1; count < killed.size; ) {
    count = killed.size;
    for (const pid of findMarked(mark)) {
      killed.add(pid);
      sendSignal(pid, "SIGKILL");
    }
  }
}
