import type { Problem } from "../../base/problem.ts";
import type { ErrorReason, RunProblems } from "../../model/adapter.ts";
import type { Transport } from "../transports/transport.ts";

const MOST_OF_A_KIND = 10;
/** How a shell or a container reports a child that died of SIGILL, SIGABRT, SIGBUS, SIGFPE or SIGSEGV. */
const CRASH_CODES = [132, 134, 135, 136, 139];
/** Windows has no signals, and ends a crashed process with a status from here up. */
const WINDOWS_CRASH_CODE = 0xc000_0000;

function note(list: Problem[], kind: string, message: string): void {
  const alike = list.filter((entry) => entry.kind === kind);
  if (alike.length < MOST_OF_A_KIND && !alike.some((entry) => entry.message === message)) list.push({ kind, message });
}

/** Many a sound program raises at the end of its input, and many a wrapper ends by terminating its own group. */
function isMerelyUntidy({ cause }: ErrorReason): boolean {
  if (cause?.kind === "exit") return !CRASH_CODES.includes(cause.code) && cause.code < WINDOWS_CRASH_CODE;
  return cause?.kind === "signal" && cause.signal === "SIGTERM";
}

/** What went wrong with an implementation that no single case is to blame for. */
export class ProblemLog {
  readonly found: RunProblems = { problems: [], warnings: [] };

  problem(kind: string, message: string): void {
    note(this.found.problems, kind, message);
  }

  warning(kind: string, message: string): void {
    note(this.found.warnings, kind, message);
  }

  logLines(): void {
    this.warning(
      "log-lines",
      "the adapter printed lines on stdout that are not replies. They were ignored; log to stderr instead.",
    );
  }

  strayReply(id: string): void {
    this.problem(
      "stray-reply",
      `a reply came with an unknown or repeated id, ${id}. Answer each request once, with its own id.`,
    );
  }

  lateFault(reason: ErrorReason, { endsCleanly }: Transport): void {
    const what = `after the last call, ${reason.message}`;
    if (reason.cause?.kind === "exit" && reason.cause.code === 0) return;
    if (reason.kind !== "crash") this.problem("stray-reply", what);
    else if (isMerelyUntidy(reason) && !endsCleanly)
      this.warning("untidy-end", `${what}. End with code 0 at the end of input.`);
    else
      this.problem(
        "unstable-adapter",
        `${what}. Look for an unhandled error or corrupted memory from an earlier call.`,
      );
  }
}
