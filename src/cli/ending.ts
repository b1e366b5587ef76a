import { setImmediate as nextTurn } from "node:timers/promises";
import { isUsageError, messageOf, systemCause } from "../base/errors.ts";
import { printable } from "../base/text.ts";
import type { Streams } from "../model/reporter.ts";
import { keepHeapTight, postponeOptimising } from "../process/engine-tuning.ts";
import { stopOrphanKiller } from "../process/orphan-killer.ts";
import { extendWindUp, INTERRUPTED, interruptSignal, isInterrupted, listenForInterrupts } from "../process/signals.ts";
import { onUncaught } from "../process/uncaught.ts";
import { complain, type Io } from "./command.ts";
import { takeOverConsole } from "./console.ts";

/** A reader such as `head` may close the pipe. The run goes on, so that the exit code and the files are true. */
const READER_LEFT = ["EPIPE", "ECONNRESET", "EOF"];

function describeUncaught(error: unknown): string {
  if (isUsageError(error)) return error.message;
  const place = /^\s+at (.*)/m.exec(String((error as Error | undefined)?.stack))?.[1];
  return printable(`uncaught error${place ? ` in ${place}` : ""}: ${messageOf(error)}`);
}

async function flushOutput(streams: Streams): Promise<void> {
  await nextTurn();
  // This lets out what the suite's code has printed.
  streams.stderr.write("");
  for (const name of ["stdout", "stderr"] as const)
    if (process[name].writableLength > 0) await new Promise<void>((resolve) => streams[name].write("", resolve));
  await nextTurn();
}

/**
 * Runs a command as all that this process does, and exits with its code even if a suite has left a timer or a socket open.
 * No other way of ending may look like success, not even a suite's `process.exit(0)`.
 */
export async function runAsProcess(command: (io: Io) => Promise<number>): Promise<never> {
  const streams = takeOverConsole();
  keepHeapTight();
  let exitCode: number | undefined;
  let writeFailure: unknown;
  const settleExitCode = (): void => {
    if (exitCode === undefined && !isInterrupted())
      complain(
        streams,
        "the process ended before the command did. Look for a process.exit or a promise that never settles in the suite's code.",
      );
    exitCode ??= 2;
    process.exitCode = isInterrupted() ? INTERRUPTED : exitCode;
    // A listener of the suite's may exit again, with a code of its own.
    process.exit = process.exit.bind(process, process.exitCode);
  };
  const exit = (code: number): never => {
    exitCode = code;
    // Once more, so that it comes after any listener of the suite's.
    return process.on("exit", settleExitCode).exit();
  };
  process.on("exit", settleExitCode);
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (!READER_LEFT.includes(error.code ?? "")) writeFailure ??= error;
  });
  onUncaught((error) => {
    complain(process, describeUncaught(error));
    exit(2);
  });
  listenForInterrupts();

  const code = await command({
    ...streams,
    interruptSignal,
    followRun: () => [postponeOptimising(), { result: extendWindUp }],
  });
  await flushOutput(streams);
  await stopOrphanKiller();
  if (writeFailure === undefined) return exit(code);
  complain(streams, `Cannot write to standard output: ${systemCause(writeFailure)}. Send it elsewhere.`);
  return exit(2);
}
