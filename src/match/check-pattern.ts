import { messageOf } from "../base/errors.ts";
import { isNumber } from "../base/exact-number.ts";
import { formatPath, isRecord, type JsonObject, type Path, stringify, valueAt } from "../base/json.ts";
import { describeNonJson } from "../base/json-value.ts";
import { limits } from "../base/limits.ts";
import { foreignSyntaxIn, misspelledDirective } from "../base/near-miss.ts";
import type { ValueProblem } from "../base/problem.ts";
import { nearest, unknownName } from "../base/suggest.ts";
import { fromTagged } from "../model/extended-values.ts";
import { DIRECTIVES, type Directive, IS_TESTS, isAtMost, isDirective, TYPES } from "./directives.ts";
import { compileRegex } from "./guarded-regex.ts";

/** Tells a value that will be filled in later, and so cannot be checked yet. */
type IsPending = (value: unknown) => boolean;

export interface PatternRules {
  /** Any other `$` key is data. The default is all of them. */
  directives?: readonly Directive[];
  isPending?: IsPending;
  /** When given, each `$ref` must lead to a part of it. */
  input?: unknown;
  /** What does not match it may pass, so that a misspelled directive would. The default is true for a `where`. */
  missPasses?: boolean;
}

function valueProblem(value: unknown): string | undefined {
  const what = describeNonJson(value, "plain");
  if (what === undefined) return undefined;
  const advice =
    value === undefined
      ? "; for a missing key write {$absent: true}"
      : value instanceof RegExp
        ? '; write {$regex: "…"}'
        : "";
  return `is ${what}, which JSON cannot hold${advice}`;
}

function testsProblem(tests: unknown, isPending: IsPending): string | undefined {
  if (!isRecord(tests) || Object.keys(tests).length === 0) return `takes one or more of {${IS_TESTS.join(", ")}}`;
  const unknown = Object.keys(tests).find((key) => !IS_TESTS.some((test) => test === key));
  if (unknown !== undefined) return `has an ${unknownName("test", unknown, IS_TESTS)}`;
  const [min, max, includes] = [tests.min, tests.max, tests.includes].map((part) =>
    isPending(part) ? undefined : part,
  );
  const bounds = [min, max].filter((bound) => bound !== undefined).map(fromTagged);
  if (!bounds.every((bound) => isAtMost(bound, bound))) return "takes numbers for min and max";
  if (bounds.length === 2 && !isAtMost(bounds[0], bounds[1])) return "has a min above its max";
  if (includes !== undefined && typeof includes !== "string")
    return "takes text for includes; to find an item, use $contains";
  return undefined;
}

function operandProblem(directive: Directive, operand: unknown, isPending: IsPending): string | undefined {
  switch (directive) {
    case "$regex":
      if (typeof operand !== "string") return "takes the text of a regex";
      try {
        compileRegex(operand);
        return undefined;
      } catch (error) {
        return `is not a valid regex (${messageOf(error)})`;
      }
    case "$oneOf":
      return Array.isArray(operand) && operand.length > 0 ? undefined : "takes a list of one or more patterns";
    case "$unordered":
      return Array.isArray(operand) ? undefined : "takes a list of patterns";
    case "$contains":
      return Array.isArray(operand) || isRecord(operand)
        ? undefined
        : "takes a list or an object; to find text, use $regex";
    case "$ref":
      return typeof operand === "string" ? undefined : 'takes a path such as "input.a.b"';
    case "$absent":
      return operand === true ? undefined : "takes only true";
    case "$type": {
      const types = [operand].flat().map((type) => (typeof type === "string" ? type : stringify(type)));
      const unknown = types.length === 0 ? "" : types.find((type) => !Object.hasOwn(TYPES, type));
      return unknown === undefined ? undefined : `names an ${unknownName("type", unknown, Object.keys(TYPES))}`;
    }
    case "$approx": {
      const isValid = ([key, part]: [string, unknown]): boolean =>
        isPending(part) ||
        (isNumber(part) && (key === "value" || ((key === "abs" || key === "rel") && Number(part) >= 0)));
      return isRecord(operand) && "value" in operand && Object.entries(operand).every(isValid)
        ? undefined
        : "takes the numbers {value, abs?, rel?}";
    }
    case "$is":
      return testsProblem(operand, isPending);
    case "$exact":
      return undefined;
  }
}

/** The matcher takes a broken path for "absent", as tasknotes does, and so would pass an answer that lacks the key. */
function referenceProblem(path: string, input: unknown, directives: readonly Directive[]): string | undefined {
  if (!path.startsWith("input.") && directives === DIRECTIVES)
    return `takes a path into the input, such as "input.a.b". To match a key named $ref, write {$contains: {$ref: ${JSON.stringify(path)}}}`;
  if (input === undefined || !path.startsWith("input.") || valueAt(input, path.slice("input.".length)) !== undefined)
    return undefined;
  const parent = path.slice(0, path.lastIndexOf("."));
  const holder = valueAt({ input }, parent);
  const guess = isRecord(holder) ? nearest(path.slice(parent.length + 1), Object.keys(holder)) : undefined;
  return `names ${path}, which the input does not hold; ${guess ? `did you mean ${parent}.${guess}?` : "for a missing key write {$absent: true}"}`;
}

const NOTHING_PENDING: IsPending = () => false;
const MOST_PROBLEMS = 20;

class PatternChecker {
  readonly problems: ValueProblem[] = [];
  readonly #path: (string | number)[];
  readonly #directives: readonly Directive[];
  readonly #isPending: IsPending;
  readonly #input: unknown;
  #missPasses: boolean;

  constructor(at: Path, { directives = DIRECTIVES, isPending = NOTHING_PENDING, input, missPasses }: PatternRules) {
    this.#missPasses = missPasses ?? at.at(-1) === "where";
    this.#path = at.slice();
    this.#directives = directives;
    this.#isPending = isPending;
    this.#input = input;
  }

  visit(value: unknown, readsDirectives: boolean): this {
    const isTooDeep = this.#path.length > limits.nesting;
    const problem = isTooDeep ? `is nested deeper than the limit of ${limits.nesting} levels` : valueProblem(value);
    if (problem) this.#flag(problem);
    else if (Array.isArray(value))
      for (let index = 0; index < value.length; index++) this.#child(index, value[index], readsDirectives);
    else if (isRecord(value)) this.#object(value, readsDirectives);
    return this;
  }

  #flag(message: string): void {
    this.problems.push({ path: [...this.#path], message: `${formatPath(this.#path.slice(0, 12))} ${message}` });
  }

  #child(key: string | number, value: unknown, readsDirectives: boolean): void {
    const isScalar =
      typeof value === "string" || typeof value === "boolean" || value === null || Number.isFinite(value);
    if (isScalar || this.problems.length > MOST_PROBLEMS) return;
    this.#path.push(key);
    this.visit(value, readsDirectives);
    this.#path.pop();
  }

  #isRead(key: string): key is Directive {
    return isDirective(key) && this.#directives.includes(key);
  }

  #object(value: JsonObject, readsDirectives: boolean): void {
    let hasDollarKey = false;
    for (const key in value) hasDollarKey ||= key[0] === "$";
    if (hasDollarKey && readsDirectives && !this.#isPending(value)) this.#objectWithDollarKey(value);
    else for (const key in value) this.#child(key, value[key], readsDirectives && !hasDollarKey);
  }

  #objectWithDollarKey(value: JsonObject): void {
    const keys = Object.keys(value);
    const directive = keys.find((key) => this.#isRead(key));
    for (const key of keys) {
      const meant = this.#missPasses && key[0] === "$" && !isDirective(key) ? this.#meantBy(key) : undefined;
      if (meant)
        this.#flag(
          `has the unknown directive "${key}"; did you mean ${meant}? To match a key of that name, use $contains or $exact`,
        );
      else if (!directive) this.#child(key, value[key], true);
      else if (this.#isRead(key)) this.#directive(key, value[key]);
      else
        this.#flag(
          `mixes ${directive} with the key "${key}", which would be ignored; to match a key named ${directive}, use $exact`,
        );
    }
  }

  #meantBy(key: string): string | undefined {
    if (IS_TESTS.some((test) => key === `$${test}`)) return `{$is: {${key.slice(1)}: …}}`;
    const directive = misspelledDirective(key, this.#directives);
    return directive && `"${directive}"`;
  }

  #tests(tests: JsonObject): void {
    const missPasses = this.#missPasses;
    for (const test in tests) {
      this.#missPasses = missPasses || test === "not";
      this.#child(test, tests[test], true);
    }
    this.#missPasses = missPasses;
  }

  #directive(directive: Directive, operand: unknown): void {
    if (this.#isPending(operand)) return;
    this.#path.push(directive);
    const problem =
      operandProblem(directive, operand, this.#isPending) ??
      (directive === "$ref" ? referenceProblem(String(operand), this.#input, this.#directives) : undefined);
    const foreign = directive === "$regex" && this.#missPasses && foreignSyntaxIn(String(operand));
    if (problem) this.#flag(problem);
    else if (foreign) this.#flag(`has ${foreign}`);
    else if (directive === "$contains" && isRecord(operand))
      for (const key in operand) this.#child(key, operand[key], true);
    else if (directive === "$is") this.#tests(operand as JsonObject);
    else this.visit(operand, directive !== "$exact");
    this.#path.pop();
  }
}

/** Everything that makes a pattern unusable. */
export function checkPattern(pattern: unknown, at: Path, rules: PatternRules = {}): ValueProblem[] {
  return new PatternChecker(at, rules).visit(pattern, true).problems;
}
