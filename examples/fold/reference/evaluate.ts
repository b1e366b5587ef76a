import type { Expression, Property, Spread } from "./parse.ts";
import { Rejection } from "./tokens.ts";

export type Scope = Map<string, unknown>;
type Node<Type> = Extract<Expression, { type: Type }>;

export const RESERVED_KEYS = ["__proto__", "$tsad"];

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
};

const ORDERING: Record<string, <T extends number | string>(a: T, b: T) => boolean> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

function isPrimitive(value: unknown): boolean {
  return Object(value) !== value;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function reject(rule: string, { at }: { at: number }, message: string): never {
  throw new Rejection(rule, at, message);
}

function foldPart(part: Node<"template">["parts"][number], scope: Scope): string {
  if (typeof part === "string") return part;
  const value = evaluate(part.value, scope);
  return isPrimitive(value) ? String(value) : reject("F-Template", part, "only a primitive has a text");
}

function foldItem(item: Expression | Spread, scope: Scope): unknown[] {
  if (item.type !== "spread") return [evaluate(item, scope)];
  const value = evaluate(item.value, scope);
  return Array.isArray(value) ? value : reject("F-Array", item, "only an array can be spread here");
}

function foldEntries(member: Property | Spread, scope: Scope): [string, unknown][] {
  if (member.type === "property" && RESERVED_KEYS.includes(member.key)) reject("F-Object", member, "a reserved key");
  const value = evaluate(member.value, scope);
  if (member.type === "property") return [[member.key, value]];
  return isObject(value) ? Object.entries(value) : reject("F-Object", member, "only an object can be spread here");
}

function foldMember(node: Node<"member">, scope: Scope): unknown {
  const object = evaluate(node.object, scope);
  const key = evaluate(node.key, scope);
  if (typeof object === "string" && key === "length") return object.length;
  const isKey = typeof key === "string" || typeof key === "number";
  if (isKey && (isObject(object) || Array.isArray(object)) && Object.hasOwn(object, key))
    return Reflect.get(object, key);
  return reject("F-Member", node, "there is no such member");
}

function compare(node: Node<"binary">, left: unknown, right: unknown): boolean {
  const order = ORDERING[node.operator];
  if (!order && isPrimitive(left) && isPrimitive(right)) return (left === right) === (node.operator === "===");
  if (order && typeof left === "number" && typeof right === "number") return order(left, right);
  if (order && typeof left === "string" && typeof right === "string") return order(left, right);
  return reject("F-Comparison", node, "these values cannot be compared");
}

function foldBinary(node: Node<"binary">, scope: Scope): unknown {
  const left = evaluate(node.left, scope);
  if (node.operator === "&&") return left && evaluate(node.right, scope);
  if (node.operator === "||") return left || evaluate(node.right, scope);
  const right = evaluate(node.right, scope);
  const calculate = ARITHMETIC[node.operator];
  if (!calculate) return compare(node, left, right);
  if (typeof left === "number" && typeof right === "number") return calculate(left, right);
  const hasText = typeof left === "string" || typeof right === "string";
  if (node.operator === "+" && hasText && isPrimitive(left) && isPrimitive(right)) return String(left) + String(right);
  return reject("F-Arithmetic", node, `${node.operator} does not fold on these values`);
}

function foldUnary(node: Node<"unary">, scope: Scope): unknown {
  const operand = evaluate(node.operand, scope);
  if (node.operator === "!") return !operand;
  return typeof operand === "number" ? -operand : reject("F-Arithmetic", node, "only a number can be negated");
}

/** No expression makes a function, so any that is in scope came from the host. */
function foldCall(node: Node<"call">, scope: Scope): unknown {
  const callee = scope.get(node.callee);
  if (typeof callee !== "function") reject("F-Host", node, `${node.callee} is not a function of the host`);
  const parameters = node.parameters.map((parameter) => evaluate(parameter, scope));
  try {
    return node.isNew ? Reflect.construct(callee, parameters) : callee(...parameters);
  } catch (error) {
    return reject("F-Host", node, `${node.callee} threw ${String(error)}`);
  }
}

/** Throws `Rejection`. */
export function evaluate(node: Expression, scope: Scope): unknown {
  switch (node.type) {
    case "literal":
      return node.value;
    case "name":
      return scope.has(node.name) ? scope.get(node.name) : reject("F-Name", node, `${node.name} is not bound yet`);
    case "template":
      return node.parts.map((part) => foldPart(part, scope)).join("");
    case "array":
      return node.items.flatMap((item) => foldItem(item, scope));
    case "object":
      return Object.fromEntries(node.members.flatMap((member) => foldEntries(member, scope)));
    case "member":
      return foldMember(node, scope);
    case "unary":
      return foldUnary(node, scope);
    case "binary":
      return foldBinary(node, scope);
    case "choice":
      return evaluate(evaluate(node.test, scope) ? node.yes : node.no, scope);
    case "call":
      return foldCall(node, scope);
  }
}
