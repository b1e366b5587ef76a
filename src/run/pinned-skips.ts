import { IdPatterns } from "../base/id-patterns.ts";
import { getOwn } from "../base/json.ts";
import { misspellingOf } from "../base/near-miss.ts";
import type { Problem } from "../base/problem.ts";
import type { CaseInfo } from "../model/case.ts";
import { isSuiteSkip, type Result } from "../model/result.ts";
import type { Suite } from "../model/suite.ts";

/** The pins under the first of an implementation's names that has any. */
export function pinsFor(skips: Suite["skips"], names: readonly string[]): readonly string[] | undefined {
  return names.map((name) => getOwn(skips, name)).find(Boolean);
}

/** An implementation that the suite does not name may skip freely, so a misspelled name must be reported. */
export function misspelledPins(skips: Suite["skips"], names: readonly string[]): Problem[] {
  const meant = names.map((name) => misspellingOf(name, Object.keys(skips ?? {}))).find(Boolean);
  if (meant === undefined || pinsFor(skips, names)) return [];
  const message = `the suite pins the skips of "${meant}", but has none for this implementation. If they are the same implementation, use the same name. Otherwise, add this one to the suite's \`skips\`.`;
  return [{ kind: "pinned-skips", message }];
}

/** Holds an implementation to exactly the skips that the suite pins for it, so that its coverage cannot erode unseen. */
export class PinnedSkips {
  readonly problems: Problem[] = [];
  readonly #pinned: IdPatterns;

  constructor(patterns: readonly string[], cases: readonly CaseInfo[]) {
    this.#pinned = new IdPatterns(patterns, cases);
    for (const pattern of this.#pinned.unmatched(cases))
      this.#flag(`"${pattern}" is a pinned skip and matches no case. Remove it from the suite's \`skips\`.`);
  }

  covers(id: string): boolean {
    return this.#pinned.covers(id);
  }

  check({ id, status, reason }: Result): void {
    const isPinned = this.covers(id);
    if (status === "skip" && !isSuiteSkip(reason) && !isPinned)
      this.#flag(
        `"${id}" was skipped (${reason.message}), and is not a pinned skip. Implement it, or add it to the suite's \`skips\`.`,
      );
    if (isPinned && (status === "pass" || (status === "fail" && !reason)))
      this.#flag(`"${id}" is a pinned skip, but it ran. Remove it from the suite's \`skips\`.`);
  }

  #flag(message: string): void {
    this.problems.push({ kind: "pinned-skips", message });
  }
}
