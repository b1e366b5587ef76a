import { plural } from "../base/text.ts";
import { PROTOCOLS } from "../formats/protocols/registry.ts";
import type { ErrorReason } from "../model/adapter.ts";
import { resolveClaim } from "../model/claim.ts";
import { plannedSkip } from "../model/planned-skip.ts";
import type { Result } from "../model/result.ts";
import { scopeOf } from "../model/revision-scope.ts";
import type { Suite } from "../model/suite.ts";
import { inOrder } from "../run/in-order.ts";
import { caseRunner } from "../run/plan.ts";
import type { RunningImplementation } from "../run/session.ts";
import { WatchedAdapter } from "../run/watched-adapter.ts";
import { fault, type Observation } from "./observation.ts";

const MOST_CASES = 500;
/** Each may cost a process, or a timeout. */
const MOST_PRODUCT_CASES = 5;
const UNKNOWN_OPERATION = "concordat.probe";

/** Only cases that will run, so that a small sample is not all skips. Where none will, it holds those skips. */
function sampleOf(suite: Suite, { claim }: RunningImplementation, most: number): Suite["cases"] {
  const [claimed, scope] = [resolveClaim(claim, suite), scopeOf(suite)];
  const runnable = suite.cases.filter((testCase) => !plannedSkip(testCase, claimed, scope));
  const cases = runnable.length > 0 ? runnable : suite.cases;
  const stride = Math.ceil(cases.length / most);
  return cases.filter((_, index) => index % stride === 0);
}

function noAnswer({ kind, message }: ErrorReason): Observation {
  return kind === "timeout"
    ? fault("does not flush", "it answered the claim and then nothing. Flush stdout after every reply.")
    : fault("no usable answer", `${kind}: ${message}. Reply to every request with one line that holds "id" and "ok".`);
}

/** Without cases, all that can be asked is an operation that no spec has. */
async function observeAlone({ adapter }: RunningImplementation): Promise<Observation[]> {
  const reply = await adapter.call(UNKNOWN_OPERATION, {});
  if (reply.kind === "error" && reply.reason.kind !== "threw") return [noAnswer(reply.reason)];
  if (reply.kind === "answer" && reply.envelope.ok) {
    const advice = 'Answer {"ok": false, "error": "…"} to what it cannot do.';
    return [fault("never rejects", `it answered ok: true to the unknown operation ${UNKNOWN_OPERATION}. ${advice}`)];
  }
  return [
    { level: "ok", message: "it turns down an unknown operation" },
    { level: "note", message: "name a suite to see whether it both accepts and rejects." },
  ];
}

async function observeCases(started: RunningImplementation, suite: Suite, signal?: AbortSignal): Promise<Observation> {
  const seen = { accepted: 0, rejected: 0 };
  const watched = new WatchedAdapter(started.adapter);
  const results: Result[] = [];
  let missedRejection = false;
  await inOrder(
    sampleOf(suite, started, MOST_CASES),
    caseRunner(suite, { claim: started.claim, adapter: watched }, signal),
    (result, { expect }) => {
      results.push(result);
      for (const { reply } of watched.take(result.id))
        if (reply?.kind === "answer") seen[reply.envelope.ok ? "accepted" : "rejected"]++;
      missedRejection ||=
        result.reason?.kind === "threw"
          ? (expect as { ok?: unknown } | undefined)?.ok === false
          : (result.mismatches?.some(({ path, expected }) => path === "ok" && expected === false) ?? false);
    },
  );
  const error = results.find((result) => result.status === "error");
  const sampled = plural(results.length, "case");
  if (seen.accepted + seen.rejected === 0 && error) return noAnswer(error.reason);
  if (seen.accepted === 0 && (seen.rejected === 0 || results.some(({ status }) => status === "fail")))
    return fault(
      "never accepts",
      `none of ${sampled} got ok: true. Check its claim, and that it knows the suite's operations by name.`,
    );
  if (seen.rejected === 0 && missedRejection)
    return fault(
      "never rejects",
      'no invalid input got ok: false. Catch the implementation\'s own errors and answer {"ok": false, "error": "…"}; a throw is not a rejection.',
    );
  return { level: "ok", message: `in ${sampled} it accepted ${seen.accepted} calls and rejected ${seen.rejected}` };
}

/** A server or a peer has no `ok` to get wrong. It is miswired when no case gets as far as a verdict. */
async function observeProduct(
  started: RunningImplementation,
  suite: Suite,
  signal?: AbortSignal,
): Promise<Observation> {
  const results: Result[] = [];
  await inOrder(
    sampleOf(suite, started, MOST_PRODUCT_CASES),
    caseRunner(suite, started, signal),
    (result) => void results.push(result),
  );
  const judged = results.filter(({ status }) => status === "pass" || status === "fail").length;
  const error = results.find((result) => result.status === "error");
  if (judged > 0)
    return { level: "ok", message: `it answered ${judged} of ${plural(results.length, "case")} in ${suite.protocol}` };
  if (!error) return fault("runs nothing", "every case tried was skipped. Check the config's `claim`.");
  const how = [suite.protocol, suite.protocol && PROTOCOLS[suite.protocol].advice].filter(Boolean).join(" ");
  return fault("no usable answer", `${error.reason.kind}: ${error.reason.message}. Check that it speaks ${how}.`);
}

/** Whether the adapter can both accept and reject, by a sample of the suite's cases. */
export async function observeAnswers(
  started: RunningImplementation,
  suite: Suite,
  signal?: AbortSignal,
): Promise<Observation[]> {
  if (suite.protocol) return [await observeProduct(started, suite, signal)];
  return suite.cases.length > 0 ? [await observeCases(started, suite, signal)] : observeAlone(started);
}
