import { dirname } from "node:path";
import { UsageError } from "../base/errors.ts";
import { formatSource } from "../base/problem.ts";
import { firstOf, plural, printable } from "../base/text.ts";
import { checkDestinations } from "../files/destinations.ts";
import { loadSuite } from "../formats/load-suite.ts";
import { specsOf } from "../formats/revisions.ts";
import { findSuiteFile, readSuiteFile } from "../formats/suite-file.ts";
import type { SuiteOptions } from "../model/config.ts";
import type { Options } from "../model/options.ts";
import { atRevision } from "../model/revisions.ts";
import { type Draft, updateRequirements } from "../spec/draft-requirements.ts";
import { readSpec, type SpecOfSuite } from "../spec/read-spec.ts";

type DraftOptions = SuiteOptions & Options<"revision">;

const MOST_NAMED = 10;

/** Requirements are drafted before the cases that cite them, so a suite file that names the spec is enough. */
async function specOf(path: string, { revision, ...options }: DraftOptions): Promise<SpecOfSuite> {
  const found = findSuiteFile(path);
  const specs = found === undefined ? [] : specsOf((await readSuiteFile(found)).settings);
  const { spec } = specs.findLast(({ name }) => revision === undefined || name === String(revision)) ?? {};
  if (found !== undefined && spec?.files) return { spec, root: dirname(found) };
  const suite = await loadSuite(path, options);
  return revision === undefined ? suite : atRevision(suite, String(revision));
}

/** Writes the sentences of the suite's spec that use a keyword of RFC 2119 to `file`, and keeps the ids that it has. */
export async function draftRequirements(path: string, file: string, options: DraftOptions = {}): Promise<Draft> {
  const suite = await specOf(path, options);
  const files = await readSpec(suite);
  if (files.length === 0)
    throw new UsageError(
      "--draft-requirements needs the spec's text. Name it in the suite file, as spec: { files: [spec.md] }.",
    );
  if (!/\.(ya?ml|json|jsonl|ndjson)$/i.test(file))
    throw new UsageError(
      `--draft-requirements writes YAML or JSON, and ${file} is neither. Name a file such as requirements.yaml.`,
    );
  checkDestinations(
    [{ file, option: `--draft-requirements ${file}` }],
    files.map((one) => one.file),
  );
  const draft = await updateRequirements(file, files);
  const { leftOut: _, ...ids } = draft;
  if (Object.values(ids).flat().length > 0) return draft;
  throw new UsageError(
    `No sentence of ${files.map((one) => one.file).join(", ")} has MUST, SHOULD or MAY in capitals outside code, examples and notes, so nothing was drafted.`,
  );
}

export function describeDraft(file: string, { kept, reworded, added, gone, leftOut }: Draft): string {
  const named = (ids: readonly string[]): string => firstOf(ids, MOST_NAMED).join(", ");
  const lines = [
    `${file}: ${plural(added.length, "requirement")} added, ${reworded.length} reworded, ${kept.length} unchanged.`,
    reworded.length > 0 && `Check that the cases still fit these: ${named(reworded)}`,
    gone.length > 0 &&
      `The spec no longer holds these, and the audit fails until you remove or correct them: ${named(gone)}`,
    leftOut.length > 0 &&
      `Keywords in code, examples, notes and informative sections were left out: ${named(leftOut.map(formatSource))}`,
    kept.length + reworded.length === 0 &&
      "Cite these ids under a case's `rules`. The suite file must name this file under `spec.requirements`.",
  ];
  return lines.map((line) => (line ? `${printable(line)}\n` : "")).join("");
}
