import { Child, describeExit, type Exit, type IdleWait } from "../../process/child.ts";
import { IS_WINDOWS } from "../../process/command.ts";
import { offTheClock } from "../deadlines.ts";
import { type DocumentError, UnwaitedError } from "../errors.ts";
import type { Block, Frame } from "../frame.ts";
import { endOf } from "./printed.ts";
import { wordsFor } from "./processes.ts";

const GRACE_MS = 500;
/** A daemon that is at work for longer than this has started. */
const STARTING: IdleWait = { mostMs: 2000, quietMs: 20 };
const SETTLING: IdleWait = { mostMs: 250, guessMs: 20 };

/** Resolves once the daemon only waits, with how it ended if it has. All that it printed until then has been read. */
function onceSettled(child: Child, wait: IdleWait): Promise<Exit | undefined> {
  return new Promise((resolve) => child.onceIdle(wait, () => resolve(child.exit)));
}

/** The daemon lives as long as the frame's scope, and fails that scope by ending sooner. */
export async function startDaemon(
  { language, code, position, scope: own }: Block,
  { scope, run }: Frame,
): Promise<void> {
  scope.throwIfHalted();
  const shell = IS_WINDOWS ? [process.env.ComSpec ?? "cmd.exe", "/d", "/s", "/c"] : ["/bin/sh", "-c"];
  const child = new Child(language === "bash" ? wordsFor(language, code) : [...shell, code], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  child.process.stdout?.on("data", (chunk: Buffer) => child.note(chunk));
  let isBlamed = false;
  const endedEarly = (exit: Exit): DocumentError => {
    isBlamed = true;
    const message = `the daemon ended early: ${describeExit(exit).message}`;
    const log = endOf(child.tail);
    return new UnwaitedError(log ? `${message}. Its log ends:\n${log}` : message, position);
  };
  const readLog = async (): Promise<string> => {
    await onceSettled(child, SETTLING);
    return endOf(child.tail);
  };
  run.daemons.push({ position, scope, readLog: async () => (isBlamed ? "" : readLog()) });
  scope.defer(async () => {
    // The last step may have made it crash, and the news of that can be behind.
    const exit = await onceSettled(child, SETTLING);
    await child.stop(GRACE_MS);
    if (exit && !isBlamed && !(exit.kind === "code" && exit.code === 0) && scope.endedInOrder) throw endedEarly(exit);
  });
  void child.ended.then((exit) => scope.isHalted || scope.halt(endedEarly(exit)));
  // Otherwise a quick test would be over before a daemon that cannot start has said so.
  await offTheClock(own, () => onceSettled(child, STARTING));
}
