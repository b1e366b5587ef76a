import { join } from "node:path";
import { displayPath, isFile } from "../../base/paths.ts";
import { errorInFile, readJsonFile } from "../../files/data-file.ts";
import { readBytes } from "../../files/read.ts";
import type { Case } from "../../model/case.ts";
import { defineFormat } from "../../model/format.ts";
import { CallCase, gatesOf } from "../call-case.ts";
import { choiceOption } from "../options.ts";
import { DECODE, documents, ENCODE, judgeValid, plainestDocuments, sameAnswer, tomlFilter } from "./calls.ts";
import { testsFolder } from "./detector.ts";
import { checkTagged } from "./tagged.ts";
import { chooseVersion, DEFAULT_VERSION, findInputs, refuseUnlistedTests } from "./test-files.ts";

const OPERATIONS = { false: [DECODE], true: [ENCODE], both: [DECODE, ENCODE] };

async function readExpected(path: string): Promise<unknown> {
  const data = await readJsonFile(path);
  const problems = checkTagged(data.value);
  if (problems.length > 0) throw errorInFile(data, problems);
  return data.value;
}

/** The decoder test of a `.toml` file and, for a valid one, its encoder test. */
async function readPair(tests: string, name: string, version: string): Promise<Case[]> {
  const id = name.slice(0, -".toml".length);
  const common = { source: { file: displayPath(join(tests, name)), line: 1 }, gates: gatesOf() };
  const input = { base64: readBytes(join(tests, name)).toString("base64"), version };
  if (/^invalid/i.test(id)) return [new CallCase({ ...common, id, operation: DECODE, input, expect: { ok: false } })];
  const tagged = await readExpected(join(tests, isFile(join(tests, `${id}.JSON`)) ? `${id}.JSON` : `${id}.json`));
  const valid = { ...common, expect: { ok: true, result: tagged } };
  return [
    new CallCase({ ...valid, id, operation: DECODE, input }, judgeValid),
    new CallCase(
      { ...valid, id: id.replace(/^valid/i, "encoder"), operation: ENCODE, input: { tagged, version } },
      judgeValid,
    ),
  ];
}

export default defineFormat({
  name: "toml",
  options: {
    version: `the version of TOML (default: that of version.toml, or ${DEFAULT_VERSION})`,
    encoder: "`true` tests an encoder instead of a decoder; `both` tests an adapter that encodes and decodes",
  },
  async load(context) {
    const tests = testsFolder(context.path);
    const version = chooseVersion(tests, context);
    const operations = OPERATIONS[choiceOption(context, "encoder", ["false", "true", "both"])];
    const cases: Case[] = [];
    for (const name of await findInputs(tests, version, context))
      cases.push(...((await context.attempt(() => readPair(tests, name, version))) ?? []));
    await refuseUnlistedTests(tests, context);
    return {
      name: "toml",
      version,
      cases: operations.flatMap((operation) => cases.filter((testCase) => testCase.operation === operation)),
      conventions: {
        command: tomlFilter,
        samples: () => (operations.includes(DECODE) ? plainestDocuments(version) : []),
      },
      operations: Object.fromEntries(operations.map((operation) => [operation, []])),
      sameAnswer,
      subject: operations.includes(DECODE) ? documents(version) : undefined,
    };
  },
});
