#!/usr/bin/env node
// The host of the workspace contract. Run it at the root of a workspace: node cli.mjs workspace records --kind FILE
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { Refusal, withLock } from "./store.mjs";

/** Flags that take JSON, as text or as `-` for stdin. */
const JSON_FLAGS = ["from", "set", "inputs", "candidates"];

/**
 * Each usage line is also the grammar: <operand>, --needed VALUE, [--optional VALUE], [--switch]. After it come the module
 * and function that run the command, and for a write the schema of its output.
 */
const COMMANDS = {
  "records new": ["<kind> --from JSON", "records", "create", "records-new"],
  "records amend": ["<id> --kind FILE --set JSON [--expect DIGEST]", "records", "amend", "records-amend"],
  "records review": [
    "<id> --kind FILE --verdict VERDICT --by NAME [--note TEXT] [--expect DIGEST]",
    "records",
    "review",
    "records-review",
  ],
  "records close": ["<id> --kind FILE [--expect DIGEST]", "records", "close", "records-close"],
  "points ask": ["<point> --kind FILE --inputs JSON --subject ID [--candidates JSON]", "points", "ask", "points-write"],
  "points answer": ["<id> --kind FILE --answer OPTION --by NAME [--note TEXT]", "points", "answer", "points-write"],
  "points retract": ["<id> --kind FILE --by NAME [--note TEXT]", "points", "retract", "points-write"],
  "work claim": ["<id> --kind FILE --holder NAME", "work", "claim", "work-lease"],
  "work renew": ["<id> --kind FILE --holder NAME --token TOKEN", "work", "renew", "work-lease"],
  "work evidence": ["<id> --kind FILE --holder NAME --token TOKEN --from JSON", "work", "evidence", "work-evidence"],
  "work release": ["<id> --kind FILE --holder NAME --token TOKEN --outcome OUTCOME", "work", "release", "work-lease"],
  "runs start": ["--from JSON", "runs", "start", "runs-write"],
  "runs end": ["<id> --from JSON", "runs", "end", "runs-write"],
  "runs record": ["--from JSON", "runs", "record", "runs-write"],
  "box listing set": ["<member> --from JSON [--cover PNG]", "members", "setListing", "box-listing-write"],
  "wip save": ["[--label TEXT] [--by NAME]", "wip", "save", "wip-write"],
  "wip restore": ["<snapshot> [--by NAME]", "wip", "restore", "wip-write"],
  "work history": ["<id> --kind FILE", "work", "history"],
  records: ["--kind FILE [--uncommitted]", "records", "list"],
  points: ["--kind FILE", "points", "list"],
  runs: ["", "runs", "list"],
  wip: ["", "wip", "list"],
  ls: ["", "members", "list"],
  status: ["<environment>", "members", "status"],
  graph: ["", "overview", "graph"],
  check: ["", "overview", "check"],
};

function parseJson(flag, text) {
  let value;
  try {
    value = JSON.parse(text === "-" ? new TextDecoder().decode(readFileSync(0)) : text);
  } catch (error) {
    throw new Refusal("usage", `--${flag} is not JSON: ${error.message}`);
  }
  if (value?.constructor !== Object) throw new Refusal("usage", `--${flag} must be a JSON object`);
  return value;
}

function parseArguments(name, usage, args) {
  const misused = (why) => new Refusal("usage", `${why}. Usage: workspace ${name} ${usage} [--json]`);
  const operands = [...usage.matchAll(/<(\w+)>/g)].map(([, operand]) => operand);
  const flags = [...`${usage} [--json]`.matchAll(/(\[)?--(\w+)( [A-Z]+)?/g)];
  const options = Object.fromEntries(flags.map(([, , flag, value]) => [flag, { type: value ? "string" : "boolean" }]));
  let parsed;
  try {
    parsed = parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw misused(error.message);
  }
  const { values, positionals } = parsed;
  const missing = flags.find(([, optional, flag]) => !optional && values[flag] === undefined);
  if (missing) throw misused(`--${missing[2]} is missing`);
  if (positionals.length !== operands.length) throw misused("the number of operands is wrong");
  for (const flag of JSON_FLAGS) if (flag in values) values[flag] = parseJson(flag, values[flag]);
  return { ...values, ...Object.fromEntries(operands.map((operand, index) => [operand, positionals[index]])) };
}

async function perform(name, args) {
  const [usage, module, action, schema] = COMMANDS[name];
  const params = parseArguments(name, usage, args);
  const { [action]: run } = await import(`./${module}.mjs`);
  return schema ? withLock(() => run(params)) : run(params);
}

const argv = process.argv.slice(2);
const wordsOf = (name) => ["workspace", ...name.split(" ")];
const name = Object.keys(COMMANDS).find((known) => wordsOf(known).every((word, index) => argv[index] === word));
if (name === undefined) {
  console.error("Usage:");
  for (const [known, [usage]] of Object.entries(COMMANDS)) console.error(`  workspace ${known} ${usage}`.trimEnd());
  process.exit(2);
}

const schema = COMMANDS[name][3];
let document;
try {
  document = await perform(name, argv.slice(wordsOf(name).length));
} catch (error) {
  const { code, details } = error instanceof Refusal ? error : { code: "failed" };
  document = { error: { code, message: error.message }, ...details };
  process.exitCode = 1;
}

// The lease commands are for people too, and print JSON only on request.
if (schema === "work-lease" && !argv.includes("--json"))
  console.log(document.error?.message ?? `${document.event}: ${document.lease.item}, token ${document.lease.token}`);
else console.log(JSON.stringify({ $schema: schema && `urn:concordat:workspace:${schema}`, ...document }, null, 2));
