import { type MemberNode, parse, type StringNode, type ValueNode } from "@humanwhocodes/momoa";
import { messageOf } from "../base/errors.ts";
import { NestingError, outlineJson, parseJson } from "../base/parse-json.ts";
import type { FileProblem } from "../base/problem.ts";
import { whyKeyLosesTests } from "./data.ts";

function keyOf(member: MemberNode): string {
  return (member.name as StringNode).value;
}

function* repeatedKeys(node: ValueNode): Generator<[member: MemberNode, earlier: MemberNode]> {
  if (node.type === "Array") for (const element of node.elements) yield* repeatedKeys(element.value);
  if (node.type !== "Object") return;
  const seen = new Map<string, MemberNode>();
  for (const member of node.members) {
    const earlier = seen.get(keyOf(member));
    if (earlier) yield [member, earlier];
    seen.set(keyOf(member), member);
    yield* repeatedKeys(member.value);
  }
}

/** For valid JSON of other people, in which some key is repeated. */
export function lostTests(text: string, file: string, firstLine: number): FileProblem[] {
  const valueIn = ({ value: { loc } }: MemberNode): unknown => parseJson(text.slice(loc.start.offset, loc.end.offset));
  return [...repeatedKeys(parse(text).body)].flatMap(([member, earlier]) => {
    const message = whyKeyLosesTests(keyOf(member), valueIn(earlier), valueIn(member));
    return message ? { source: { file, line: firstLine + member.loc.start.line - 1 }, message } : [];
  });
}

function explainSyntax(text: string, error: Error & { offset?: number }): string {
  const before = text.slice(0, error.offset).trimEnd();
  const after = text.slice(error.offset).trimStart();
  if (/^(\/[/*]|#)/.test(after)) return "JSON does not allow comments. Remove it, or write the file as YAML.";
  if (after.startsWith("```"))
    return "invalid JSON: this line is a Markdown fence. Remove the opening and closing fences.";
  if (/^,\s*[\]}]/.test(after) || (before.endsWith(",") && /^[\]}]/.test(after)))
    return "JSON does not allow a trailing comma. Remove it.";
  return `invalid JSON: ${error.message.replace(/\s*\(\d+:\d+\)$/, "").replace(/token [LR]\w+/, `"${after[0]}"`)}`;
}

/** Why a text is not strict JSON. */
export function diagnoseJson(text: string, file: string, firstLine: number, maxDepth?: number): FileProblem[] {
  const problem = (line: number, message: string): FileProblem => ({
    source: { file, line: firstLine + line - 1 },
    message,
  });
  try {
    const outline = outlineJson(text, maxDepth);
    const repeated = [...repeatedKeys(parse(text).body)];
    if (repeated.length > 0)
      return repeated.map(([member]) =>
        problem(member.loc.start.line, `duplicate key "${keyOf(member)}". Keep one of them.`),
      );
    // The positioned parser lets raw control characters in strings through.
    parseJson(text, outline);
    return [problem(1, "invalid JSON")];
  } catch (error) {
    if (error instanceof NestingError) return [problem(error.line, error.message)];
    const positioned = error as Error & { line?: number };
    const offset = Number(/position (\d+)/.exec(messageOf(error))?.[1] ?? 0);
    return [problem(positioned.line ?? text.slice(0, offset).split("\n").length, explainSyntax(text, positioned))];
  }
}
