import type { Secrets } from "../adapters/secrets/secrets.ts";
import { appendTo } from "../base/collections.ts";
import { messageOf } from "../base/errors.ts";
import { displayPath, isFile } from "../base/paths.ts";
import type { Problem } from "../base/problem.ts";
import { firstOf } from "../base/text.ts";
import { realDestination } from "../files/destinations.ts";
import { writeFileAtomically } from "../files/output.ts";
import { readExactText } from "../files/read.ts";
import type { RunProblems } from "../model/adapter.ts";
import type { Case } from "../model/case.ts";
import type { Result } from "../model/result.ts";
import type { RunningImplementation } from "./session.ts";
import { WatchedAdapter } from "./watched-adapter.ts";

const MOST_IDS_NAMED = 5;

/** What one answer asks of a baseline file. */
interface WantedText {
  id: string;
  isFailure: boolean;
  /** The file's text, made to fit the answer. */
  rewrite(text: string): string;
}

function idsIn(items: readonly { id: string }[]): string {
  return firstOf([...new Set(items.map(({ id }) => `"${id}"`))], MOST_IDS_NAMED).join(", ");
}

function rewriteBaseline(file: string, wanted: readonly WantedText[], secrets: Secrets): Problem[] {
  const failures = wanted.filter(({ isFailure }) => isFailure);
  if (failures.length === 0) return [];
  const kept = (why: string): Problem[] => [
    { kind: "baseline-kept", message: `${displayPath(file)} was not rewritten: ${why}` },
  ];
  try {
    const present = isFile(file) ? readExactText(file) : "";
    const text = failures.reduce((sofar, { rewrite }) => rewrite(sofar), present);
    if (text === present) return [];
    if (wanted.some(({ rewrite }) => rewrite(text) !== text))
      return kept(`${idsIn(wanted)} want different texts in it. Give each a file of its own.`);
    if (secrets.hide(text) !== text) return kept("the answer holds a secret. Edit the file yourself.");
    writeFileAtomically(file, text);
  } catch (error) {
    return kept(messageOf(error));
  }
  const message = `${displayPath(file)} was rewritten for ${idsIn(failures)}. Review it, and run again.`;
  return [{ kind: "baseline-rewritten", message }];
}

/** Rewrites the baseline files that failing cases name, from one implementation's answers. */
export class BaselineUpdate {
  /** The implementation to run the cases on. */
  readonly watched: RunningImplementation & { adapter: WatchedAdapter };
  readonly #byFile = new Map<string, WantedText[]>();
  readonly #withoutBaseline: Case[] = [];
  readonly #signal: AbortSignal | undefined;

  constructor(started: RunningImplementation, signal?: AbortSignal) {
    this.#signal = signal;
    this.watched = { ...started, adapter: new WatchedAdapter(started.adapter) };
  }

  /** A known failure's answer is known to be wrong, so it becomes no expectation. */
  note({ id, status, reason, known }: Result, testCase: Case): void {
    const calls = this.watched.adapter.take(id);
    const isFailure = status === "fail" && !reason && known === undefined;
    if (!isFailure && status !== "pass") return;
    if (isFailure && !testCase.baselines?.length) this.#withoutBaseline.push(testCase);
    const answered = new Map(calls.map(({ step, reply }, place) => [step ?? place, reply]));
    for (const baseline of testCase.baselines ?? []) {
      const reply = answered.get(baseline.place);
      if (reply?.kind !== "answer") continue;
      const { envelope } = reply;
      const rewrite = (text: string): string => baseline.rewrite(envelope, text) ?? text;
      appendTo(this.#byFile, realDestination(baseline.file), { id, isFailure, rewrite });
    }
  }

  /** Each file that changes is a problem of the run, which is therefore not green. */
  write(): RunProblems {
    if (this.#signal?.aborted) return { problems: [], warnings: [] };
    const message = `--update-expected rewrites no case file, and there is no baseline file for ${idsIn(this.#withoutBaseline)}.`;
    return {
      problems: [...this.#byFile].flatMap(([file, wanted]) => rewriteBaseline(file, wanted, this.watched.secrets)),
      warnings: this.#withoutBaseline.length > 0 ? [{ kind: "no-baseline", message }] : [],
    };
  }
}
