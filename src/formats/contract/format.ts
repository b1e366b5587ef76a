import { dirname } from "node:path";
import { UsageError } from "../../base/errors.ts";
import { formatPath, valueAt } from "../../base/json.ts";
import { displayPath, isScript } from "../../base/paths.ts";
import { importUserModule } from "../../files/import-module.ts";
import { fileError, readText } from "../../files/read.ts";
import type { Envelope } from "../../model/adapter.ts";
import type { Case, CaseInfo, Mismatch } from "../../model/case.ts";
import { defineFormat, type LoadContext } from "../../model/format.ts";
import { splitCommand } from "../../process/command.ts";
import { isContract } from "../../writers/brand.ts";
import { actionOf, type Contract } from "../../writers/contract.ts";
import { checkContract } from "../../writers/define-contract.ts";
import { anchorHost } from "../../writers/host-command.ts";
import { caseIdOf, type Part, partsOf } from "../../writers/outcome.ts";
import { compileSchemas } from "../../writers/schemas.ts";
import { writerAdapter } from "./adapter.ts";

/** A command in a suite file starts from that file's folder, and one on the command line from the working directory. */
function chosenHost({ options: { command }, suiteFile }: LoadContext): string[] | undefined {
  if (command === undefined) return undefined;
  const words = splitCommand(command);
  if (words.length === 0) throw new UsageError("--set command= needs the host's command, as in --set command=./host.");
  const isInFile = suiteFile && valueAt(suiteFile.settings, "set.command") === command;
  return anchorHost(words, isInFile ? dirname(suiteFile.path) : ".");
}

async function loadContract(path: string, command: string[] | undefined): Promise<Contract> {
  const exported = isScript(path) ? (await importUserModule(path)).default : undefined;
  if (!isContract(exported))
    throw fileError(path, "is not a contract. Name a script that has `export default defineContract({ … })`.");
  const written = exported as Contract;
  checkContract(written);
  const contract = {
    ...written,
    host: { ...written.host, command: command ?? anchorHost(written.host.command, dirname(path)) },
  };
  await compileSchemas(contract);
  return contract;
}

/** Only an empty list of problems is a pass, whatever else a recording or a stub may answer. */
function mismatchesIn(envelope: Envelope): Mismatch[] {
  const problems = valueAt(envelope, "result.problems");
  if (envelope.ok !== true) return [{ path: "ok", expected: true, actual: envelope.ok }];
  if (!Array.isArray(problems)) return [{ path: "result.problems", expected: [], actual: problems }];
  return problems.map((problem) => ({ path: formatPath([]), message: String(problem) }));
}

/** As much of what decides a step's verdict as is data. */
function detailOf(contract: Contract, id: string, action: string): CaseInfo["detail"] {
  const { words, jsonFlag, output, schema } = actionOf(contract, action);
  const params = contract.steps.find((step) => step.id === id)?.params;
  return { action, words, jsonFlag, output, schema, params: typeof params === "function" ? undefined : params };
}

/** The line that names a part, where the contract's own file spells it out. */
function lineOf(part: Part, lines: readonly string[]): number | undefined {
  const marks = part.kind === "step" ? [`id: "${part.id}"`, `id: '${part.id}'`] : [` ${part.name}: {`];
  return lines.findIndex((line) => marks.some((mark) => line.includes(mark))) + 1 || undefined;
}

export default defineFormat({
  name: "contract",
  options: { command: "The host's program and leading arguments, in place of the contract's" },
  async load(context) {
    const { path } = context;
    const command = chosenHost(context);
    const contract = await loadContract(path, command);
    const lines = readText(path).split("\n");
    const toCase = (part: Part): Case => ({
      id: caseIdOf(part),
      source: { file: displayPath(path), line: lineOf(part, lines) },
      gates: {},
      detail: part.kind === "step" ? detailOf(contract, part.id, part.action) : undefined,
      check: async (ask) => mismatchesIn(await ask(caseIdOf(part), {})),
    });
    return {
      name: contract.name,
      version: contract.version,
      hostEnv: contract.host.env,
      cases: partsOf(contract).map(toCase),
      drive: (...given) => writerAdapter({ contract, command }, ...given),
    };
  },
});
