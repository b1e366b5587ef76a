import * as z from "zod";
import { isRecord } from "../base/json.ts";
import type { Source } from "../base/problem.ts";
import { errorInFile, readDataFile } from "../files/data-file.ts";
import { checkPattern } from "../match/check-pattern.ts";
import { checkValue, fields, name } from "../model/schemas/common.ts";

const entrySchema = fields({
  id: name.describe("A case's id; * stands for any text"),
  reason: name,
  status: z.enum(["fail", "error", "skip"]).optional().describe("The default is any failure or error"),
  step: z
    .union([z.int().nonnegative(), name])
    .optional()
    .describe("The step's name, or its number from 1. Opening a WebSocket or starting a client is step 0"),
  answer: z.unknown().optional().describe("A pattern for the wrong envelope"),
  flaky: z.boolean().optional().describe("A pass is accepted too"),
}).superRefine(({ status = "fail", answer }, context) => {
  if (answer === undefined) return;
  const refuse = (message: string): void => context.addIssue({ code: "custom", path: ["answer"], message });
  if (status !== "fail")
    refuse(`\`answer\` needs the status fail, but this entry's status is ${status}. Remove one of the two keys`);
  if (!isRecord(answer)) refuse("expected a pattern for the envelope, such as { result: 2 }");
  else for (const { message } of checkPattern(answer, [])) refuse(message);
});

export const knownListSchema = z.array(entrySchema, {
  error: "expected a list of entries, each with `id` and `reason`",
});

export type WrittenEntry = z.output<typeof entrySchema>;

export interface KnownEntry extends WrittenEntry {
  source: Source;
}

export async function readKnownList(file: string): Promise<KnownEntry[]> {
  const data = await readDataFile(file);
  const checked = checkValue(knownListSchema, [data.value ?? []].flat());
  if (!checked.ok)
    throw errorInFile(
      data,
      Array.isArray(data.value)
        ? checked.error
        : checked.error.map((problem) => ({ ...problem, path: problem.path.slice(1) })),
    );
  return checked.value.map((entry, index) => ({ ...entry, source: { file: data.file, line: data.itemLine(index) } }));
}
