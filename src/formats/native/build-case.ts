import { getOwn, isRecord, type JsonObject, type Path } from "../../base/json.ts";
import type { Source, ValueProblem } from "../../base/problem.ts";
import type { Case, Gates } from "../../model/case.ts";
import type { CaseFields } from "../../model/schemas/case-file.ts";
import { CALL_KEYS } from "../../model/schemas/plain-case.ts";
import { CallCase, gatesOf } from "../call-case.ts";
import type { BuildContext } from "./build-context.ts";
import { StepBuilder } from "./build-step.ts";
import { type Heading, isPlainCall, scriptCase, stepsCase, withCall } from "./case-forms.ts";
import { takeOpening } from "./opening.ts";
import { withParamsAsSteps } from "./params.ts";
import { separately } from "./separate-steps.ts";
import type { Step } from "./steps.ts";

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

/** Mostly one case. One with problems is still built where it can be, so that a repeat of its id is found too. */
export function buildCases(
  asWritten: unknown,
  source: Source,
  context: BuildContext,
  lineAt?: (path: Path) => number,
): { cases: readonly Case[]; problems: ValueProblem[] } {
  const { protocol, checker } = context;
  const given = context.params ? withParamsAsSteps(asWritten) : asWritten;
  const builder = new StepBuilder(context);
  const { problems } = builder;
  const checked = checker.checkCase(given, problems);
  if (!checked) return { cases: [], problems };
  const { opening, isChecked, fields, written } = takeOpening(checked, given as JsonObject, builder, context);
  const hasSteps = written.steps != null;
  const hasScript = written.script !== undefined;
  // In a protocol's shorthand, null is a value.
  const callKeys =
    hasSteps || hasScript || isChecked
      ? [...CALL_KEYS.filter((key) => written[key] !== null), ...Object.keys(protocol?.fields ?? {})].filter(
          (key) => written[key] !== undefined,
        )
      : [];
  if (hasSteps)
    for (const key of callKeys)
      problems.push({ path: [key], message: `a case with steps has no "${key}" of its own; put it in a step` });
  if (hasScript)
    for (const key of hasSteps ? ["steps"] : callKeys)
      problems.push({ path: [key], message: `a case with a script has no "${key}"; the script makes its calls` });
  if (fields.separate && !hasSteps)
    problems.push({ path: ["separate"], message: "`separate` is for a case with `steps`. Remove it." });
  const isOnlyOpening = isChecked && !hasSteps && !hasScript && callKeys.length === 0;
  // Where the opening is what the case checks, it may be refused, and then no other step could run.
  const before = opening.length > 0 ? [...opening, ...(isOnlyOpening ? [] : context.before)] : context.before;
  const steps = hasSteps ? builder.steps(fields.steps ?? [], "steps", lineAt) : [];
  if (!hasSteps && !hasScript && !isOnlyOpening) steps.push(builder.call(fields, written, []));
  if (fields.finally) steps.push(...builder.steps(fields.finally, "finally", lineAt));
  if (
    problems.length === 0 &&
    !isChecked &&
    !hasScript &&
    steps.every(({ operation, expect, detail }) => protocol?.checksNothing?.(operation, expect) && !detail?.assertion)
  )
    problems.push({
      path: [],
      message: protocol?.expectKey
        ? `an empty "${protocol.expectKey}" matches every answer, so the case checks nothing. Write {status: 200}, or {status: {$type: number}} where any will do.`
        : "the case only sends, so it checks nothing. Add a step that expects something.",
    });
  const all = before.length > 0 ? [...before, ...steps] : steps;
  const heading = headingOf(fields, source, all, context);
  if (hasScript) return { cases: fields.script ? [scriptCase(heading, fields.script, all, context)] : [], problems };
  if (fields.separate) return { cases: separately(heading, before, steps), problems };
  const step = all[0] as Step;
  if (hasSteps || all.length > 1 || protocol?.converses || !isPlainCall(step))
    return { cases: [stepsCase(heading, all)], problems };
  return { cases: [new CallCase(withCall(heading, step), step.judge)], problems };
}

export function isDraft(written: unknown): boolean {
  return isRecord(written) && written.draft === true;
}
