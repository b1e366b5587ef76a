import * as z from "zod";
import { messageOf } from "../../base/errors.ts";
import { parseDuration } from "../../base/units.ts";
import type { Script } from "../script.ts";
import type { CallDefinition, CaseDefinition, Shorthand } from "../suite-definition.ts";
import { amount, code, fields, levelSchema, name, names, text } from "./common.ts";

// Generators write null for a field that they leave out, and so does a YAML key without a value.

const duration = name.transform((written, context) => {
  try {
    return parseDuration(written);
  } catch (error) {
    context.addIssue({ code: "custom", message: messageOf(error), input: written });
    return z.NEVER;
  }
});

const callFields = {
  operation: name.nullish().describe("The operation to call"),
  input: z.unknown().optional().describe("The input of the call; the default is {}"),
  expect: z.unknown().optional().describe("A pattern for the envelope"),
  assertion: name.nullish().describe("How to judge the answer; the default is envelope_equals"),
  masks: names.nullish().describe("Named masks, applied to the text in both the answer and the pattern"),
  project: name.nullish().describe("A named projection, applied to the result before it is judged"),
  within: duration.nullish().describe("How long the call is repeated, or a message awaited, until the answer matches"),
  skipIf: z.unknown().optional().describe("An answer that matches this pattern makes the case a skip"),
} satisfies Record<keyof CallDefinition, z.ZodType>;

const line = amount
  .refine((value) => Number.isInteger(value) && value > 0, "expected a whole number from 1")
  .nullish()
  .describe("Its line in the file that `map` was given");

export const stepSchema = fields({
  line,
  name: name.nullish().describe("The name by which $from refers to this step"),
  ...callFields,
});

const stepsOf = <Step extends z.ZodType>(step: Step) => ({
  steps: z
    .array(step)
    .min(1, "must not be empty")
    .nullish()
    .describe("Several calls in order on one process, in place of one call"),
  finally: z.array(step).nullish().describe("Steps that run at the end, even after a failure"),
});

/** Each step is checked apart, so that a problem in one hides none in the others. */
export const caseFieldsSchema = fields({
  id: name.describe("Unique across the suite"),
  ...callFields,
  ...stepsOf(z.unknown()),
  script: code<Script>().optional().describe("In a suite module: a function that makes the calls and checks"),
  separate: z.boolean().nullish().describe("Each step counts as a case, and a failed step does not stop the others"),
  fresh: z.boolean().nullish().describe("The case gets a new process"),
  timeout: duration.nullish().describe("Its own limit for a call: 500ms, 2s; a bare number is seconds"),
  skip: z
    .union([name, z.literal(false)], { error: "expected the reason, as text" })
    .nullish()
    .describe("Why the suite sets the case aside"),
  line,
  level: levelSchema.nullish().describe("The default is the highest among the requirements that it cites, else must"),
  since: name.nullish().describe("The first revision in which it applies"),
  until: name.nullish().describe("The last revision in which it applies"),
  formerly: names.nullish().describe("Its earlier ids"),
  profile: names.nullish().describe("The case runs when any one of these profiles is claimed"),
  requires: names.nullish().describe("The case runs when all of these capabilities are claimed"),
  rules: names.nullish().describe("The rules of the spec that the case exercises"),
  section: name.nullish().describe("One more rule"),
  tags: names.nullish().describe("What --tag selects by"),
  note: text.nullish().describe("For the reader"),
} satisfies Record<Exclude<keyof CaseDefinition, keyof Shorthand>, z.ZodType>);

/** For editors, which are not told the suite's protocol and so allow the keys of each. */
export function caseSchemaWith(shorthand: Readonly<Record<string, z.ZodType>>): z.ZodType {
  return caseFieldsSchema.extend({ ...shorthand, ...stepsOf(stepSchema.extend(shorthand)) });
}

export type CaseFields = z.output<typeof caseFieldsSchema>;
export type StepFields = z.output<typeof stepSchema>;
export type CallFields = Pick<CaseFields, keyof CallDefinition>;
