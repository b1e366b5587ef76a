import { listOf } from "../base/collections.ts";
import { isRecord, type Path } from "../base/json.ts";
import { withoutCaseOrDashes } from "../base/near-miss.ts";
import { type FileProblem, formatSource, type ValueProblem } from "../base/problem.ts";
import { unknownName } from "../base/suggest.ts";
import { checkPattern } from "../match/check-pattern.ts";
import type { Case, CaseInfo } from "../model/case.ts";
import type { ClaimRules } from "../model/claim.ts";
import type { WrittenSettings } from "../model/format.ts";
import { LEVELS } from "../model/rule.ts";

const MOST_PROBLEMS = 1000;
/** YAML 1.2 reads these as text, and any text is a reason. */
const MEANS_NO = /^(no?|off|false|none|null|0)$/i;

export const NO_EXPECTATION =
  "this `expect` matches every answer, so the case checks nothing. Write {ok: true} or {ok: false}, or {ok: {$type: boolean}} where either will do.";

/** Whether a pattern is `{}`, or says the same with directives. */
export function takesAnyObject(pattern: unknown): boolean {
  if (!isRecord(pattern)) return false;
  for (const key in pattern) {
    const argument = pattern[key];
    const isOpen =
      key === "$type"
        ? listOf(argument).includes("object")
        : key === "$oneOf"
          ? listOf(argument).some(takesAnyObject)
          : key === "$contains" && isRecord(argument) && Object.keys(argument).length === 0;
    if (!isOpen) return false;
  }
  return true;
}

function matchesAll({ expect, assertion }: { expect?: unknown; assertion?: unknown }): boolean {
  return assertion === undefined && takesAnyObject(expect);
}

/** A step may take any answer, as long as another of the case's own steps expects something. */
export function checksNothing(testCase: CaseInfo): boolean {
  const { operation, expect, detail } = testCase;
  if (operation !== undefined) return matchesAll({ expect, assertion: detail?.assertion });
  const steps = (testCase.steps ?? []).filter(({ phase, expect, assertion }) =>
    phase === "finally" ? (expect ?? assertion) : !phase,
  );
  return steps.length > 0 && steps.every(matchesAll);
}

/**
 * Gives the messages for those of some names that are not declared. Where none are declared, any name will do but a second spelling
 * of an earlier one, since a claim of either would skip the cases of the other.
 */
function nameChecker(
  what: string,
  key: string,
  declared: readonly string[] | undefined,
): (names?: readonly string[]) => string[] {
  const known = new Set(declared);
  const firstSpellings = new Map<string, string>();
  const checkSpelling = (name: string): string[] => {
    if (name.includes(", "))
      return [`"${name}" is read as one ${what}. Write [${name}], or list it under \`${key}\` in the suite file.`];
    const first = firstSpellings.get(withoutCaseOrDashes(name)) ?? name;
    firstSpellings.set(withoutCaseOrDashes(name), first);
    return first === name
      ? []
      : [
          `the ${what} "${name}" is spelled "${first}" elsewhere. Use one spelling, or list both under \`${key}\` in the suite file.`,
        ];
  };
  return (names = []) =>
    declared
      ? names.filter((name) => !known.has(name)).map((name) => unknownName(what, name, known))
      : names.flatMap(checkSpelling);
}

function checkersOf({
  profiles,
  capabilities,
}: ClaimRules): Record<"profile" | "capability", ReturnType<typeof nameChecker>> {
  return {
    profile: nameChecker("profile", "profiles", profiles && Object.keys(profiles)),
    capability: nameChecker("capability", "capabilities", capabilities),
  };
}

function rangeProblems({ since, until }: Case, revisions: readonly string[]): string[] {
  const unknown = Object.entries({ since, until }).flatMap(([key, name]) => {
    if (name === undefined || revisions.includes(name)) return [];
    return `${key}: ${unknownName("revision", name, revisions)}. The suite file lists them under \`revisions\`.`;
  });
  const isEmpty = since !== undefined && until !== undefined && revisions.indexOf(since) > revisions.indexOf(until);
  if (unknown.length > 0 || !isEmpty) return unknown;
  return [`applies in no revision, since ${since} comes after ${until}. \`revisions\` lists the oldest first.`];
}

/** An earlier id must lead to one case, or its known entry would excuse another. */
function renameProblems(testCase: Case, withId: (id: string) => Case | undefined, heirs: Map<string, Case>): string[] {
  return (testCase.formerly ?? []).flatMap((id) => {
    const rival = withId(id) ?? heirs.get(id);
    if (rival)
      return `formerly: "${id}" already stands for the case at ${formatSource(rival.source)}. Keep it in one place.`;
    heirs.set(id, testCase);
    return [];
  });
}

/** Problems that any format's cases can have. */
export function checkCases(
  cases: readonly Case[],
  rules: ClaimRules & Pick<WrittenSettings, "revisions">,
): FileProblem[] {
  const problems: FileProblem[] = [];
  const check = checkersOf(rules);
  const ids = new Set<string>();
  // Only a repeated or an earlier id needs the map, which takes half as much memory again.
  let byId: Map<string, Case> | undefined;
  const firstWithId = (id: string): Case | undefined =>
    (byId ??= new Map(cases.toReversed().map((testCase) => [testCase.id, testCase]))).get(id);
  let validGates: Case["gates"] | undefined;
  for (const testCase of cases) {
    if (problems.length > MOST_PROBLEMS) break;
    const { id, gates, level, skip } = testCase;
    const first = ids.size === ids.add(id).size && firstWithId(id);
    if (first)
      problems.push({
        source: testCase.source,
        message: `duplicate id "${id}", first used at ${formatSource(first.source)}. Rename one.`,
      });
    if (level !== undefined && !LEVELS.includes(level))
      problems.push({ source: testCase.source, message: unknownName("level", String(level), LEVELS) });
    if (skip !== undefined && MEANS_NO.test(skip))
      problems.push({
        source: testCase.source,
        message: `case "${id}": skip takes a reason, so "${skip}" would skip the case. To run the case, remove the key or write false.`,
      });
    if (gates === validGates) continue;
    const messages = [...check.profile(gates.profile), ...check.capability(gates.capabilities)];
    for (const message of messages) problems.push({ source: testCase.source, message });
    if (messages.length === 0) validGates = gates;
  }
  const revisions = rules.revisions?.map(({ name }) => name) ?? [];
  const heirs = new Map<string, Case>();
  for (const testCase of cases) {
    if (problems.length > MOST_PROBLEMS) break;
    if (testCase.since === undefined && testCase.until === undefined && !testCase.formerly) continue;
    for (const message of [...rangeProblems(testCase, revisions), ...renameProblems(testCase, firstWithId, heirs)])
      problems.push({ source: testCase.source, message: `case "${testCase.id}": ${message}` });
  }
  return problems;
}

/** Whether two names differ only in their numbers, and the first has the higher. Years of two digits begin again, as in C99 and C11. */
function isNewer(first: string, second: string): boolean {
  const [a, b] = [first, second].map((name) => name.replace(/[\d.]/g, ""));
  const areYears = /^\D*[6-9]\d$/.test(first) && /^\D*[0-5]\d$/.test(second);
  return a === b && !areYears && first.localeCompare(second, "en", { numeric: true }) > 0;
}

/** Problems among the keys of a suite file. */
export function checkSettings(settings: WrittenSettings): ValueProblem[] {
  const { profiles = {}, operations = {}, claim, version, revisions = [], command, protocol } = settings;
  const problems = claim === undefined ? [] : checkPattern(claim, ["claim"]);
  const check = checkersOf(settings);
  const flag = (path: Path, messages: readonly string[]): void => {
    for (const message of messages) problems.push({ path, message: `${path.join(".")}: ${message}` });
  };
  for (const [name, { implies, needs }] of Object.entries(profiles))
    flag(
      ["profiles", name],
      [...check.profile(implies), ...check.profile(needs?.profiles), ...check.capability(needs?.capabilities)],
    );
  for (const [name, gates] of Object.entries(operations)) flag(["operations", name], check.capability(gates));
  const names = revisions.map(({ name }) => name);
  for (const [index, name] of names.entries())
    if (names.indexOf(name) < index) flag(["revisions", index], [`"${name}" is listed twice. Keep one.`]);
  const early = names.findIndex((name, index) => index > 0 && isNewer(names[index - 1] as string, name));
  if (early > 0)
    flag(
      ["revisions", early],
      [
        `"${names[early]}" comes after "${names[early - 1]}". List the oldest first, since the last is the one that runs by default. If this is their order, give them names that show it.`,
      ],
    );
  if (version !== undefined && names.length > 0 && !names.includes(version))
    flag(
      ["version"],
      [`"${version}" is none of the \`revisions\`, which name the versions. Add it there, or remove it.`],
    );
  if (command && protocol) flag(["command"], ["cannot be used with `protocol`. Keep one of them."]);
  return problems;
}
