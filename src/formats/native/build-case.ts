import { checkPattern, checkSendable } from "../../match/check-pattern.ts";
import type { Case, CaseInfo } from "../../model/case.ts";
import { messageOf, type Source } from "../../model/errors.ts";
import { isRecord, own, type Path } from "../../model/json.ts";
import { type CaseFields, caseSchema, type StepFields } from "../../model/schemas/case-file.ts";
import { type Flaw, type Validated, validate } from "../../model/schemas/common.ts";
import type { SuiteSettings } from "../../model/schemas/suite-file.ts";
import { CallCase, gatesOf } from "../call-case.ts";
import { EQUALS, expectationFlaw, judgeFor } from "./judging.ts";
import { runSteps, type Step, stepNamedBy } from "./steps.ts";
import { hasSubstitution, isSubstitution, mapSubstitutions, substitute } from "./substitute.ts";

export interface BuildContext {
  settings: SuiteSettings;
  /** The cases were made by code, and may hold what JSON cannot. */
  fromCode: boolean;
  /** The text for a `$file`. Throws when there is none. */
  readBeside(path: string): string;
}

const CALL_FIELDS = ["operation", "input", "expect", "assertion", "masks", "project"] as const;

/** Reads each `$file` and checks each `$from`. */
function prepare(
  value: unknown,
  at: Path,
  earlier: ReadonlySet<string>,
  context: BuildContext,
  flaws: Flaw[],
): unknown {
  if (!hasSubstitution(value)) return value;
  return mapSubstitutions(value, (found) => {
    if ("$from" in found && stepNamedBy(String(found.$from), earlier) === undefined) {
      flaws.push({
        path: at,
        message: `{$from: "${found.$from}"} names no earlier step. Earlier steps: ${[...earlier].join(", ") || "none"}`,
      });
    }
    if (!("$file" in found)) return { ...found };
    try {
      return { $literal: context.readBeside(String(found.$file)) };
    } catch (error) {
      flaws.push({ path: at, message: `$file: ${messageOf(error)}` });
      return { $literal: "" };
    }
  });
}

function buildStep(
  fields: StepFields,
  at: Path,
  earlier: ReadonlySet<string>,
  context: BuildContext,
  flaws: Flaw[],
): Step {
  const flag = (field: string, message: string): void => void flaws.push({ path: [...at, field], message });
  const step: Step = {
    name: fields.name,
    operation: fields.operation,
    input: {},
    expect: undefined,
    judge: judgeFor(fields, context.settings, flag),
  };
  const whole = expectationFlaw(fields);
  if (whole) flag("expect", whole);
  const unsound = [
    ...(context.fromCode && fields.input !== undefined ? checkSendable(fields.input, [...at, "input"]) : []),
    ...(fields.expect === undefined ? [] : checkPattern(fields.expect, [...at, "expect"], isSubstitution)),
  ];
  flaws.push(...unsound);
  if (unsound.length > 0) return step;
  if (fields.input !== undefined) step.input = prepare(fields.input, [...at, "input"], earlier, context, flaws);
  step.expect = prepare(fields.expect, [...at, "expect"], earlier, context, flaws);
  return step;
}

function judgingDetail(
  { assertion, masks, project }: Partial<StepFields>,
  settings: SuiteSettings,
): CaseInfo["detail"] {
  if ((assertion ?? EQUALS) === EQUALS && !masks && !project) return undefined;
  const defined = masks
    ?.map((name) => own(settings.masks, name))
    .map((mask, index) => (mask ? `${mask.pattern} -> ${mask.replace}` : masks[index]));
  return { assertion: assertion === EQUALS ? undefined : assertion, masks: defined, project };
}

function describe(fields: CaseFields, source: Source, { operations }: SuiteSettings): CaseInfo {
  const gating = operations
    ? (fields.steps ?? [fields]).flatMap(({ operation = "" }) => own(operations, operation) ?? [])
    : [];
  const rules = fields.section === undefined ? fields.rules : [fields.section, ...(fields.rules ?? [])];
  const gates = gatesOf(
    fields.profile,
    gating.length > 0 ? [...(fields.requires ?? []), ...gating] : fields.requires,
    rules,
  );
  return { id: fields.id, source, gates, tags: fields.tags?.length ? fields.tags : undefined, note: fields.note };
}

function buildSteps(
  fields: CaseFields,
  written: readonly StepFields[],
  info: CaseInfo,
  context: BuildContext,
  flaws: Flaw[],
): Case {
  for (const field of CALL_FIELDS)
    if (fields[field] !== undefined)
      flaws.push({ path: [field], message: `a case with steps has no "${field}" of its own; put it in a step` });
  const names = new Set<string>();
  const steps = written.map((step, index) => {
    const built = buildStep(step, ["steps", index], names, context, flaws);
    if (step.name !== undefined && names.has(step.name))
      flaws.push({ path: ["steps", index, "name"], message: `two steps are named "${step.name}"` });
    if (step.name !== undefined) names.add(step.name);
    return built;
  });
  const shown = steps.map(({ judge: _, ...step }, index) => ({
    ...step,
    ...judgingDetail(written[index] ?? {}, context.settings),
  }));
  return { ...info, detail: { steps: shown }, stateful: true, check: (ask) => runSteps(steps, ask) };
}

const NO_STEPS: ReadonlySet<string> = new Set();

function buildCall(fields: CaseFields, info: CaseInfo, context: BuildContext, flaws: Flaw[]): Case {
  if (fields.operation === undefined) flaws.push({ path: [], message: 'the field "operation" is missing' });
  const { operation, input, expect, judge } = buildStep(fields as StepFields, [], NO_STEPS, context, flaws);
  // `prepare` hands back the very same value when it holds no substitution.
  const filledInput = input === fields.input ? input : substitute(input, "data", () => null);
  const filledExpect = expect === fields.expect ? expect : substitute(expect, "pattern", () => null);
  if (filledExpect !== expect) flaws.push(...checkPattern(filledExpect, ["expect"]));
  const { id, source, gates, tags, note } = info;
  return new CallCase(
    {
      id,
      source,
      gates,
      tags,
      note,
      operation,
      input: filledInput,
      expect: filledExpect,
      detail: judgingDetail(fields, context.settings),
    },
    judge,
  );
}

/** A flawed case is still built where it can be, so that its other faults and a repeat of its id are found too. */
export function buildCase(written: unknown, source: Source, context: BuildContext): { testCase?: Case; flaws: Flaw[] } {
  if (!isRecord(written))
    return { flaws: [{ path: [], message: "a case must be an object with `id`, `operation` and `expect`" }] };
  let checked: Validated<CaseFields> = validate(caseSchema, written);
  const flaws = checked.ok ? [] : checked.flaws;
  if (!checked.ok)
    checked = validate(
      caseSchema,
      Object.fromEntries(Object.entries(written).filter(([key]) => Object.hasOwn(caseSchema.shape, key))),
    );
  if (!checked.ok) return { flaws };
  const fields = checked.value;
  const info = describe(fields, source, context.settings);
  const testCase = fields.steps
    ? buildSteps(fields, fields.steps, info, context, flaws)
    : buildCall(fields, info, context, flaws);
  const isEcho = ({ message }: Flaw): boolean =>
    flaws.some((other) => other.message.includes(`did you mean ${/^the field (".*") is missing$/.exec(message)?.[1]}`));
  return { testCase, flaws: flaws.filter((flaw) => !isEcho(flaw)) };
}
