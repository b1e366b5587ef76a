import { groupBy } from "../base/collections.ts";
import { canonical } from "../base/json.ts";
import type { Adapter } from "../model/adapter.ts";
import type { CaseInfo } from "../model/case.ts";
import { digestOf } from "../model/digest.ts";
import { notRecorded, type ReplayableAdapter, replayCalls } from "./calls.ts";
import { type RecordedCall, type Recording, readRecording } from "./recording-file.ts";
import type { Secrets } from "./secrets/secrets.ts";

export interface ReplayOptions {
  secrets: Secrets;
  /** Stays the same while the case is unchanged. */
  stampOf(testCase: CaseInfo): string;
}

const CHANGED =
  "the case has changed, and cannot be judged again, since secrets were hidden in its recorded answers or its script ran out of time; record the run again";

export function hashOfInput(written: string): string {
  return digestOf([written]);
}

function keyOfInput({ input, inputHash }: RecordedCall): string {
  return inputHash ?? canonical(input);
}

/** A case gets only the answers that it got then: steps in their order, and independent calls in any. */
export function replayOf(
  { claim, calls, verdicts, problems }: Recording,
  { secrets, stampOf }: ReplayOptions,
): ReplayableAdapter {
  /** What a recording may hold for an input: the input, that without its secrets, or the hash of that. */
  function* keysFor(input: unknown): Generator<string> {
    yield canonical(input);
    const written = canonical(secrets.hideAllButPublic(input));
    yield written;
    yield hashOfInput(written);
  }
  const keyOf = (caseId: string | undefined, operation: string, input: string): string =>
    canonical([caseId, operation]) + input;
  const byCase = groupBy(calls, ({ caseId }) => caseId);
  const byCall = groupBy(calls.toReversed(), (call) => keyOf(call.caseId, call.operation, keyOfInput(call)));
  const kept = new Map(verdicts.map((verdict) => [verdict.result.id, verdict]));
  return {
    claim: async () => claim,
    async call(operation, input, caseId) {
      for (const key of keysFor(input)) {
        const found = byCall.get(keyOf(caseId, operation, key))?.pop();
        if (found) return found.reply;
      }
      return notRecorded();
    },
    exclusive(work) {
      // Separate steps share their process, and each has an id of its own.
      const begun = new Set<string | undefined>();
      const due: RecordedCall[] = [];
      const replay = replayCalls(due, (call, input) => {
        const wanted = keyOfInput(call);
        for (const key of keysFor(input)) if (key === wanted) return true;
        return false;
      });
      return work((operation, input, caseId) => {
        if (!begun.has(caseId)) for (const call of byCase.get(caseId) ?? []) due.push(call);
        begun.add(caseId);
        return replay(operation, input);
      });
    },
    keptResult(testCase, judged) {
      const verdict = kept.get(testCase.id);
      if (!verdict || (verdict.isSpare && judged?.reason?.kind !== "not-run")) return undefined;
      if (verdict.stamp === stampOf(testCase)) return { ...verdict.result };
      const reason = { kind: "not-run", message: CHANGED } as const;
      return verdict.isSpare ? undefined : { id: testCase.id, status: "error", reason };
    },
    close: async () => ({ problems, warnings: [] }),
  };
}

export async function replaying(file: string, options: ReplayOptions): Promise<Adapter> {
  return replayOf(await readRecording(file), options);
}
