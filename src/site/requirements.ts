import { groupByEach } from "../base/collections.ts";
import { LEVELS, type Level, parentsOf, type Rule, ruleKey } from "../model/rule.ts";
import type { Suite } from "../model/suite.ts";
import { casesInScope } from "./entry.ts";
import type { ImplementationHistory } from "./histories.ts";

export interface RequirementResult extends Rule {
  level: Level;
  cases: string[];
  /** Those whose current release passes every case. With no case, nobody passes. */
  passedBy: ImplementationHistory[];
}

/** Standards bodies ask for two independent implementations of each feature. */
const PASSES_WANTED = 2;

export function isAtRisk({ level, passedBy }: RequirementResult): boolean {
  return level === "must" && passedBy.length < PASSES_WANTED;
}

/** The suite's file of requirements. Without one, each rule that has a case or uses a keyword of RFC 2119. */
export async function requirementResults(
  suite: Suite,
  histories: readonly ImplementationHistory[],
): Promise<RequirementResult[]> {
  const [{ citedBy, readRules }, { levelOf }] = await Promise.all([
    import("../spec/rules.ts"),
    import("../spec/keywords.ts"),
  ]);
  const cases = casesInScope(suite);
  const spec = await readRules(suite, cases);
  const running = cases.filter(({ skip }) => skip === undefined);
  const citing = groupByEach(running, (one) => citedBy(one).flatMap((key) => [key, ...parentsOf(key)]));
  const undefinedRules = [...new Set(running.flatMap(citedBy))].flatMap((id) => (spec.rules.has(id) ? [] : { id }));
  const rules: readonly Rule[] =
    spec.requirements.length > 0 ? spec.requirements : [...spec.rules.values(), ...undefinedRules];
  return rules.flatMap((rule) => {
    const own = citing.get(ruleKey(rule.id)) ?? [];
    const level =
      rule.level ??
      LEVELS.find((wanted) => own.some(({ level = "must" }) => level === wanted)) ??
      levelOf(rule.text ?? "");
    const passedBy = histories.filter(
      ({ current }) => own.length > 0 && own.every(({ id }) => current.outcomes.get(id) === "pass"),
    );
    return level ? { ...rule, level, cases: own.map(({ id }) => id), passedBy } : [];
  });
}
