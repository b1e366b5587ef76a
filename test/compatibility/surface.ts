// Each function lists one part of the public surface, as lines of text.
import { concordat } from "../support/cli.ts";

const COMMANDS = ["run", "list", "audit", "agree", "test", "render", "report", "diff", "verify", "init", "probe"];

const printed = async (args, cwd?) => (await concordat(args, { cwd })).stdout;

/** `command --flag` */
export async function flagsOf() {
  const flagsIn = async (command) =>
    [...(await printed([command, "--help"])).matchAll(/(?<=^ {2}|^ {2}-\w, )--?[\w-]+/gm)].map(
      ([flag]) => `${command} ${flag}`,
    );
  return (await Promise.all(COMMANDS.map(flagsIn))).flat();
}

function pathsIn(value, path) {
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, path));
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) => [`${path}.${key}`, ...pathsIn(part, `${path}.${key}`)]);
}

/** `command.path.to.key` for what each command prints as JSON. `cwd` holds a copy of the stored samples. */
export async function jsonKeysOf(cwd) {
  const replay = "replay:recording-1.jsonl";
  const outputs = {
    run: ["suite", "--impl", replay, "--known", "known-1.yaml", "--reporter", "json"],
    list: ["suite", "--impl", replay, "--json"],
    audit: ["suite", "--impl", replay, "--json"],
    agree: ["suite", "--impl", replay, "--impl", "./other.mjs", "--json"],
    diff: ["report-1.json", "report-1.json", "--json"],
  };
  const keysIn = async ([command, args]) => pathsIn(JSON.parse(await printed([command, ...args], cwd)), command);
  return [...new Set((await Promise.all(Object.entries(outputs).map(keysIn))).flat())];
}
