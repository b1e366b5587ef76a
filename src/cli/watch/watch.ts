import { builtFile, displayPath } from "../../base/paths.ts";
import { clip, printable } from "../../base/text.ts";
import type { Streams } from "../../model/reporter.ts";
import { Child, describeExit, type Exit } from "../../process/child.ts";
import { environmentWith } from "../../process/command.ts";
import { INTERRUPTED } from "../../process/signals.ts";
import { printToStderr } from "../../report/terminal.ts";
import type { RunRequest } from "../../run/run-options.ts";
import { complain } from "../command.ts";
import { type WatchTargets, watchTargets } from "./targets.ts";
import { Watcher } from "./watcher.ts";

// Node never forgets a module that it has loaded, so each run of `--watch` is this same command in a new process.

const WATCHED = "CONCORDAT_WATCHED";
/** Long enough for a run to end its busy code by itself, and shorter than our own time to wind up. */
const STOP_MS = 4500;

/** Whether this process is one run of a `--watch`. Asked once, so that no implementation inherits the answer. */
export function isWatched(): boolean {
  const found = process.env[WATCHED] !== undefined && process.send !== undefined;
  delete process.env[WATCHED];
  return found;
}

function tellWatcher(targets: WatchTargets): Promise<void> {
  return new Promise((sent) => process.send?.(targets, () => sent()));
}

/** Tells the watching process what this run reads: at once what the options name, and later what the suite was loaded from. */
export function targetAnnouncer(suite: string, options: RunRequest): RunRequest["onInputs"] {
  const targets = watchTargets(suite, options);
  return (files) => tellWatcher({ ...targets, files: [...targets.files, ...files] });
}

async function runOnce(args: readonly string[], signal: AbortSignal): Promise<{ exit: Exit; told?: WatchTargets }> {
  const child = new Child([process.execPath, ...process.execArgv, builtFile("cli.js"), ...args], {
    env: environmentWith({ [WATCHED]: "1" }),
    stdio: ["ignore", "inherit", "inherit", "ipc"],
  });
  let told: WatchTargets | undefined;
  child.process.on("message", (targets: WatchTargets) => (told = targets));
  const stop = (): void => void child.stop(STOP_MS);
  signal.addEventListener("abort", stop);
  const exit = await child.ended;
  signal.removeEventListener("abort", stop);
  await child.kill();
  return { exit, told };
}

/** Runs again at each change until it is interrupted. Gives up only when the first run's options are unusable. */
export async function watch(args: readonly string[], io: Streams, signal: AbortSignal): Promise<number> {
  const watcher = new Watcher();
  let targets: WatchTargets | undefined;
  while (!signal.aborted) {
    const startedAt = Date.now();
    const { exit, told = targets } = await runOnce(args, signal);
    if (signal.aborted) break;
    if (exit.kind !== "code") complain(io, `the run did not finish: ${describeExit(exit).message}`);
    if (!told) return (exit.kind === "code" && exit.code) || 2;
    // A suite that did not load has not told its files, and the one that broke it may be among the earlier ones.
    targets = { ...told, files: [...new Set([...told.files, ...(targets?.files ?? [])])] };
    printToStderr(io, "\nWatching for changes. Ctrl-C stops.\n");
    const changed = await watcher.changesSince(startedAt, targets, signal);
    if (changed.length > 0)
      printToStderr(io, `Changed: ${printable(clip(changed.map(displayPath).join(", "), 200))}\n\n`);
  }
  return INTERRUPTED;
}
