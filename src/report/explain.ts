import { groupBy } from "../base/collections.ts";
import { getOwn } from "../base/json.ts";
import { compareStrings, plural } from "../base/text.ts";
import { type RunTotals, ranNothing, type Selection } from "../model/report.ts";
import { type Result, type SkipReason, skipCauses } from "../model/result.ts";

// Why a run has problems and skips, and what would fix them. It must run in a browser too.

export interface ExplainedProblem {
  kind: string;
  title: string;
  /** Why it fails the run, and what would fix it. */
  sentence: string;
  messages: string[];
}

const NOTHING_TESTED = "every case was skipped, so nothing was tested. See the reasons for the skips.";

const PROBLEM_WORDS: Record<string, [title: string, sentence: string]> = {
  "invalid-claim": [
    "The claim is invalid",
    "The claim decides which cases run, so the verdicts mean nothing until it follows the suite's rules. Fix it where the implementation or the config gives it.",
  ],
  "declined-claim": [
    "Claimed cases were declined",
    "The implementation answered “unavailable” for something that its claim lists. Implement it, or drop it from the claim.",
  ],
  "stale-known": [
    "Known failures are stale",
    "These entries no longer match a failure, and would hide a later failure. Remove them, or run with --update-known.",
  ],
  "known-differs": [
    "Known failures fail in another way",
    "An entry excuses only the failure that it names. Fix the implementation, or the entry.",
  ],
  "pinned-skips": [
    "The skips are not those that the suite lists",
    "The suite names exactly what this implementation may skip. Fix the claim, or that list.",
  ],
  "nothing-tested": ["Nothing was tested", "A run that skips every case has tested nothing, so it fails."],
};

const OTHER_PROBLEM = ["The run has a problem", "It is not about a single case, but it makes the run fail."] as const;

/** Everything but failures that keeps a run from being green, by kind. */
export function explainProblems(run: RunTotals, selection: Selection): ExplainedProblem[] {
  const empty = ranNothing(run, selection) ? [{ kind: "nothing-tested", message: NOTHING_TESTED }] : [];
  return [...groupBy([...run.problems, ...empty], ({ kind }) => kind)].map(([kind, problems]) => {
    const [title, sentence] = getOwn(PROBLEM_WORDS, kind) ?? OTHER_PROBLEM;
    return { kind, title, sentence, messages: problems.map(({ message }) => message) };
  });
}

/** One reason for which cases were skipped. */
export interface ExplainedSkip {
  kind: SkipReason["kind"];
  /** The profile or the capability, or else the reason's message: one of `skipCauses`. */
  cause: string;
  cases: number;
  sentence: string;
}

interface SkipWords {
  /** Follows "3 skipped". */
  why: string;
  sentence(cases: string, cause: string): string;
}

const SKIP_WORDS: Record<SkipReason["kind"], SkipWords> = {
  capability: {
    why: "for capabilities not claimed",
    sentence: (cases, name) => `The claim does not list the capability ${name}, so the run skips ${cases}.`,
  },
  profile: {
    why: "for profiles not claimed",
    sentence: (cases, name) => `The claim does not list the profile ${name}, so the run skips ${cases}.`,
  },
  unavailable: {
    why: "as unavailable",
    sentence: (cases, message) => `The implementation declined ${cases}: ${message}`,
  },
  revision: {
    why: "as part of another revision",
    sentence: (cases, reason) => `The suite leaves out ${cases}: ${reason}. The implementation can still conform.`,
  },
  "set-aside": {
    why: "as set aside by the suite",
    sentence: (cases, message) => `The suite sets aside ${cases}: ${message}`,
  },
};

/** Skips by kind and cause. A case counts once under each capability that it lacks. */
export class SkipCounts {
  readonly #kinds = new Map<SkipReason["kind"], { cases: number; causes: Map<string, number> }>();

  add(result: Result): void {
    if (result.status !== "skip") return;
    const counts = this.#kinds.get(result.reason.kind) ?? { cases: 0, causes: new Map<string, number>() };
    this.#kinds.set(result.reason.kind, counts);
    counts.cases++;
    for (const cause of skipCauses(result.reason)) counts.causes.set(cause, (counts.causes.get(cause) ?? 0) + 1);
  }

  list(): { kind: SkipReason["kind"]; cases: number; causes: [string, number][] }[] {
    return [...this.#kinds]
      .sort(([a], [b]) => compareStrings(a, b))
      .map(([kind, { cases, causes }]) => ({
        kind,
        cases,
        causes: [...causes].sort(([a], [b]) => compareStrings(a, b)),
      }));
  }

  /** The largest first. */
  explain(): ExplainedSkip[] {
    return this.list()
      .flatMap(({ kind, causes }) =>
        causes.map(([cause, cases]) => {
          return { kind, cause, cases, sentence: SKIP_WORDS[kind].sentence(plural(cases, "case"), cause) };
        }),
      )
      .sort((a, b) => b.cases - a.cases);
  }

  /** `3 skipped for capabilities not claimed: links x2, rename x1` */
  lines(): string[] {
    return this.list().map(
      ({ kind, cases, causes }) =>
        `${cases} skipped ${SKIP_WORDS[kind].why}: ${causes.map(([cause, count]) => `${cause} x${count}`).join(", ")}`,
    );
  }
}
