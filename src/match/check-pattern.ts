import { messageOf } from "../model/errors.ts";
import { isNumber } from "../model/exact-number.ts";
import { formatPath, isRecord, type Path } from "../model/json.ts";
import { limits } from "../model/limits.ts";
import type { Flaw } from "../model/schemas/common.ts";
import { unknownName } from "../model/suggest.ts";
import { type Directive, isDirective, TYPES } from "./directives.ts";
import { compileRegex } from "./guarded-regex.ts";

/** Tells a value that will be filled in later, and so cannot be checked yet. */
type IsPending = (value: unknown) => boolean;

function notJson(value: unknown): string | undefined {
  if (value === undefined) return "is undefined, which JSON cannot hold; for a missing key write {$absent: true}";
  if (typeof value === "function" || typeof value === "symbol") return `is a ${typeof value}, which JSON cannot hold`;
  if (typeof value === "number" && !Number.isFinite(value)) return `is ${value}, which JSON cannot hold`;
  const prototype = isRecord(value) ? Object.getPrototypeOf(value) : null;
  if (prototype === null || Object.getPrototypeOf(prototype) === null) return undefined;
  return `is a ${prototype.constructor?.name}, which JSON cannot hold${value instanceof RegExp ? '; write {$regex: "…"}' : ""}`;
}

function operandFlaw(directive: Directive, operand: unknown, isPending: IsPending): string | undefined {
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
      const types = [operand].flat().map(String);
      const unknown = types.length === 0 ? "" : types.find((type) => !Object.hasOwn(TYPES, type));
      return unknown === undefined ? undefined : `names an ${unknownName("type", unknown, Object.keys(TYPES))}`;
    }
    case "$approx": {
      const isSound = ([key, part]: [string, unknown]): boolean =>
        isPending(part) ||
        (isNumber(part) && (key === "value" || ((key === "abs" || key === "rel") && Number(part) >= 0)));
      return isRecord(operand) && "value" in operand && Object.entries(operand).every(isSound)
        ? undefined
        : "takes the numbers {value, abs?, rel?}";
    }
    case "$exact":
      return undefined;
  }
}

function check(root: unknown, at: Path, kind: "pattern" | "input", isPending: IsPending): Flaw[] {
  const flaws: Flaw[] = [];
  const path = [...at];
  const flag = (message: string): void =>
    void flaws.push({ path: [...path], message: `${formatPath(path.slice(0, 12))} ${message}` });
  const visitChild = (key: string | number, value: unknown, directives: boolean): void => {
    path.push(key);
    visit(value, directives);
    path.pop();
  };
  const visitDirective = (directive: Directive, operand: unknown): void => {
    if (isPending(operand)) return;
    path.push(directive);
    const flaw = operandFlaw(directive, operand, isPending);
    if (flaw) flag(flaw);
    else if (directive === "$contains" && isRecord(operand))
      for (const key in operand) visitChild(key, operand[key], true);
    else visit(operand, directive !== "$exact");
    path.pop();
  };
  const visit = (value: unknown, directives: boolean): void => {
    if (typeof value === "string" || flaws.length > 20) return;
    const flaw =
      path.length > limits.nesting ? `is nested deeper than the limit of ${limits.nesting} levels` : notJson(value);
    if (flaw) flag(flaw);
    else if (Array.isArray(value))
      for (let index = 0; index < value.length; index++) visitChild(index, value[index], directives);
    else if (isRecord(value)) {
      const keys = Object.keys(value);
      const directive = directives ? keys.find(isDirective) : undefined;
      const inside = directives && !isPending(value);
      for (const key of keys) {
        if (directive && isDirective(key)) visitDirective(key, value[key]);
        else if (directive)
          flag(
            `mixes ${directive} with the key "${key}", which would be ignored; to match a key named ${directive}, use $exact`,
          );
        // As in JSON.stringify, an input's undefined key is a key left out.
        else if (kind === "pattern" || value[key] !== undefined) visitChild(key, value[key], inside);
      }
    }
  };
  visit(root, kind === "pattern");
  return flaws;
}

/** Everything that makes a pattern unusable. */
export function checkPattern(pattern: unknown, at: Path, isPending: IsPending = () => false): Flaw[] {
  return check(pattern, at, "pattern", isPending);
}

/** Everything in a value made by code that would not survive being sent as JSON. */
export function checkSendable(value: unknown, at: Path): Flaw[] {
  return check(value, at, "input", () => false);
}
