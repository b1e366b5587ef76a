import { stringify } from "../base/json.ts";
import type { ProgressLine } from "../report/terminal.ts";
import type { AnswerComparison, Errored } from "./compare.ts";
import type { Disagreement, ErrorGroup, InputCounts, InputSource, NotComparedCause, Suspect } from "./result.ts";

const MOST_ORIGINS = 20;

/** Counts one more input toward a finding that stands for several. */
export function countToward(finding: { count: number; origins: string[] }, origin: string): void {
  finding.count++;
  if (finding.origins.length < MOST_ORIGINS && !finding.origins.includes(origin)) finding.origins.push(origin);
}

/** What became of the inputs of one source. Every input is counted exactly once. */
export class SourceResults {
  readonly source: InputSource;
  readonly counts: InputCounts = { compared: 0, disagreed: 0, partly: 0, notCompared: 0, causes: {} };
  readonly disagreements: Disagreement[] = [];
  readonly suspects: Suspect[] = [];
  readonly errors: ErrorGroup[] = [];
  /** The implementations that had a part in some comparison. */
  readonly participants = new Set<string>();
  readonly #size: number;
  readonly #progress: ProgressLine | undefined;

  constructor(source: InputSource, size: number, progress?: ProgressLine) {
    this.source = source;
    this.#size = size;
    this.#progress = progress;
  }

  count(comparison: AnswerComparison, origin: string): void {
    for (const response of comparison.responses)
      if (response.kind === "errored") this.#noteErrorGroup(response, origin);
    if (comparison.kind === "not-compared") return this.countNotCompared(comparison.cause);
    this.counts.compared++;
    const taking =
      comparison.kind === "agreed" ? comparison.answered : [...comparison.groups, ...comparison.errorGroups].flat();
    for (const { name } of taking) this.participants.add(name);
    if (comparison.partly) this.counts.partly++;
    if (comparison.kind === "differing") this.counts.disagreed++;
    this.showProgress();
  }

  countNotCompared(cause: NotComparedCause, inputs = 1): void {
    this.counts.notCompared += inputs;
    this.counts.causes[cause] = (this.counts.causes[cause] ?? 0) + inputs;
    this.showProgress();
  }

  /** Counts the inputs that were never put to anyone. */
  countRestAs(cause: NotComparedCause): void {
    const rest = this.#size - this.counts.compared - this.counts.notCompared;
    if (rest > 0) this.countNotCompared(cause, rest);
  }

  showProgress(doing = ""): void {
    const { compared, notCompared, disagreed } = this.counts;
    this.#progress?.update(
      () => `${this.source} ${compared + notCompared}/${this.#size}, ${disagreed} disagree${doing}`,
    );
  }

  #noteErrorGroup({ name, reason, call }: Errored, origin: string): void {
    let errorGroup = this.errors.find((seen) => seen.implementation === name && seen.reason.kind === reason.kind);
    if (!errorGroup) {
      errorGroup = { implementation: name, source: this.source, count: 0, origins: [], call, reason };
      this.errors.push(errorGroup);
    } else if (call && stringify(call).length < stringify(errorGroup.call).length)
      Object.assign(errorGroup, { call, reason });
    countToward(errorGroup, origin);
  }
}
