import { run } from "concordat";
import { folder } from "../support/cli.ts";

/** Each script is the body of a function of `t`, and has a line of its own: the first is on line 2. */
export function scriptSuite(scripts: Record<string, string | [string, object]>, keys: object = {}): string {
  const cases = Object.entries(scripts).map(([id, given]) => {
    const [body, more] = [given].flat();
    return `{ ...${JSON.stringify({ id, ...more })}, async script(t) { ${body.replaceAll("\n", " ")} } },\n`;
  });
  return folder({ "suite.mjs": `export default { ...${JSON.stringify(keys)}, cases: [\n${cases.join("")}] };\n` });
}

/** `outcomes` has each case's status or, for an error, its kind. */
export async function outcomesOf(suite: string, options: object) {
  const { report, exitCode } = await run(suite, options);
  const [{ results, problems }] = report.runs;
  const byId = Object.fromEntries(results.map((result) => [result.id, result]));
  const outcomes = Object.fromEntries(
    results.map(({ id, status, reason }) => [id, status === "error" ? reason.kind : status]),
  );
  return { report, exitCode, problems, byId, outcomes };
}

/** `count` answers how often its input was asked, `echo` its input, and `later` is declined. */
export function counter() {
  const calls: string[] = [];
  const counts = new Map();
  const execute = (operation, input) => {
    if (operation === "meta.claim") return { ok: false };
    calls.push(operation);
    if (operation === "boom") throw new Error("boom");
    if (operation === "later") return { unavailable: "not built" };
    if (operation !== "count") return { ok: true, result: input };
    counts.set(input, (counts.get(input) ?? 0) + 1);
    return { ok: true, result: counts.get(input) };
  };
  return { calls, impl: { execute } };
}
