import { join } from "node:path";
import { execute, installTestingVocabulary, scoped, useTesting } from "concordat/documents";
import { concordat, folder, read } from "../support/cli.ts";

export const fence = (info: string, code: string) => `\`\`\`${info}\n${code}\n\`\`\`\n`;
export const js = (code: string) => fence("js eval", code);
export const sh = (code: string) => fence("sh exec", code);
export const HOLDS = "<Assert expr />";
export const FAILS = "<Assert expr={false} />";
/** Without a body, it passes. */
export const testOf = (name: string, ...body: string[]) =>
  `<Test name="${name}">\n${body.join("\n") || HOLDS}\n</Test>\n`;

/** Runs `doc.md` of an existing folder through the library. `testing` turns the tests on. */
export function runIn(cwd: string, { testing = false, timeoutMs = undefined, ...options } = {}) {
  return scoped(async (scope) => {
    const session = testing ? useTesting({ scope, timeoutMs }) : installTestingVocabulary({ scope });
    const execution = execute({ docPath: join(cwd, "doc.md"), componentDirs: [cwd], scope, ...options });
    let output = "";
    for await (const chunk of execution.output) output += chunk;
    const result = await execution;
    return { ok: result.ok, error: result.error, output, results: session?.results };
  });
}

export const render = (text: string, files = {}, options = {}) => runIn(folder({ "doc.md": text, ...files }), options);

export const runTests = (text: string, files = {}, options = {}) => render(text, files, { testing: true, ...options });

/** `pass`, or the kind of the failure, for each result. */
export const outcomes = ({ results }) => results.map(({ error }) => error?.kind ?? "pass");

/** Runs a command of the binary on `doc.md`, in a new folder. */
export async function command(name: string, text: string, args: string[] = [], files = {}) {
  const cwd = folder({ "doc.md": text, ...files });
  return { cwd, ...(await concordat([name, "doc.md", ...args], { cwd })) };
}

export const eventsIn = (...path: string[]) =>
  read(...path)
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The id of each result in a JSON report, with its status or the kind of its error. */
export const verdictsOf = (json: string) =>
  JSON.parse(json).runs[0].results.map(({ id, status, reason }) => [id, reason?.kind ?? status]);

/** Runs `test` on `doc.md` with a JSON report. */
export async function reported(text: string, args: string[] = [], files = {}) {
  const ran = await command("test", text, [...args, "--reporter", "json"], files);
  const [run] = JSON.parse(ran.stdout).runs;
  const byId = Object.fromEntries(run.results.map((result) => [result.id, result]));
  return { ...ran, run, byId, verdicts: Object.fromEntries(verdictsOf(ran.stdout)) };
}
