import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { systemCause, UsageError } from "../../base/errors.ts";
import { getOwn } from "../../base/json.ts";
import { displayPath } from "../../base/paths.ts";
import { unknownName } from "../../base/suggest.ts";
import { printable, shellWord } from "../../base/text.ts";
import type { Scaffold } from "../../formats/protocols/protocol.ts";
import { PROTOCOL_NAMES, PROTOCOLS } from "../../formats/protocols/registry.ts";
import { findSuiteFile } from "../../formats/suite-file.ts";
import type { Streams } from "../../model/reporter.ts";
import { print } from "../../report/terminal.ts";
import { findConfigFile } from "../../run/config.ts";
import { defineCommand } from "../command.ts";
import { ADAPTERS, SUITE_FILES } from "../templates/halving.ts";

function refuseExisting(paths: readonly string[]): never {
  throw new UsageError(
    `Nothing was written, since there is already ${paths.map(displayPath).join(", ")}. Name another folder, as in \`concordat init my-suite\`.`,
  );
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
  const existing = findSuiteFile(folder);
  if (existing) refuseExisting([existing]);
  const { "concordat.config.yaml": _, ...withoutConfig } = files;
  writeNew(io, folder, findConfigFile(folder) ? withoutConfig : files);
  const path = join(folder, implementation);
  const flags = `${shellWord(folder)} --impl ${shellWord(args ? `node ${shellWord(path)} ${args}` : path)}`;
  return [`concordat run ${flags}`, `concordat audit ${flags}`];
}

function initAdapter(io: Streams, folder: string, language: string): string[] {
  const template = getOwn(ADAPTERS, language);
  if (!template) throw new UsageError(`--adapter: ${unknownName("language", language, Object.keys(ADAPTERS))}`);
  writeNew(io, folder, { [template.file]: template.text });
  const path = join(folder, template.file);
  const impl = `--impl ${shellWord(template.runner ? `${template.runner} ${shellWord(path)}` : path)}`;
  return [`concordat probe ${impl}`, `concordat run ${findSuiteFile(folder) ? shellWord(folder) : "SUITE"} ${impl}`];
}

export default defineCommand({
  description: "Scaffold a suite or an adapter; nothing is overwritten",
  operands: { "[folder]": "where to write (default: .)" },
  options: ["adapter", "protocol"],
  choices: { adapter: Object.keys(ADAPTERS), protocol: PROTOCOL_NAMES },
  examples: ["concordat init my-suite", "concordat init --adapter python", "concordat init --protocol http"],
  async run({ operands: [folder = "."], flags: { adapter, protocol }, io }) {
    if (adapter !== undefined && protocol !== undefined)
      throw new UsageError("A suite with a --protocol needs no --adapter. Give one of the two.");
    const next =
      adapter === undefined ? initSuite(io, folder, await scaffoldFor(protocol)) : initAdapter(io, folder, adapter);
    print(io, `\nNext:\n${next.map((line) => `  ${line}\n`).join("")}`);
    return 0;
  },
});
