import { groupByEach } from "../../base/collections.ts";
import { formatPath, isRecord, type JsonObject, type Path } from "../../base/json.ts";
import { nearest } from "../../base/suggest.ts";
import { firstOf } from "../../base/text.ts";
import { isDirective } from "../../match/directives.ts";
import { match } from "../../match/match.ts";
import type { CaseInfo } from "../../model/case.ts";
import type { Finding } from "../result.ts";
import { casesThat } from "../words.ts";
import { type WrittenCall, writtenCalls } from "../written-calls.ts";
import { warning } from "./warning.ts";

/** What is wrong with one part of a case. Those with the same `fault` and `advice` make one finding. */
interface PatternProblem {
  kind: "accepts-anything" | "misspelt-directive";
  /** The verb's two forms, and the rest. */
  fault: readonly [string, string, string];
  advice: string;
  path: Path;
  testCase: CaseInfo;
}

type Flag = (problem: Omit<PatternProblem, "testCase">) => void;

const SUBSTITUTIONS = ["$from", "$file", "$literal"];
/** A regex that is found in all of these is taken to be found in any text. */
const UNLIKE_TEXTS = ["", " ", "a", "Z", "7", "-", "é", "Lorem ipsum, 42 (dolor)!"];
const OF_EVERY_TYPE = [null, true, 1.5, "text", [0], { key: 0 }];

function acceptsAll(pattern: unknown, values: readonly unknown[]): boolean {
  return values.every((value) => match(value, pattern).length === 0);
}

/** What a pattern leaves wholly open, and what to write in its place. */
function openness(pattern: JsonObject, isEnvelope: boolean): { accepts: string; advice: string } | undefined {
  const { $oneOf, $contains, $regex, $type } = pattern;
  const keys = Object.keys(pattern);
  const typeCheck = (type: string): string => `Expect a value, or write {$type: ${type}} if any will do.`;
  if (keys.length === 0 && isEnvelope) return { accepts: "any answer", advice: "Expect `ok` and a result." };
  if (keys.length === 0)
    return {
      accepts: "any object",
      advice: "Write {$exact: {}} for an empty object, or {$type: object} for any object.",
    };
  if (keys.length > 1) return undefined;
  if (($oneOf || Array.isArray($type)) && acceptsAll(pattern, OF_EVERY_TYPE))
    return { accepts: "a value of any type", advice: "Expect a value, or leave the key out." };
  if (Array.isArray($oneOf) && $oneOf.includes(true) && $oneOf.includes(false))
    return { accepts: "either boolean", advice: typeCheck("boolean") };
  if (typeof $regex === "string" && acceptsAll(pattern, UNLIKE_TEXTS))
    return { accepts: "any text", advice: typeCheck("string") };
  if (typeof $contains === "object" && Object.keys($contains ?? {}).length === 0)
    return Array.isArray($contains)
      ? { accepts: "any list", advice: "Write [] for an empty list, or {$type: array} for any list." }
      : openness({}, isEnvelope);
  return undefined;
}

/** Data has keys such as `$defs` and `$set`, which are only two letters from `$ref`. */
function intended(key: string, known: readonly string[]): string | undefined {
  if (!key.startsWith("$") || known.includes(key)) return undefined;
  const guess = nearest(key, known);
  const isClose = key.length > 5 || key[1]?.toLowerCase() === guess?.[1];
  return isClose ? guess : undefined;
}

function flagMisspelled(key: string, known: readonly string[], path: Path, flag: Flag): void {
  const guess = intended(key, known);
  if (guess === undefined) return;
  const fault = ["holds", "hold", `${key}, a misspelled directive that is read as an ordinary key`] as const;
  flag({ kind: "misspelt-directive", fault, advice: `Did you mean ${guess}?`, path });
}

function visitPattern(pattern: unknown, path: Path, flag: Flag): void {
  if (Array.isArray(pattern)) for (const [index, item] of pattern.entries()) visitPattern(item, [...path, index], flag);
  if (!isRecord(pattern)) return;
  const open = openness(pattern, path.length === 0);
  if (open)
    return flag({ kind: "accepts-anything", fault: ["accepts", "accept", open.accepts], advice: open.advice, path });
  for (const [key, value] of Object.entries(pattern)) {
    if (key === "$oneOf") for (const option of [value].flat()) visitPattern(option, path, flag);
    else if (key === "$contains" || key === "$unordered") visitPattern(value, path, flag);
    else if (!isDirective(key) && key !== "$literal") {
      flagMisspelled(key, SUBSTITUTIONS, path, flag);
      visitPattern(value, [...path, key], flag);
    }
  }
}

/** An input is mostly data, so only a lone key of nearly the right length is taken for a misspelled substitution. */
function visitInput(input: unknown, path: Path, flag: Flag): void {
  if (!Array.isArray(input) && !isRecord(input)) return;
  const entries = Object.entries(input);
  for (const [key, value] of entries) {
    if (key === "$literal") continue;
    if (entries.length === 1 && key.startsWith("$"))
      flagMisspelled(
        key,
        SUBSTITUTIONS.filter((name) => Math.abs(name.length - key.length) < 2),
        path,
        flag,
      );
    if (typeof value === "object") visitInput(value, [...path, Array.isArray(input) ? Number(key) : key], flag);
  }
}

function visitCall({ input, expect, assertion }: WrittenCall, flag: Flag): void {
  visitInput(input, ["input"], flag);
  // Beside an assertion, an empty `expect` only adds nothing to it.
  if (assertion === undefined || (isRecord(expect) && Object.keys(expect).length > 0)) visitPattern(expect, [], flag);
}

export function lintPatterns(cases: readonly CaseInfo[]): Finding[] {
  const problems: PatternProblem[] = [];
  for (const testCase of cases) {
    for (const call of writtenCalls(testCase))
      visitCall(call, (problem) => void problems.push({ ...problem, testCase }));
  }
  return Array.from(groupByEach(problems, ({ fault, advice }) => [fault[2] + advice]).values(), (alike) => {
    const { kind, fault, advice } = alike[0] as PatternProblem;
    const flawed = [...new Set(alike.map(({ testCase }) => testCase))];
    const places = [...new Set(alike.map(({ path }) => formatPath(path)))];
    const message = `${casesThat(flawed.length, fault[0], fault[1])} ${fault[2]}, at ${firstOf(places, 3).join(", ")}. ${advice}`;
    return warning(kind, message, flawed);
  });
}
