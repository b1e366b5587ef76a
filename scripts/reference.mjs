// Writes the manual's tables of flags and config keys from the table of options. With --check it only says what is out of date.
import { readFileSync, writeFileSync } from "node:fs";
import { createJiti } from "jiti";

const jiti = createJiti(import.meta.url);
const source = (path) => jiti.import(`../src/${path}.ts`);
const { CONFIG_KEYS, OPTIONS } = await source("model/options");
const { implementationSchema } = await source("model/schemas/config-file");
const { helpOf } = await source("cli/help");
const { COMMANDS } = await source("cli/program");

/** A flag that means the same in this many commands is described once. */
const SHARED_FROM = 3;

const VALUES = {
  switch: "`true` or `false`",
  text: "Text",
  list: "One value, or a list",
  count: "A whole number",
  duration: "A duration",
  timeLimit: "A duration, or `none`",
  size: "A size",
  level: "A level",
  settings: "A map",
  digest: "A digest",
  urlPath: "A URL's path",
  claim: "A map",
  implementations: "A map",
};

const code = (text) => `\`${text}\``;
const nameOf = (flag) => /--[\w-]+/.exec(flag)[0];

/** Help is plain text. Its flags and addresses become code, and nothing else in it may act as Markdown. */
function sentence(help) {
  const parts = help.replace(/^[a-z]/, (letter) => letter.toUpperCase()).split(/(--[a-z][\w-]*|\b\w+:\/\/[^\s,;]+)/);
  return parts.map((part, index) => (index % 2 ? code(part) : part.replace(/[\\*<[]/g, "\\$&"))).join("");
}

function table(heads, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(heads), `|${"---|".repeat(heads.length)}`, ...rows.map(line)].join("\n");
}

async function describeCommand([name, load]) {
  const { default: definition } = await load();
  const flags = [
    ...definition.options
      .filter((key) => OPTIONS[key].flag)
      .map((key) => ({ flag: OPTIONS[key].flag, help: helpOf(key, name, definition) })),
    ...(definition.formatFlags ?? []).map(({ flags: flag, description: help }) => ({ flag, help })),
  ];
  return { ...definition, name, flags };
}

async function flagTables() {
  const commands = [];
  for (const entry of Object.entries(COMMANDS)) commands.push(await describeCommand(entry));
  const isSame = (one) => (other) => one.flag === other.flag && one.help === other.help;
  const takersOf = (one) => commands.filter(({ flags }) => flags.some(isSame(one))).map(({ name }) => name);
  const isShared = (one) => takersOf(one).length >= SHARED_FROM;
  const row = ({ flag, help }) => [code(flag), sentence(help)];
  const sectionOf = ({ name, description, usage, operands, flags }) => {
    const own = [
      ...Object.entries(operands).map(([flag, help]) => ({ flag, help })),
      ...flags.filter((one) => !isShared(one)),
    ];
    const shared = flags.filter(isShared).map(({ flag }) => code(nameOf(flag)));
    return [
      `## ${name}`,
      code(`concordat ${name} ${usage ?? ["[options]", ...Object.keys(operands)].join(" ")}`),
      sentence(description).replace(/\.?$/, "."),
      own.length > 0 && table(["Argument or flag", "Meaning"], own.map(row)),
      shared.length > 0 && `It also takes these [shared flags](#shared-flags): ${shared.join(", ")}.`,
    ].filter(Boolean);
  };
  const shared = commands
    .flatMap(({ flags }) => flags.filter(isShared))
    .filter((one, index, all) => all.findIndex(isSame(one)) === index)
    .map((one) => [...row(one), takersOf(one).join(", ")]);
  return [...commands.flatMap(sectionOf), "## Shared flags", table(["Flag", "Meaning", "Commands"], shared)].join(
    "\n\n",
  );
}

function configTable() {
  const row = (key) => {
    const { flag, type, help } = OPTIONS[key];
    return [code(key), VALUES[type], flag ? code(nameOf(flag)) : "", sentence(help)];
  };
  return table(["Key", "Value", "Flag", "Meaning"], CONFIG_KEYS.map(row));
}

function implementationTable() {
  const rows = Object.entries(implementationSchema.shape).map(([key, { description }]) => [
    code(key),
    sentence(description),
  ]);
  return table(["Key of an implementation", "Meaning"], rows);
}

const REGIONS = [
  ["flags.md", "flags", await flagTables()],
  ["config.md", "config keys", configTable()],
  ["config.md", "implementation keys", implementationTable()],
];

for (const [page, name, content] of REGIONS) {
  const file = new URL(`../docs/reference/${page}`, import.meta.url);
  const text = readFileSync(file, "utf8").replaceAll("\r\n", "\n");
  const [start, end] = [`<!-- ${name}: written by npm run reference -->`, `<!-- end of ${name} -->`];
  const region = new RegExp(`${start}.*${end}`, "s");
  if (!region.test(text)) throw new Error(`docs/reference/${page} must hold ${start} and ${end}`);
  const current = text.replace(region, () => `${start}\n\n${content}\n\n${end}`);
  if (current === text) continue;
  if (process.argv.includes("--check")) {
    console.error(`The ${name} in docs/reference/${page} are out of date. Run: npm run reference`);
    process.exitCode = 1;
  } else writeFileSync(file, current);
}
