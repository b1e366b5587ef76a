import { groupByEach } from "../../base/collections.ts";
import { displayPath, isFile } from "../../base/paths.ts";
import type { Source } from "../../base/problem.ts";
import { nearest } from "../../base/suggest.ts";
import { formatCount, plural, shellWord } from "../../base/text.ts";
import type { SpecText } from "../../model/audit-settings.ts";
import type { CaseInfo } from "../../model/case.ts";
import { LEVELS, parentsOf, type Rule, ruleKey } from "../../model/rule.ts";
import type { Suite } from "../../model/suite.ts";
import { quoteFinder } from "../../spec/quotes.ts";
import { uncoveredListOf } from "../../spec/read-spec.ts";
import { citedBy, type Spec } from "../../spec/rules.ts";
import { type CheckResult, type Coverage, type Finding, idsOf } from "../result.ts";
import { casesThat } from "../words.ts";
import { countLine, entryLine, readUncoveredList, type UncoveredList } from "./uncovered-list.ts";

const NO_SPEC = "the suite has no spec text. Name it in the suite file, as spec: { files: [spec.md] }.";
const NO_RULES =
  "no rule was found in the spec's text. Number its headings, set `spec.numbered` for ordered lists, draft requirements with --draft-requirements FILE, or give a `spec.pattern`.";
/** Each guess looks at every rule. */
const MOST_GUESSES = 20;

/** Each is keyed by `ruleKey`. */
interface Citations {
  rules: ReadonlyMap<string, Rule>;
  /** Only rules that have a case. A section has those of its subsections too. */
  covering: ReadonlyMap<string, CaseInfo[]>;
}

function gate(
  kind: string,
  subject: string,
  message: string,
  source?: Source,
  cases: readonly CaseInfo[] = [],
): Finding {
  return { check: "coverage", kind, level: "error", subject, message, cases: idsOf(cases), source };
}

/** A section that is listed as uncovered has text of its own, which the cases of its subsections do not reach. */
function coveredBy(testCase: CaseInfo, rules: Citations["rules"], list: UncoveredList | undefined): string[] {
  const cited = citedBy(testCase).filter((key) => rules.has(key));
  const parents = cited.flatMap(parentsOf).filter((key) => rules.has(key) && !list?.entries.get(key)?.reason);
  return [...cited, ...parents];
}

function unknownRules(rules: Citations["rules"], naming: ReadonlyMap<string, CaseInfo[]>): Finding[] {
  return [...naming]
    .filter(([key]) => !rules.has(key))
    .map(([key, cases], index) => {
      // Every section number is close to some other, so a guess would be noise.
      const guess = key.startsWith("§") || index >= MOST_GUESSES ? undefined : nearest(key, rules.keys());
      const next = guess === undefined ? "Correct the id, or define it in the spec." : `Did you mean ${guess}?`;
      const message = `${casesThat(cases.length, "cites", "cite")} the unknown rule ${key}, which the spec does not define. ${next}`;
      return gate("unknown-rule", key, message, cases[0]?.source, cases);
    });
}

function unexplainedRules(
  { rules, covering }: Citations,
  list: UncoveredList | undefined,
  listFile: string,
): Finding[] {
  return [...rules].flatMap(([key, { id, source }]) => {
    const entry = list?.entries.get(key);
    if (covering.has(key) || entry?.reason) return [];
    const next = entry
      ? `Its entry gives no reason after an em dash; write it as: ${entryLine(id)}`
      : `Add a case that cites it, or list it in ${listFile} as: ${entryLine(id)}`;
    const finding = gate("uncovered-rule", id, `the rule ${id} is uncovered. ${next}`, entry?.source ?? source);
    return [{ ...finding, lineToAdd: entryLine(id) }];
  });
}

function staleEntries({ rules, covering }: Citations, { entries }: UncoveredList): Finding[] {
  return [...entries].flatMap(([key, { id, reason, source }]) => {
    const cases = covering.get(key);
    if (!reason || (rules.has(key) && !cases)) return [];
    const why = cases ? `it now has ${plural(cases.length, "case")}` : "the spec does not define it";
    return [gate("stale-entry", id, `the entry for ${id} is stale: ${why}. Remove the line.`, source, cases)];
  });
}

function staleCounts({ rules, covering }: Citations, { file, counts }: UncoveredList): Finding[] {
  const right = countLine(covering.size, rules.size);
  if (counts.length === 0) return [gate("stale-count", file, `the count line is missing. Add: ${right}`, { file })];
  return counts
    .filter(({ covered, defined }) => covered !== covering.size || defined !== rules.size)
    .map(({ covered, defined, source }) =>
      gate("stale-count", file, `the count "${covered} of ${defined}" is stale. Write: ${right}`, source),
    );
}

function missedMinimum(
  subject: string,
  what: string,
  least: number,
  cases?: readonly CaseInfo[],
  source?: Source,
): Finding {
  const message = `${what}, below the suite's minimum of ${formatCount(least)}. Add cases.`;
  return gate("minimum-missed", subject, message, source, cases);
}

function missedRuleMinimums({ rules, covering }: Citations, minimum: SpecText["minimum"] = {}): Finding[] {
  const { rules: leastRules = 0, casesPerRule = 0 } = minimum;
  const findings = [...rules].flatMap(([key, { id, source }]) => {
    const cases = covering.get(key);
    if (!cases || cases.length >= casesPerRule) return [];
    return [missedMinimum(id, `the rule ${id} has ${plural(cases.length, "case")}`, casesPerRule, cases, source)];
  });
  if (covering.size < leastRules)
    findings.push(missedMinimum("rules", `the cases cover ${plural(covering.size, "rule")}`, leastRules));
  return findings;
}

function summarise({ rules, covering }: Citations, list: UncoveredList | undefined): Coverage {
  const perRule = Array.from(rules, ([key, { id, level }]) => {
    const cases = idsOf(covering.get(key) ?? []);
    return { id, level, cases, reason: cases.length > 0 ? undefined : list?.entries.get(key)?.reason };
  });
  const uncovered = idsOf(perRule.filter(({ cases }) => cases.length === 0));
  const levels = LEVELS.map((level) => {
    const ofLevel = perRule.filter((rule) => rule.level === level);
    return [level, { defined: ofLevel.length, covered: ofLevel.filter(({ cases }) => cases.length > 0).length }];
  });
  const byLevel = perRule.some(({ level }) => level) ? Object.fromEntries(levels) : undefined;
  return { defined: rules.size, covered: covering.size, uncovered, levels: byLevel, rules: perRule };
}

/** Without rules there is no coverage, which breaks every gate that rests on it. */
function withoutRules(
  { spec = {} }: Suite,
  citing: readonly CaseInfo[],
  hasList: boolean,
): CheckResult & { coverage: Coverage } {
  const hasText = Boolean(spec.files?.length);
  const reason = hasText ? NO_RULES : NO_SPEC;
  const isDemanded = spec.minimum?.rules || spec.minimum?.casesPerRule || spec.uncovered !== undefined;
  const demand = isDemanded
    ? "the suite's `spec.minimum` or `spec.uncovered` cannot be checked"
    : hasText && (citing.length > 0 || hasList) && "the rules that the suite names cannot be checked";
  return {
    coverage: { defined: 0, covered: 0, uncovered: [], rules: [], notRun: reason },
    findings: demand ? [gate("not-measured", "spec", `${demand}: ${reason}`, undefined, citing)] : [],
    notRun: [{ check: "coverage", reason }],
  };
}

function checkRules(
  suite: Suite,
  cases: readonly CaseInfo[],
  rules: Citations["rules"],
): CheckResult & { coverage: Coverage } {
  const { spec = {}, rulesNamedBy } = suite;
  const listPath = uncoveredListOf(suite);
  const list = isFile(listPath) ? readUncoveredList(listPath) : undefined;
  if (rules.size === 0)
    return withoutRules(
      suite,
      cases.filter((one) => citedBy(one).length > 0),
      list !== undefined,
    );
  // A case that is set aside tests nothing.
  const running = cases.filter(({ skip }) => skip === undefined);
  const citations = { rules, covering: groupByEach(running, (testCase) => coveredBy(testCase, rules, list)) };
  const naming = groupByEach(cases, (testCase) => [
    ...citedBy(testCase),
    ...(rulesNamedBy?.(testCase).map(ruleKey) ?? []),
  ]);
  const file = displayPath(listPath);
  const findings = [
    ...unknownRules(rules, naming),
    ...unexplainedRules(citations, list, file),
    ...(list ? [...staleEntries(citations, list), ...staleCounts(citations, list)] : []),
    ...missedRuleMinimums(citations, spec.minimum),
  ];
  if (!list && spec.uncovered !== undefined) {
    const message = `the list of uncovered rules is missing. Create it, with the line: ${countLine(citations.covering.size, rules.size)}`;
    findings.push(gate("missing-list", file, message, { file }));
  }
  return { coverage: summarise(citations, list), findings, notRun: [] };
}

function staleQuotes({ files, requirements }: Spec): Finding[] {
  if (requirements.length === 0) return [];
  if (files.length === 0)
    return [gate("not-measured", "quotes", `the quotes of the requirements cannot be checked: ${NO_SPEC}`)];
  const holds = quoteFinder(files);
  return requirements.flatMap(({ id, text, source }) => {
    const message = `the spec no longer holds the quote of ${id}. Correct or remove it, or run --draft-requirements ${shellWord(source.file)}.`;
    return holds(text) ? [] : gate("stale-quote", id, message, source);
  });
}

export function checkCoverage(
  suite: Suite,
  cases: readonly CaseInfo[],
  spec: Spec,
): CheckResult & { coverage: Coverage } {
  const result = checkRules(suite, cases, spec.rules);
  result.findings = [...staleQuotes(spec), ...result.findings];
  const leastCases = suite.spec?.minimum?.cases ?? 0;
  if (cases.length < leastCases)
    result.findings.push(missedMinimum("cases", `there are ${plural(cases.length, "case")}`, leastCases));
  return result;
}
