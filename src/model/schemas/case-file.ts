import * as z from "zod";
import { fields, name, names, text } from "./common.ts";

const callFields = {
  operation: name.describe("The operation to call"),
  input: z.unknown().optional().describe("The input of the call; the default is {}"),
  expect: z.unknown().optional().describe("A pattern for the envelope"),
  assertion: name.optional().describe("How to judge the answer; the default is envelope_equals"),
  masks: names.optional().describe("Named masks, applied to the text in both the answer and the pattern"),
  project: name.optional().describe("A named projection, applied to the result before it is judged"),
};

const stepSchema = fields({ name: name.optional().describe("What $from calls this step"), ...callFields });

export const caseSchema = fields({
  id: name.describe("Unique across the suite"),
  ...callFields,
  operation: callFields.operation.optional(),
  steps: z.array(stepSchema).min(1).optional().describe("Several calls in order on one process, in place of one call"),
  profile: names.optional().describe("The case runs when any one of these profiles is claimed"),
  requires: names.optional().describe("The case runs when all of these capabilities are claimed"),
  rules: names.optional().describe("The rules of the spec that the case exercises"),
  section: name.optional().describe("One more rule"),
  tags: names.optional(),
  note: text.optional(),
});

export type StepFields = z.output<typeof stepSchema>;
export type CaseFields = z.output<typeof caseSchema>;
