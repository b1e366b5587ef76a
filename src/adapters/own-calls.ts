import { setTimeout as pause } from "node:timers/promises";
import { answer, type Caller, type Reply } from "../model/adapter.ts";
import { RETRY_OPERATION, type RetryInput, RUN_OPERATION, type RunFacts } from "../model/own-calls.ts";

const PAUSE_MS = { first: 10, longest: 250 };
const RUN_NAME_LENGTH = 12;

/** Letters alone, since those fit every kind of name. */
export function newRunName(): string {
  return Array.from({ length: RUN_NAME_LENGTH }, () => String.fromCharCode(97 + Math.floor(Math.random() * 26))).join(
    "",
  );
}

async function retryAfterPause({ attempt }: RetryInput, leftMs: number): Promise<Reply> {
  if (leftMs <= 0) return answer({ ok: false });
  const pauseMs = Math.min(PAUSE_MS.first * 2 ** (attempt - 1), PAUSE_MS.longest, leftMs);
  await pause(pauseMs);
  return answer({ ok: true, result: Math.max(1, leftMs - pauseMs) });
}

/** Answers the calls that are not for the implementation. Without `polls`, a poll gets one attempt. */
export function withOwnCalls(call: Caller, facts: RunFacts, polls = true): Caller {
  return (operation, input, caseId, timeoutMs, step) => {
    if (operation === RUN_OPERATION) return Promise.resolve(answer({ ok: true, result: facts }));
    if (operation === RETRY_OPERATION) return retryAfterPause(input as RetryInput, polls ? (timeoutMs ?? 0) : 0);
    return call(operation, input, caseId, timeoutMs, step);
  };
}
