import { dirname, resolve } from "node:path";
import { errorInFile } from "../files/data-file.ts";
import { unregisteredCodes } from "../match/code-families.ts";
import type { SpecText } from "../model/audit-settings.ts";
import type { WrittenSettings } from "../model/format.ts";
import { specsOf } from "./revisions.ts";
import type { SuiteFile } from "./suite-file.ts";

/** The format's own paths start from its root, which need not be the suite file's folder. */
function mergeSpec({ spec = {}, root }: WrittenSettings, written: SpecText): SpecText {
  const from = written.files ? {} : { root: spec.root ?? root };
  const uncovered = written.uncovered ?? (root && spec.uncovered ? resolve(root, spec.uncovered) : spec.uncovered);
  return { ...spec, ...written, ...from, uncovered };
}

/** A suite with revisions has the table of its newest. Throws `FileError`. */
async function withCodeTable(settings: WrittenSettings, { path, data }: SuiteFile): Promise<WrittenSettings> {
  const { codes } = settings;
  if (codes?.table === undefined) return settings;
  const { readCodeTable } = await import("../spec/code-table.ts");
  const families = await readCodeTable(codes.table, { spec: specsOf(settings).at(-1)?.spec, root: dirname(path) });
  if (!families.ok) throw errorInFile(data, [{ path: ["codes", "table"], message: `codes.table: ${families.error}` }]);
  return { ...settings, codes: { ...codes, families: families.value } };
}

function withEnforcedCodes(settings: WrittenSettings): WrittenSettings {
  const { codes, everyAnswer } = settings;
  if (!codes?.enforce) return settings;
  return {
    ...settings,
    everyAnswer: (envelope, testCase) => [
      ...(everyAnswer?.(envelope, testCase) ?? []),
      ...unregisteredCodes(envelope, codes),
    ],
  };
}

/** A suite file's settings replace the format's, except that it adds to the spec, the variables, the stubs and the free paths. */
export async function mergeSettings(
  ofFormat: WrittenSettings,
  suiteFile: SuiteFile | undefined,
): Promise<WrittenSettings> {
  if (!suiteFile) return withEnforcedCodes(ofFormat);
  const { spec = {}, stubs, mutants, env } = suiteFile.overrides;
  const merged = { ...ofFormat, ...suiteFile.overrides };
  if (ofFormat.spec) merged.spec = mergeSpec(ofFormat, spec);
  if (env) merged.env = { ...ofFormat.env, ...env };
  if (stubs) merged.stubs = { ...ofFormat.stubs, ...stubs };
  if (mutants) {
    const free = [...(ofFormat.mutants?.free ?? []), ...(mutants.free ?? [])];
    merged.mutants = { ...ofFormat.mutants, ...mutants, free };
  }
  return withEnforcedCodes(await withCodeTable(merged, suiteFile));
}
