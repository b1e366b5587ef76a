import { dirname } from "node:path";
import type { JsonObject } from "../../base/json.ts";
import { isFolder, isScript } from "../../base/paths.ts";
import { errorInFile } from "../../files/data-file.ts";
import type { LoadContext } from "../../model/format.ts";
import type { CaseSettings } from "../../model/suite-definition.ts";
import { PROTOCOLS } from "../protocols/registry.ts";
import type { SuiteFile } from "../suite-file.ts";
import type { SuiteContext } from "./build-context.ts";
import { StepBuilder } from "./build-step.ts";
import { FieldChecker } from "./field-checker.ts";
import { Judging } from "./judging.ts";
import { paramsOf, problemsOfParams, withParamsAsSteps } from "./params.ts";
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
  const judging = new Judging(settings, protocol?.undecided);
  const defaults = suiteFile?.settings.params;
  const params = defaults && paramsOf(defaults, context.options);
  const origins = new Set<string>();
  const checker = new FieldChecker(protocol);
  if (suiteFile?.settings.before) await checker.loadSchemas();
  const suite: SuiteContext = {
    root,
    operations,
    values,
    judging,
    textFiles: new TextFiles(root),
    protocol,
    checker,
    params,
    origins,
    before: [],
    implied: {
      values,
      params,
      origins,
      expectsPatterns: true,
      stubs: protocol?.stubs,
      holdsBack: protocol?.holdsBack,
      shapeAnswer(...answer) {
        const shaped = judging.shapeAnswer(...answer);
        return protocol?.comparedPart?.(shaped) ?? shaped;
      },
    },
  };
  return suiteFile ? withCommonParts(suite, suiteFile) : suite;
}

/** Adds the suite's `request` and `before`. */
function withCommonParts(suite: SuiteContext, { path, data, settings }: SuiteFile): SuiteContext {
  const { protocol, params } = suite;
  const [steps = [], written] = [settings.before, settings.request].map((part) =>
    params ? withParamsAsSteps(part) : part,
  ) as [unknown[] | undefined, JsonObject | undefined];
  const place = { folder: dirname(path), fromCode: isScript(path) };
  const reader = new StepBuilder({ ...suite, ...place });
  const request = written && reader.defaults(written, false);
  const problems = [...problemsOfParams(params), ...reader.problems];
  const taker = [protocol, protocol?.opening].find((one) => one && "request" in one.fields);
  if (request) taker?.toCall({ request }, (at, message) => problems.push({ path: at, message }));
  if (request && !taker)
    problems.push({ path: ["request"], message: "`request` is for `protocol: http` and `websocket`. Remove it." });
  if (problems.length > 0) throw errorInFile(data, problems);
  const builder = new StepBuilder({ ...suite, ...place, request });
  const before = builder.steps(steps, "before");
  if (request) builder.defaults(request, true);
  if (builder.problems.length > 0) throw errorInFile(data, builder.problems);
  return { ...suite, request, before };
}
