import * as z from "zod";
import { messageOf } from "../../base/errors.ts";
import type { CodeFamily, Stub } from "../audit-settings.ts";
import { amount, code, fields, name, names } from "./common.ts";

const count = amount.refine((value) => Number.isInteger(value) && value >= 0, "expected a whole number");

const SHARE_FORMS = "expected a share from 0 to 1, or a percentage such as 95%";

const percentage = z
  .string()
  .regex(/^\d+(\.\d+)?\s*%$/, SHARE_FORMS)
  .transform((text) => Number(`${Number.parseFloat(text)}e-2`));

const share = z
  .union([amount, percentage], { error: SHARE_FORMS })
  .refine((value) => value >= 0 && value <= 1, SHARE_FORMS);

export const regex = z
  .union([z.string(), z.instanceof(RegExp).meta({ type: "string" })])
  .superRefine((pattern, context) => {
    try {
      new RegExp(pattern);
    } catch (error) {
      context.addIssue({ code: "custom", message: `is not a valid regex (${messageOf(error)})` });
    }
  });

export const spec = fields({
  files: names.optional().describe("Globs of the spec's text, relative to this file"),
  uncovered: name.optional().describe("The list of rules that are known to have no case"),
  requirements: name.optional().describe("The file of requirements, each with id, level and quote"),
  numbered: z.boolean().optional().describe("Make the items of ordered lists, and BNF productions, rules"),
  ids: z.enum(["headings", "named"]).optional().describe("Whether numbered headings or named ids define the rules"),
  pattern: regex.optional().describe("A regex that finds each rule's definition; its first group is the id"),
  minimum: fields({ cases: count.optional(), rules: count.optional(), casesPerRule: count.optional() })
    .optional()
    .describe("The least number of cases, of rules with a case, and of cases for each such rule"),
});

const mutants = fields({
  free: names.optional().describe("Paths of an answer that the spec leaves open"),
  minimum: share.optional().describe("The share of damaged answers that the cases must notice"),
});

const family = z.union(
  [
    fields({ owner: names.optional(), retired: z.boolean().optional() }),
    names.nullable().transform((owner): CodeFamily => ({ owner: owner ?? [] })),
  ],
  { error: "expected a capability, a list of capabilities, or { owner, retired }" },
);

const codes = fields({
  families: z
    .record(z.string().min(1), family)
    .optional()
    .describe("Each prefix, with the capabilities of which one owns it"),
  table: name.optional().describe("In place of families: the section of the spec whose first table lists them"),
  keys: names.optional().describe("The keys that hold a code; the default is code"),
  enforce: z.boolean().optional().describe("Fail each answer that holds a code of no family, or of a retired one"),
})
  .refine(
    ({ families, table }) => (families === undefined) !== (table === undefined),
    "give either `families` or `table`",
  )
  .transform(({ families = {}, ...rest }) => ({ families, ...rest }));

/** The keys of a suite file that `audit` reads. */
export const auditSettings = {
  spec: spec.optional().describe("The spec's text, for coverage"),
  stubs: z.record(z.string(), code<Stub>()).optional(),
  operations: z
    .record(
      z.string(),
      names.nullable().transform((list) => list ?? []),
    )
    .optional()
    .describe("Each operation, with the capabilities that gate it"),
  mutants: mutants.optional(),
  codes: codes.optional().describe("The registry of code families"),
};
