import { yieldIfDue } from "../../base/deadline.ts";
import { compareStrings, plural } from "../../base/text.ts";
import type { Envelope } from "../../model/adapter.ts";
import type { Case, Sequence } from "../../model/case.ts";
import type { Suite } from "../../model/suite.ts";
import type { RecordedCase } from "../record-calls.ts";
import type { CheckResult, Finding, Mutants, NotRun, Survivor } from "../result.ts";
import { describeShare, inWords } from "../words.ts";
import { freePaths, type IsFree } from "./free-paths.ts";
import { applyMutant, mutantsOf } from "./mutate.ts";
import { allowance, judgeAgain, type Target, targetsOf } from "./rejudge.ts";

class MutantTally {
  readonly #suite: Suite;
  readonly #isFree: IsFree;
  readonly #survivors = new Map<string, Survivor>();
  readonly #counts = { total: 0, caught: 0, damaged: 0, free: 0 };
  /** Passing cases that did not pass again on the very same answers. */
  unsteady = 0;
  /** Answers that have more ways to be damaged than were tried. */
  cutShort = 0;

  constructor(suite: Suite) {
    this.#suite = suite;
    this.#isFree = freePaths(suite.mutants?.free);
  }

  async add(recorded: RecordedCase, testCase: Case): Promise<void> {
    // Such a case would seem to catch every mutant.
    if ((await judgeAgain({ testCase, calls: recorded.calls }, this.#suite)) !== "pass") return void this.unsteady++;
    // Every case has the suite's `before` steps, so their weaknesses are counted once.
    const targets = targetsOf(testCase, recorded, this.#counts.damaged++ === 0);
    const mostFor = allowance(targets);
    for (const [index, target] of targets.entries()) await this.#damage(target, mostFor(index));
  }

  async #damage({ operation, input, envelope, expect, exchanges, replay }: Target, most: number): Promise<void> {
    let left = most;
    for (const damage of mutantsOf(envelope, expect)) {
      if (this.#isFree(operation, damage.label)) {
        this.#counts.free++;
        continue;
      }
      if (left-- === 0) return void this.cutShort++;
      await yieldIfDue();
      const damaged = applyMutant(envelope, damage) as Envelope;
      const isHeldBack = this.#suite.holdsBack?.({ operation, input }, damaged);
      const status = isHeldBack ? "fail" : await judgeAgain(replay, this.#suite, { envelope: damaged, exchanges });
      if (status === undefined) continue;
      this.#counts.total++;
      if (status !== "pass") this.#counts.caught++;
      else this.#survive({ operation, path: damage.label, mutation: damage.mutation }, replay.testCase.id);
    }
  }

  #survive(kind: Omit<Survivor, "cases">, id: string): void {
    const key = `${kind.operation}\0${kind.path}\0${kind.mutation}`;
    const survivor = this.#survivors.get(key) ?? { ...kind, cases: [] };
    if (survivor.cases.at(-1) !== id) survivor.cases.push(id);
    this.#survivors.set(key, survivor);
  }

  result(): Mutants {
    const survivors = [...this.#survivors.values()].sort(
      (a, b) =>
        b.cases.length - a.cases.length || compareStrings(a.operation, b.operation) || compareStrings(a.path, b.path),
    );
    const { total, caught, damaged, free } = this.#counts;
    return { total, caught, survivors, damaged, free };
  }
}

function belowMinimum(mutants: Mutants, minimum = 0): Finding[] {
  const share = mutants.total === 0 ? 0 : mutants.caught / mutants.total;
  if (share >= minimum) return [];
  const least = `${Number((minimum * 100).toPrecision(12))}%`;
  const message = `mutants: ${describeShare(mutants)}, below the suite's minimum of ${least}. Make the cases with survivors stricter, or list a path under \`mutants.free\`.`;
  const cases = [...new Set(mutants.survivors.flatMap((survivor) => survivor.cases))];
  return [{ check: "mutants", kind: "minimum-missed", level: "error", message, cases }];
}

function leftOut(all: readonly RecordedCase[], { unsteady, cutShort }: MutantTally): NotRun[] {
  const others = Object.entries({ fail: "failed", error: "gave an error", skip: "skipped" }).flatMap(
    ([status, words]) => {
      const count = all.filter((recorded) => recorded.status === status).length;
      return count > 0 ? [`${words} ${status === "error" ? "on " : ""}${plural(count, "case")}`] : [];
    },
  );
  const reasons = [
    others.length > 0 && `mutants are made only from passing answers, and the implementation ${inWords(others)}.`,
    unsteady > 0 &&
      `${plural(unsteady, "case")} did not pass twice on the same answers. Make the check depend only on the answers.`,
    cutShort > 0 && `${plural(cutShort, "large answer")} got only the shallowest mutants.`,
  ];
  return reasons.flatMap((reason) => (reason ? [{ check: "mutants", reason, partly: true }] : []));
}

/** A minimum that could not be measured is not met. */
export function withoutMutants({ mutants: settings }: Suite, reason: string): CheckResult & { mutants: Mutants } {
  const mutants = { total: 0, caught: 0, survivors: [], damaged: 0, free: 0, notRun: reason };
  const message = `the suite's \`mutants.minimum\` could not be measured: ${reason}`;
  const unmeasured: Finding = { check: "mutants", kind: "not-measured", level: "error", message, cases: [] };
  return { mutants, findings: settings?.minimum ? [unmeasured] : [], notRun: [{ check: "mutants", reason }] };
}

/** Damages the answers of a finished run. It makes no call. */
export async function checkMutants(
  suite: Suite,
  run: readonly RecordedCase[],
  signal?: AbortSignal,
): Promise<CheckResult & { mutants: Mutants }> {
  const tally = new MutantTally(suite);
  const sequences = new Map<Sequence, Map<string, Case>>();
  for (const recorded of run) {
    if (signal?.aborted) break;
    const { sequence, id } = recorded.testCase;
    if (sequence && !sequences.has(sequence))
      sequences.set(sequence, new Map(sequence.begin().map((step) => [step.id, step])));
    const testCase = (sequence && sequences.get(sequence)?.get(id)) || recorded.testCase;
    if (recorded.status === "pass") await tally.add(recorded, testCase);
    // The later steps of a sequence use this one's answer, which must be the true one again.
    if (sequence) await judgeAgain({ testCase, calls: recorded.calls }, suite);
  }
  if (!run.some(({ status }) => status === "pass"))
    return withoutMutants(suite, "the implementation passed no case. `concordat run` shows why.");
  const mutants = tally.result();
  return { mutants, findings: belowMinimum(mutants, suite.mutants?.minimum), notRun: leftOut(run, tally) };
}
