import { formatPath, isRecord, type JsonObject, mapScalars, type Path } from "../../base/json.ts";
import { findNonJson } from "../../base/json-value.ts";
import type { ValueProblem } from "../../base/problem.ts";
import { unknownName } from "../../base/suggest.ts";
import { checkPattern } from "../../match/check-pattern.ts";
import { CLAIM_OPERATION } from "../../model/adapter.ts";
import { hasTagKey, isTag, tagScalar, toTagged } from "../../model/extended-values.ts";
import type { CallFields } from "../../model/schemas/case-file.ts";
import { missingField } from "../../model/schemas/missing-field.ts";
import { SHORTHAND_KEYS } from "../../model/suite-definition.ts";
import { withRequestDefaults } from "../protocols/request-defaults.ts";
import type { BuildContext } from "./build-context.ts";
import { expectationProblem, needsExpect } from "./judging.ts";
import { skipPattern, withWaiting } from "./step-conditions.ts";
import type { Step } from "./steps.ts";
import { dollarObjectsIn, isSubstitution, substitute } from "./substitute.ts";
import { Templates } from "./templates.ts";

const ORDINARY_KEYS = ["operation", "input", "expect"] as const;

/** Builds the calls of one case, in order. One with problems is still built where it can be, so that its others are found too. */
export class StepBuilder {
  readonly problems: ValueProblem[] = [];
  readonly #context: BuildContext;
  readonly #templates: Templates;

  constructor(context: BuildContext) {
    this.#context = context;
    this.#templates = new Templates(context, this.problems);
    for (const { name } of context.before) if (name !== undefined) (this.#templates.stepNames ??= new Set()).add(name);
  }

  /** The steps that are listed under `key`. */
  steps(list: readonly unknown[], key: "before" | "steps" | "finally", lineAt?: (path: Path) => number): Step[] {
    const names = (this.#templates.stepNames ??= new Set());
    return list.flatMap((written, index) => {
      const at = [key, index];
      const fields = this.#context.checker.checkStep(written, at, this.problems);
      if (!fields) return [];
      const name = fields.name ?? undefined;
      const step = this.call(fields, written as JsonObject, at, key === "steps" ? undefined : key);
      if (name !== undefined && names.has(name)) this.#flag([...at, "name"], `two steps are named "${name}"`);
      if (name !== undefined) names.add(name);
      return Object.assign(step, { name, line: fields.line ?? lineAt?.(at) });
    });
  }

  /** `given` is what the schema made of `written`. */
  call(given: CallFields, written: JsonObject, at: Path, phase?: Step["phase"]): Step {
    const { judging, fromCode, wasChecked, protocol } = this.#context;
    const fields = this.#expanded(given, written, at);
    const judge = judging.judgeFor(given, (field, message) => this.#flag([...at, field], message));
    const operation = fields?.operation ?? "";
    const step: Step = { phase, operation, input: null, expect: undefined, detail: judging.detailOf(given), judge };
    if (!fields) return step;
    if (protocol?.valueIn) step.valueIn = protocol.valueIn;
    if (fields.within != null) Object.assign(step, { within: fields.within, waits: fields.waits });
    if (!wasChecked) this.#checkCall(fields, written, at, phase);
    const input = this.#tagged(fields.input === undefined ? {} : fields.input, at, "input");
    // A value that JSON cannot hold may have no end, so it is walked no further.
    const unsendable = fromCode ? findNonJson(input, "plain", [...at, "input"]) : undefined;
    if (unsendable) this.problems.push(unsendable);
    else step.input = this.#templates.prepare(input, at, "input", step);
    const plainInput = step.input === input ? input : undefined;
    if (fields.skipIf != null) {
      step.skipIf = this.#pattern(fields.skipIf, at, "skipIf", step, plainInput);
      step.matches = judging.judgeFor({ masks: given.masks, project: given.project }, () => {});
    }
    if (fields.expect === undefined) return step;
    step.expect = this.#pattern(fields.expect, at, "expect", step, plainInput);
    if (step.isTemplate && this.problems.length === 0) this.#checkFilled(step, at);
    return step;
  }

  /** Reads each `$file` in the suite's `request`. Until the `before` steps are built, any step may be named. */
  defaults(request: JsonObject, knowsSteps: boolean): JsonObject {
    const unsendable = findNonJson(request, "plain", ["request"]);
    if (unsendable) this.problems.push(unsendable);
    this.#templates.takesAnyStep = !knowsSteps;
    return unsendable ? {} : (this.#templates.prepare(request, [], "request", {}) as JsonObject);
  }

  #pattern(written: unknown, at: Path, field: "expect" | "skipIf", step: Step, input: unknown): unknown {
    const pattern = this.#tagged(written, at, field);
    const rules = { isPending: isSubstitution, input };
    const invalid = this.#context.wasChecked ? [] : checkPattern(pattern, [...at, field], rules);
    this.problems.push(...invalid);
    return invalid.length > 0 ? null : this.#templates.prepare(pattern, at, field, step);
  }

  #flag(path: Path, message: string): void {
    this.problems.push({ path, message });
  }

  /** The ordinary call that a protocol's shorthand stands for. Undefined where the shorthand is wrong. */
  #expanded(
    fields: CallFields & JsonObject,
    written: JsonObject,
    at: Path,
  ): (CallFields & { waits?: boolean }) | undefined {
    const { protocol, request, origins } = this.#context;
    if (!protocol && written.operation == null && SHORTHAND_KEYS.some((key) => key in written)) {
      this.#flag(
        at,
        "this is written for a protocol. Name it under `protocol` in the suite file, and run the suite's folder.",
      );
      return undefined;
    }
    if (!protocol) return fields;
    const keys = Object.keys(protocol.fields).filter((key) => written[key] !== undefined);
    if (keys.length === 0 && written.operation != null) return fields;
    for (const key of ORDINARY_KEYS)
      if (fields[key] != null)
        this.#flag([...at, key], `"${key}" is for a call with an \`operation\`, not for a protocol's step. Remove it.`);
    // The schema has refused a key that it left out.
    if (Object.keys(written).some((key) => written[key] !== undefined && !(key in fields))) return undefined;
    if (keys.length === 0) {
      this.#flag(
        at,
        `${at.length > 0 ? formatPath(at) : "the case"} needs one of ${Object.keys(protocol.fields).join(", ")}`,
      );
      return undefined;
    }
    const earlier = this.problems.length;
    const flag = (path: Path, message: string): void => this.#flag([...at, ...path], message);
    const step = Object.fromEntries(keys.map((key) => [key, fields[key]]));
    if (request && "request" in protocol.fields)
      step.request = withRequestDefaults(step.request, request, (message) => flag(["request"], message));
    const call = protocol.toCall(step, flag);
    if (this.problems.length > earlier) return undefined;
    const origin = protocol.originOf?.(call);
    if (origin !== undefined) origins.add(origin);
    // A second spread is several times slower.
    if (fields.within == null && fields.skipIf == null) return Object.assign({}, fields, call);
    const skipIf = fields.skipIf == null ? undefined : skipPattern(protocol, step, fields.skipIf, flag);
    const waiting = fields.within == null ? call : withWaiting(protocol, call, fields.within, flag);
    return this.problems.length > earlier ? undefined : { ...fields, ...waiting, skipIf };
  }

  /** Code holds the real values. A file of data has no others than the tags themselves, and `-0`. */
  #tagged(value: unknown, at: Path, field: string): unknown {
    const { values, fromCode } = this.#context;
    if (!values) return value;
    if (fromCode) return toTagged(value);
    if (dollarObjectsIn(value)?.some((object) => hasTagKey(object) && !isTag(object)))
      this.#flag(
        [...at, field],
        `${field} holds a malformed $number or $bytes. For an ordinary key of that name, add one more $.`,
      );
    return mapScalars(value, tagScalar);
  }

  #checkCall(fields: CallFields, written: JsonObject, at: Path, phase: Step["phase"]): void {
    const { operations, protocol } = this.#context;
    const { operation, expect } = fields;
    if (!operation && written.operation == null) this.problems.push(...missingField(written, "operation", at));
    if (operation && operations && operation !== CLAIM_OPERATION && !Object.hasOwn(operations, operation)) {
      const unknown = unknownName("operation", operation, Object.keys(operations));
      this.#flag([...at, "operation"], `${unknown}. The suite file lists them under \`operations\`.`);
    }
    if (expect === undefined && needsExpect(fields) && phase !== "finally") {
      const key = (written.operation == null && protocol?.expectKey) || "expect";
      this.problems.push(...missingField(written, key, at));
    }
    const whole = expectationProblem(fields);
    if (whole) this.#flag([...at, "expect"], whole);
    if (fields.within != null && expect === undefined && needsExpect(fields))
      this.#flag([...at, "within"], '"within" has nothing to wait for in a step that expects nothing. Remove it.');
    if (fields.skipIf != null && !isRecord(fields.skipIf))
      this.#flag([...at, "skipIf"], "skipIf must be a pattern for the whole envelope, such as {ok: false}");
    else if (isRecord(written.skipIf) && Object.keys(written.skipIf).length === 0)
      this.#flag([...at, "skipIf"], "an empty skipIf matches every answer. To always skip a case, give it a `skip`.");
  }

  /** What can be told only once the substitutions are made. A step that uses an earlier answer is checked when it runs. */
  #checkFilled({ input, expect }: Step, at: Path): void {
    let usesAnswers = false;
    const lookUp = (): null => {
      usesAnswers = true;
      return null;
    };
    const filled = { input: substitute(input, "data", lookUp), expect: substitute(expect, "pattern", lookUp) };
    if (!usesAnswers) this.problems.push(...checkPattern(filled.expect, [...at, "expect"], { input: filled.input }));
  }
}
