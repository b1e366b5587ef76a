import { concordat, folder } from "../support/cli.ts";

/** A module adapter. `body` sees `operation` and `input`; unless it returns, the answer is the input's text in upper case. */
export const upper = (body = "", metadata: object = { implementation: "upper" }) => `
export const metadata = ${JSON.stringify(metadata)};
export async function execute(operation, input) {
  ${body}
  return { ok: true, result: { text: String(input.text).toUpperCase() } };
}`;

export const upperCase = (id: string, text: string, more: object = {}) => ({
  id,
  operation: "upper",
  input: { text },
  expect: { ok: true, result: { text: text.toUpperCase() } },
  ...more,
});

export const CASES = [upperCase("one", "hello world"), upperCase("two", "a-b c"), upperCase("three", "x 12")];

/** A suite of `CASES` and three right implementations, but for these files. */
export const project = (files: object) =>
  folder({ "suite/cases.json": CASES, "a.mjs": upper(), "b.mjs": upper(), "c.mjs": upper(), ...files });

/** Goes wrong on any text that holds `trigger`, which none of `CASES` does. */
export const wrongOn = (trigger: string) =>
  upper(`if (input.text.includes(${JSON.stringify(trigger)})) return { ok: true, result: { text: "wrong" } };`);

/** `suite`, and `NAME.mjs` for each name. */
export const comparing = (names = "ab") => [
  "agree",
  "suite",
  ...[...names].flatMap((name) => ["--impl", `${name}=${name}.mjs`]),
];

export async function agreeJson(cwd: string, flags: string[] = [], command = comparing()) {
  const ran = await concordat([...command, ...flags, "--json"], { cwd });
  if (!ran.stdout) throw new Error(`no result; exit ${ran.code}: ${ran.stderr}`);
  return { ...JSON.parse(ran.stdout), code: ran.code, stdout: ran.stdout };
}

export const ids = (items: { id: string }[]) => items.map(({ id }) => id);
export const camps = ({ groups }) => groups.map(({ implementations }) => implementations.join(""));
export const UPPER_CORPUS = ["--operation", "upper", "--field", "text"];
