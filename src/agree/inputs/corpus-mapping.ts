import { UsageError } from "../../base/errors.ts";
import { getOwn, isRecord, valueAt } from "../../base/json.ts";
import { parseJson } from "../../base/parse-json.ts";
import { unknownName } from "../../base/suggest.ts";
import { shellWord } from "../../base/text.ts";
import type { Subject, Texts } from "../../model/agreement-hooks.ts";
import type { Case } from "../../model/case.ts";
import type { Options } from "../../model/options.ts";
import type { Suite } from "../../model/suite.ts";
import { isListable } from "../../run/suite-kinds.ts";

/** `field` is a path in the operation's input, such as `text` or `document.body`. */
export type MappingOptions = Options<"operation" | "field">;

/** How the files of a corpus become calls. */
export interface CorpusMapping extends Pick<Subject, "unit" | "takes" | "toCall"> {
  /** The case that those calls are modelled on. */
  model?: Case;
}

function onlyText(texts: Texts): string {
  return Object.values(texts)[0] ?? "";
}

function withValueAt(root: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value;
  const record = isRecord(root) ? root : {};
  return { ...record, [key]: withValueAt(getOwn(record, key), rest, value) };
}

/** Other keys that every case of the operation has are taken from the first, since the operation may need them. */
function mappingByField(operation: string, field: string, cases: readonly Case[]): CorpusMapping {
  const inputs = cases.map(({ input }) => input).filter(isRecord);
  const needed = Object.fromEntries(
    Object.entries(inputs[0] ?? {}).filter(([key]) => inputs.every((input) => Object.hasOwn(input, key))),
  );
  const values = inputs.map((input) => valueAt(input, field)).filter((value) => value !== undefined);
  const takesJson = values.filter((value) => typeof value !== "string").length > values.length / 2;
  return {
    unit: "file",
    model: cases[0],
    toCall(texts) {
      const value = takesJson ? parseJson(onlyText(texts)) : onlyText(texts);
      return { operation, input: withValueAt(needed, field.split("."), value) };
    },
  };
}

/** Each file stands in for the one text of the operation's first case that has just one. */
function mappingByCase(subject: Subject, operation: string, cases: readonly Case[]): CorpusMapping | undefined {
  for (const model of cases) {
    const like = { operation, input: model.input };
    const [name, ...others] = Object.keys(subject.toTexts(like) ?? {});
    if (name !== undefined && others.length === 0)
      return { unit: "file", model, toCall: (texts) => subject.toCall({ [name]: onlyText(texts) }, like) };
  }
  return undefined;
}

function operationsOf(suite: Suite): Set<string> {
  return new Set([...suite.cases.flatMap(({ operation }) => operation ?? []), ...Object.keys(suite.operations ?? {})]);
}

/** With a mistyped name every implementation would reject every file, and so agree. */
function checkNames(suite: Suite, operation: string, field: string | undefined, cases: readonly Case[]): void {
  // What a case with several calls asks is not known before it runs.
  if (!isListable(suite) || suite.cases.some((testCase) => testCase.operation === undefined)) return;
  const operations = operationsOf(suite);
  if (!operations.has(operation))
    throw new UsageError(`--operation: ${unknownName("operation", operation, operations)}`);
  const fields = new Set(cases.flatMap(({ input }) => (isRecord(input) ? Object.keys(input) : [])));
  const outermost = field?.split(".")[0];
  if (outermost !== undefined && fields.size > 0 && !fields.has(outermost))
    throw new UsageError(`--field: for ${operation}, ${unknownName("field", outermost, fields)}`);
}

function askForFlags(suite: Suite, { operation, field }: MappingOptions): UsageError {
  const model = suite.cases.find((testCase) => operation === undefined || testCase.operation === operation);
  const flags = [`--operation ${shellWord(operation ?? model?.operation ?? "parse")}`];
  const [firstField = "text"] = isRecord(model?.input) ? Object.keys(model.input) : [];
  if (!suite.subject?.needsLike) flags.push(`--field ${shellWord(field ?? firstField)}`);
  return new UsageError(`--corpus needs to know the call that takes a file. Name it, as in ${flags.join(" ")}.`);
}

export function mappingFor(suite: Suite, options: MappingOptions): CorpusMapping {
  const { subject } = suite;
  const { operation, field } = options;
  if (subject && !subject.needsLike && operation === undefined && field === undefined) return subject;
  if (operation === undefined) throw askForFlags(suite, options);
  const cases = suite.cases.filter((testCase) => testCase.operation === operation);
  checkNames(suite, operation, field, cases);
  if (field !== undefined) return mappingByField(operation, field, cases);
  if (!subject) throw askForFlags(suite, options);
  const mapping = mappingByCase(subject, operation, cases);
  if (mapping) return mapping;
  throw new UsageError(`--operation: no case of ${operation} takes exactly one text file. Name another operation.`);
}
