import { types } from "node:util";

const MOST_DEPTH = 200;
const MOST_VALUES = 1_000_000;

/** Whether JSON would give `value` back unchanged. No getter, `toJSON` or proxy trap runs to find out. */
export function isPlainData(value: unknown): boolean {
  let budget = MOST_VALUES;
  const check = (item: unknown, depth: number): boolean => {
    if (--budget < 0 || depth > MOST_DEPTH) return false;
    if (typeof item === "number") return Number.isFinite(item) && !Object.is(item, -0);
    if (typeof item !== "object" || item === null) return item === null || ["string", "boolean"].includes(typeof item);
    if (types.isProxy(item)) return false;
    const isList = Array.isArray(item);
    if (Object.getPrototypeOf(item) !== (isList ? Array.prototype : Object.prototype)) return false;
    const keys = Reflect.ownKeys(item).filter((key) => !(isList && key === "length"));
    if (isList && keys.length !== item.length) return false;
    return keys.every((key) => {
      const { enumerable, value: inner } = Object.getOwnPropertyDescriptor(item, key) as PropertyDescriptor;
      return typeof key === "string" && enumerable && check(inner, depth + 1);
    });
  };
  return check(value, 0);
}
