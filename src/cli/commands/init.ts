import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { listOf } from "../../base/collections.ts";
import { systemCause, UsageError } from "../../base/errors.ts";
import { getOwn } from "../../base/json.ts";
import { displayPath } from "../../base/paths.ts";
import { unknownName } from "../../base/suggest.ts";
import { printable, shellWord } from "../../base/text.ts";
import type { Scaffold } from "../../formats/protocols/protocol.ts";
import { PROTOCOL_NAMES, PROTOCOLS } from "../../formats/protocols/registry.ts";
import { PUBLIC_SUITES } from "../../formats/public/upstreams.ts";
import { findSuiteFile } from "../../formats/suite-file.ts";
import type { Streams } from "../../model/reporter.ts";
import { print } from "../../report/terminal.ts";
import { findConfigFile } from "../../run/config.ts";
import { defineCommand, type Flags } from "../command.ts";
import { ADAPTERS } from "../templates/adapters.ts";
import { adoptedSuiteFile } from "../templates/adopted-suite.ts";
import { SUITE_FILES } from "../templates/halving.ts";
import { pinnedSuiteFile } from "../templates/pinned-suite.ts";

/** Each chooses what is written. */
const KINDS = ["adapter", "protocol", "format", "adopt"] as const;

function refuseExisting(paths: readonly string[]): never {
  throw new UsageError(
    `Nothing was written, since there is already ${paths.map(displayPath).join(", ")}. Name another folder, as in \`concordat init my-suite\`.`,
  );
}

function refuseSecondSuite(folder: string): void {
  const existing = findSuiteFile(folder);
  if (existing) refuseExisting([existing]);
}

/** Writes all the files, or none of them. */
function writeNew(io: Streams, folder: string, files: Readonly<Record<string, string>>): void {
  const paths = Object.keys(files).map((name) => join(folder, name));
  try {
    const existing = paths.filter((path) => lstatSync(path, { throwIfNoEntry: false }));
    if (existing.length > 0) refuseExisting(existing);
    for (const path of paths) mkdirSync(dirname(path), { recursive: true });
    for (const [name, text] of Object.entries(files))
      writeFileSync(join(folder, name), text, { flag: "wx", mode: text.startsWith("#!") ? 0o777 : 0o666 });
  } catch (error) {
    throw error instanceof UsageError
      ? error
      : new UsageError(`Cannot write in ${folder}: ${systemCause(error)}. Name another folder.`);
  }
  for (const path of paths) print(io, `wrote ${printable(displayPath(path))}\n`);
}

async function scaffoldFor(protocol: string | undefined): Promise<Scaffold> {
  if (protocol === undefined) return { files: SUITE_FILES, implementation: "reference.mjs" };
  const descriptor = getOwn(PROTOCOLS, protocol);
  if (!descriptor) throw new UsageError(`--protocol: ${unknownName("protocol", protocol, PROTOCOL_NAMES)}`);
  return descriptor.scaffold();
}

function initSuite(io: Streams, folder: string, { files, implementation, args }: Scaffold): string[] {
  refuseSecondSuite(folder);
  const { "concordat.config.yaml": _, ...withoutConfig } = files;
  writeNew(io, folder, findConfigFile(folder) ? withoutConfig : files);
  const path = join(folder, implementation);
  const flags = `${shellWord(folder)} --impl ${shellWord(args ? `${shellWord(path)} ${args}` : path)}`;
  return [`concordat run ${flags}`, `concordat audit ${flags}`];
}

function initAdapter(io: Streams, folder: string, language: string): string[] {
  const template = getOwn(ADAPTERS, language);
  if (!template) throw new UsageError(`--adapter: ${unknownName("language", language, Object.keys(ADAPTERS))}`);
  writeNew(io, folder, template.files);
  const impl = `--impl ${shellWord(template.target(folder))}`;
  return [
    ...listOf(template.build?.(folder).map(shellWord).join(" ")),
    `concordat probe ${impl}`,
    `concordat run ${findSuiteFile(folder) ? shellWord(folder) : "SUITE"} ${impl}`,
  ];
}

async function initAdopted(io: Streams, folder: string, tests: string): Promise<string[]> {
  refuseSecondSuite(folder);
  writeNew(io, folder, { "suite.mjs": await adoptedSuiteFile(tests, folder) });
  return [`# Finish each TODO in ${printable(join(folder, "suite.mjs"))}.`, `concordat list ${shellWord(folder)}`];
}

async function initPinned(io: Streams, folder: string, name: string): Promise<string[]> {
  refuseSecondSuite(folder);
  writeNew(io, folder, { "suite.yaml": await pinnedSuiteFile(name) });
  return [`concordat list ${shellWord(folder)}`, `concordat run ${shellWord(folder)} --impl ADAPTER`];
}

/** Gives the commands to run next. */
async function init(io: Streams, folder: string, flags: Flags<(typeof KINDS)[number]>): Promise<string[]> {
  const given = KINDS.filter((kind) => flags[kind] !== undefined).map((kind) => `--${kind}`);
  if (given.length > 1) throw new UsageError(`${given.join(" and ")} do not go together. Give one of them.`);
  if (flags.adapter !== undefined) return initAdapter(io, folder, flags.adapter);
  if (flags.format !== undefined) return initPinned(io, folder, flags.format);
  if (flags.adopt !== undefined) return initAdopted(io, folder, flags.adopt);
  return initSuite(io, folder, await scaffoldFor(flags.protocol));
}

export default defineCommand({
  description: "Write a starter suite or adapter, without overwriting any file",
  operands: { "[folder]": "where to write (default: .)" },
  options: KINDS,
  choices: { adapter: Object.keys(ADAPTERS), protocol: PROTOCOL_NAMES, format: Object.keys(PUBLIC_SUITES) },
  examples: [
    "concordat init my-suite",
    "concordat init toml-suite --format toml",
    "concordat init my-suite --adopt their-tests",
    "concordat init --adapter python",
    "concordat init --protocol http",
  ],
  async run({ operands: [folder = "."], flags, io }) {
    const next = await init(io, folder, flags);
    print(io, `\nNext:\n${next.map((line) => `  ${line}\n`).join("")}`);
    return 0;
  },
});
