import { dirname } from "node:path";
import { isFolder, isScript } from "../../base/paths.ts";
import { errorInFile } from "../../files/data-file.ts";
import type { LoadContext } from "../../model/format.ts";
import { caseFieldsSchema, stepSchema } from "../../model/schemas/case-file.ts";
import { fields } from "../../model/schemas/common.ts";
import type { CaseSettings } from "../../model/suite-definition.ts";
import { PROTOCOLS } from "../protocols/registry.ts";
import type { SuiteFile } from "../suite-file.ts";
import type { SuiteContext } from "./build-context.ts";
import { StepBuilder } from "./build-step.ts";
import { Judging } from "./judging.ts";
import { TextFiles } from "./text-files.ts";

/** `own` is what a format says in place of the suite file. Throws `FileError` when a `before` step is wrong. */
export async function suiteContextOf(context: LoadContext, own: CaseSettings = {}): Promise<SuiteContext> {
  const suiteFile = context.suiteFile as SuiteFile | undefined;
  // Only the keys that are used are read, so that the others are still refused.
  const { assertions, masks, projections } = suiteFile?.settings ?? {};
  const settings = { ...suiteFile?.overrides, assertions, masks, projections, ...own };
  const { operations, values } = settings;
  const root = isFolder(context.path) ? context.path : dirname(context.path);
  const protocol = settings.protocol && (await PROTOCOLS[settings.protocol].steps());
  const judging = new Judging(settings);
  const suite: SuiteContext = {
    root,
    operations,
    values,
    judging,
    textFiles: new TextFiles(root),
    protocol,
    caseSchema: protocol
      ? fields({ ...protocol.fields, ...protocol.opening?.fields, ...caseFieldsSchema.shape })
      : caseFieldsSchema,
    stepSchema: protocol ? fields({ ...protocol.fields, ...stepSchema.shape }) : stepSchema,
    before: [],
    implied: {
      values,
      expectsPatterns: true,
      stubs: protocol?.stubs,
      holdsBack: protocol?.holdsBack,
      shapeAnswer(...answer) {
        const shaped = judging.shapeAnswer(...answer);
        return protocol?.comparedPart?.(shaped) ?? shaped;
      },
    },
  };
  if (!suiteFile?.settings.before) return suite;
  const builder = new StepBuilder({ ...suite, folder: dirname(suiteFile.path), fromCode: isScript(suiteFile.path) });
  const before = builder.steps(suiteFile.settings.before, "before");
  if (builder.problems.length > 0) throw errorInFile(suiteFile.data, builder.problems);
  return { ...suite, before };
}
