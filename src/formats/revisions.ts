import { resolve } from "node:path";
import { FileError } from "../base/errors.ts";
import { unknownName } from "../base/suggest.ts";
import type { SpecText } from "../model/audit-settings.ts";
import type { Case } from "../model/case.ts";
import type { WrittenSettings } from "../model/format.ts";
import { LEVELS, type Level, parentsOf, ruleKey } from "../model/rule.ts";
import type { Revision, SuiteKind } from "../model/suite.ts";
import { changedCase } from "./call-case.ts";

type SpecSettings = Pick<WrittenSettings, "spec" | "revisions">;

/** A suite without `revisions` counts as one of a single, nameless revision. */
export function specsOf({ spec, revisions = [{ name: "" }] }: SpecSettings): Pick<Revision, "name" | "spec">[] {
  const merged = (own: SpecText): SpecText => ({ ...spec, ...own, root: own.files ? undefined : spec?.root });
  return revisions.map((revision) => ({ name: revision.name, spec: revision.spec ? merged(revision.spec) : spec }));
}

export function requirementFiles(settings: SpecSettings, root: string): string[] {
  return specsOf(settings).flatMap(({ spec }) =>
    spec?.requirements === undefined ? [] : resolve(root, spec.requirements),
  );
}

async function readLevels(file: string): Promise<Map<string, Level>> {
  const { readRequirements } = await import("../spec/requirements.ts");
  return new Map((await readRequirements(file)).map(({ id, level }) => [ruleKey(id), level]));
}

/** Gives a case what the suite says for it, unless it says so itself. */
function withDefaults(testCase: Case, levels: ReadonlyMap<string, Level>, { fresh }: WrittenSettings): Case {
  const cited = testCase.gates.rules?.map((rule) => levels.get(ruleKey(rule)));
  const level = testCase.level ?? LEVELS.find((one) => cited?.includes(one));
  const isSame = level === testCase.level && (!fresh || testCase.fresh !== undefined);
  return isSame ? testCase : changedCase(testCase, { level, fresh: testCase.fresh ?? fresh });
}

/** A case is only as low as all that it cites, so a name that the spec does not have might have been its MUST. */
async function refuseUnknownRules(
  lowered: readonly Case[],
  cases: readonly Case[],
  settings: SpecSettings,
  root: string,
  required: ReadonlySet<string>,
): Promise<void> {
  const isSection = (key: string): boolean => /^§[\d.]+$/.test(key);
  const mayCiteSections = ![...required].some(isSection);
  const unknownIn = ({ gates }: Case, known: ReadonlySet<string>): string[] =>
    (gates.rules ?? []).filter((rule) => !known.has(ruleKey(rule)) && !(mayCiteSections && isSection(ruleKey(rule))));
  if (lowered.every((testCase) => unknownIn(testCase, required).length === 0)) return;
  const { readRules } = await import("../spec/rules.ts");
  const known = new Set([...required].flatMap((key) => [key, ...parentsOf(key)]));
  for (const { spec } of specsOf(settings))
    for (const key of (await readRules({ spec, root }, cases)).rules.keys()) known.add(key);
  const problems = lowered.flatMap((testCase) =>
    unknownIn(testCase, known).map((rule) => ({
      source: testCase.source,
      message: `case "${testCase.id}": ${unknownName("rule", rule, required)}. Its other rules make it a ${testCase.level?.toUpperCase()}, so its failure would not fail the run. Fix the name, or give the case a \`level\`.`,
    })),
  );
  if (problems.length > 0) throw new FileError(problems);
}

function kindOf({ discover, drive }: WrittenSettings, complete: (testCase: Case) => Case): SuiteKind {
  if (!discover) return drive ? { tag: "driven", open: drive } : { tag: "calls" };
  return {
    tag: "discovered",
    discover: (discovery) => discover({ ...discovery, judge: (testCase) => discovery.judge(complete(testCase)) }),
  };
}

/** One or more, oldest first. Throws `FileError`. */
export async function readRevisions(
  settings: WrittenSettings,
  cases: readonly Case[],
  root: string,
): Promise<Revision[]> {
  const byRequirements = new Map<string | undefined, Pick<Revision, "cases" | "kind">>();
  const revisions: Revision[] = [];
  const required = new Set<string>();
  const lowered = new Map<string, Case>();
  for (const { name, spec } of specsOf(settings)) {
    const [file] = requirementFiles({ spec }, root);
    let contents = byRequirements.get(file);
    if (!contents) {
      const levels = file === undefined ? new Map<string, Level>() : await readLevels(file);
      const complete = (testCase: Case): Case => withDefaults(testCase, levels, settings);
      contents = {
        cases: levels.size > 0 || settings.fresh ? cases.map(complete) : cases,
        kind: kindOf(settings, complete),
      };
      byRequirements.set(file, contents);
      for (const key of levels.keys()) required.add(key);
      for (const [index, testCase] of levels.size > 0 ? contents.cases.entries() : [])
        if (testCase.level !== cases[index]?.level && testCase.level !== "must") lowered.set(testCase.id, testCase);
    }
    revisions.push({ name, spec, ...contents });
  }
  await refuseUnknownRules([...lowered.values()], cases, settings, root, required);
  return revisions;
}
