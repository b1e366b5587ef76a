import { getOwn, isRecord, type JsonObject, type Path } from "../../base/json.ts";
import type { Source, ValueProblem } from "../../base/problem.ts";
import type { Ask, Case, Gates, Judgement, Sequence, StepInfo } from "../../model/case.ts";
import { CALL_KEYS, type CaseFields } from "../../model/schemas/case-file.ts";
import { checkFields, compiledOnceBusy } from "../../model/schemas/common.ts";
import { CallCase, gatesOf } from "../call-case.ts";
import type { BuildContext } from "./build-context.ts";
import { StepBuilder } from "./build-step.ts";
import { takeOpening } from "./opening.ts";
import { type Answers, runStep, runSteps, type Step } from "./steps.ts";
import { dollarObjectsIn, isSubstitution, substitute } from "./substitute.ts";

/** A case, but for its calls. */
type Heading = Omit<Case, "check">;

function gatesFor(
  { profile, requires, rules, section }: CaseFields,
  steps: readonly Step[],
  context: BuildContext,
): Gates {
  const { operations } = context;
  const capabilities = operations
    ? [...(requires ?? []), ...steps.flatMap(({ operation }) => getOwn(operations, operation) ?? [])]
    : requires;
  return gatesOf(profile, capabilities, section ? [section, ...(rules ?? [])] : rules);
}

function headingOf(fields: CaseFields, source: Source, steps: readonly Step[], context: BuildContext): Heading {
  const timeoutMs = fields.timeout ?? undefined;
  const fresh = fields.fresh ?? undefined;
  return {
    id: context.distinctId?.(fields.id) ?? fields.id,
    source: fields.line ? { ...source, line: fields.line } : source,
    gates: gatesFor(fields, steps, context),
    tags: fields.tags?.length ? fields.tags : undefined,
    note: fields.note ?? undefined,
    skip: fields.skip || undefined,
    level: fields.level ?? undefined,
    since: fields.since ?? undefined,
    until: fields.until ?? undefined,
    formerly: fields.formerly?.length ? fields.formerly : undefined,
    timeoutMs,
    fresh,
    detail: timeoutMs === undefined && fresh === undefined ? undefined : { timeoutMs, fresh },
  };
}

function baselinesOf(steps: readonly Step[]): Case["baselines"] {
  if (!steps.some(({ baselines }) => baselines)) return undefined;
  return steps.flatMap(({ baselines = [] }, place) => baselines.map((baseline) => ({ ...baseline, place })));
}

/** For a step that uses no earlier answer. */
function withCall(heading: Heading, step: Step): Heading & { operation: string } {
  const { operation, input, expect, isTemplate, detail } = step;
  return Object.assign(heading, {
    operation,
    input: isTemplate ? substitute(input, "data") : input,
    expect: isTemplate ? substitute(expect, "pattern") : expect,
    detail: heading.detail ? { ...heading.detail, ...detail } : detail,
    baselines: step.baselines && baselinesOf([step]),
  });
}

function withSteps(heading: Heading, steps: readonly Step[]): Heading {
  const shown = steps.map(
    ({ name, phase, operation, input, expect, detail }): StepInfo => ({
      name,
      phase,
      operation,
      input,
      expect,
      ...detail,
    }),
  );
  const hasLines = steps.some(({ line }) => line !== undefined);
  return {
    ...heading,
    steps: shown,
    stepLines: hasLines ? steps.map(({ line }) => line ?? heading.source.line ?? 1) : undefined,
    baselines: baselinesOf(steps),
    stateful: true,
  };
}

function usesAnswers({ input, expect }: Step): boolean {
  return dollarObjectsIn([input, expect])?.some((object) => isSubstitution(object) && "$from" in object) ?? false;
}

/** What a `before` step that did not pass makes of the separate steps that rely on it. */
function withoutOpening({ mismatches, error }: Judgement): Judgement {
  return { mismatches, error, declined: "a step under the suite's `before` was declined" };
}

/** A case for each step. The suite's `before` steps belong to the first, and none passes unless they do. */
function separately(whole: Heading, before: readonly Step[], steps: readonly Step[]): readonly Case[] {
  const parts = steps.map((step, index) => {
    const label = step.name ?? index + 1;
    const own = index === 0 ? [...before, step] : [step];
    const heading: Heading = {
      ...whole,
      id: `${whole.id}/${label}`,
      source: { ...whole.source, line: step.line ?? whole.source.line },
      formerly: whole.formerly?.map((id) => `${id}/${label}`),
      // The digest must change when the steps change their order.
      detail: { ...whole.detail, place: index + 1 },
      stateful: true,
    };
    return { own, info: own.length > 1 || usesAnswers(step) ? withSteps(heading, own) : withCall(heading, step) };
  });
  const sequence: Sequence = {
    id: whole.id,
    begin() {
      const earlier: Answers = new Map();
      let unopened: Judgement | undefined;
      const open = async (own: readonly Step[], ask: Ask): Promise<Judgement> => {
        const judgement = await runSteps(own, earlier, ask);
        unopened = (judgement.step ?? Infinity) <= before.length ? withoutOpening(judgement) : undefined;
        return judgement;
      };
      const goOn = async (step: Step, ask: Ask): Promise<Judgement> => {
        if (!unopened) return runStep(step, earlier, ask);
        if (step.phase === "finally") await runStep(step, earlier, ask);
        return unopened;
      };
      return parts.map(({ own, info }) => ({
        ...info,
        sequence,
        check: (ask) => (own.length > 1 ? open(own, ask) : goOn(own[0] as Step, ask)),
      }));
    },
  };
  return sequence.begin();
}

/** Mostly one case. One with problems is still built where it can be, so that a repeat of its id is found too. */
export function buildCases(
  given: unknown,
  source: Source,
  context: BuildContext,
  lineAt?: (path: Path) => number,
): { cases: readonly Case[]; problems: ValueProblem[] } {
  const { protocol, caseSchema } = context;
  const builder = new StepBuilder(context);
  const { problems } = builder;
  const checked = checkFields(compiledOnceBusy(caseSchema), given, [], problems);
  if (!checked) return { cases: [], problems };
  const { opening, isChecked, fields, written } = takeOpening(checked, given as JsonObject, builder, context);
  const hasSteps = written.steps != null;
  // In a protocol's shorthand, null is a value.
  const callKeys =
    hasSteps || isChecked
      ? [...CALL_KEYS.filter((key) => written[key] !== null), ...Object.keys(protocol?.fields ?? {})].filter(
          (key) => written[key] !== undefined,
        )
      : [];
  if (hasSteps)
    for (const key of callKeys)
      problems.push({ path: [key], message: `a case with steps has no "${key}" of its own; put it in a step` });
  if (fields.separate && !hasSteps)
    problems.push({ path: ["separate"], message: "`separate` is for a case with `steps`. Remove it." });
  const isOnlyOpening = isChecked && !hasSteps && callKeys.length === 0;
  // Where the opening is what the case checks, it may be refused, and then no other step could run.
  const before = opening.length > 0 ? [...opening, ...(isOnlyOpening ? [] : context.before)] : context.before;
  const steps = hasSteps ? builder.steps(fields.steps ?? [], "steps", lineAt) : [];
  if (!hasSteps && !isOnlyOpening) steps.push(builder.call(fields, written, []));
  if (fields.finally) steps.push(...builder.steps(fields.finally, "finally", lineAt));
  if (problems.length === 0 && !isChecked && steps.every(({ operation }) => protocol?.checksNothing?.(operation)))
    problems.push({
      path: [],
      message: "the case only sends, so it checks nothing. Add a step that expects something.",
    });
  const all = before.length > 0 ? [...before, ...steps] : steps;
  const heading = headingOf(fields, source, all, context);
  if (fields.separate) return { cases: separately(heading, before, steps), problems };
  if (hasSteps || all.length > 1 || protocol?.converses)
    return { cases: [{ ...withSteps(heading, all), check: (ask) => runSteps(all, new Map(), ask) }], problems };
  const step = all[0] as Step;
  return { cases: [new CallCase(withCall(heading, step), step.judge)], problems };
}

export function isDraft(written: unknown): boolean {
  return isRecord(written) && written.draft === true;
}
