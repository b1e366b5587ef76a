import { CLAIM_OPERATION, type ErrorReason } from "../model/adapter.ts";
import { UsageError } from "../model/errors.ts";

const EVIDENCE_LINES = 12;

/** An adapter did not answer its first request. */
export class StartError extends UsageError {
  readonly reason: ErrorReason;
  /** What happened, without the advice. */
  readonly what: string;

  constructor(label: string, reason: ErrorReason) {
    const advice =
      reason.kind === "timeout"
        ? "Flush stdout after each reply, or raise --timeout if it is slow to start."
        : "Check it with `concordat probe`.";
    const evidence = reason.stderr?.split("\n").slice(-EVIDENCE_LINES) ?? [];
    const what = [`asked for ${CLAIM_OPERATION}, ${reason.message}.`, ...evidence].join("\n  │ ");
    super(`${label} did not start: ${what}\n${advice}`);
    this.what = what;
    this.reason = reason;
  }
}
