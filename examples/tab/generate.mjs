// Writes a case for each folder fixtures/COMMAND/RULE-NAME. With --check it writes nothing, and exits 1 if it would have.
// A folder's baseline is expected.* for exit 0, or rejected.* for exit 1. Without one, exit 1 is all that is expected.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";

const ROOT = import.meta.dirname;
const COMMANDS = {
  parse: { tier: "1", expect: { kind: "json-exact" } },
  validate: { tier: "1", expect: { kind: "json-subset", project: "issue-code-severity-set" } },
  render: { tier: "1", expect: { kind: "text" } },
  add: { tier: "2", args: ["entry.json"], expect: { kind: "json-field-text", field: "content" } },
  total: { tier: "3", expect: { kind: "json-subset" } },
};

function namesIn(folder) {
  const path = join(ROOT, folder);
  return existsSync(path) ? readdirSync(path).filter((name) => !name.startsWith(".")) : [];
}

function caseFor(command, scenario) {
  if (!Object.hasOwn(COMMANDS, command)) throw new Error(`fixtures/${command} is named after no command`);
  const { tier, args = [], expect } = COMMANDS[command];
  const folder = `fixtures/${command}/${scenario}`;
  const file = namesIn(folder).find((name) => /^(expected|rejected)\./.test(name));
  return {
    id: `${command}/${scenario}`,
    tier,
    rules: [scenario.split("-")[0]],
    requires_capabilities: [command],
    command,
    args: ["input.tab", ...args],
    fixture_dir: folder,
    expect: {
      ...(file ? { ...expect, file } : { kind: "exit-only" }),
      exit_code: file?.startsWith("expected") ? 0 : 1,
    },
  };
}

function holds(path, wanted) {
  try {
    return isDeepStrictEqual(JSON.parse(readFileSync(path, "utf8")), wanted);
  } catch {
    return false;
  }
}

const cases = namesIn("fixtures").flatMap((command) =>
  namesIn(`fixtures/${command}`).map((name) => caseFor(command, name)),
);
const wanted = new Map(cases.map((testCase) => [`${testCase.id.replace("/", "__")}.case.json`, testCase]));
const isCheck = process.argv.includes("--check");

for (const name of new Set([...wanted.keys(), ...namesIn("cases")])) {
  const path = join(ROOT, "cases", name);
  if (holds(path, wanted.get(name))) continue;
  const state = !wanted.has(name) ? "orphaned" : existsSync(path) ? "stale" : "missing";
  if (isCheck) {
    console.error(`cases/${name} is ${state}. Run generate.mjs.`);
    process.exitCode = 1;
  } else if (state === "orphaned") rmSync(path);
  else {
    mkdirSync(join(ROOT, "cases"), { recursive: true });
    writeFileSync(path, `${JSON.stringify(wanted.get(name), null, 2)}\n`);
  }
}
