import * as z from "zod";
import { amount } from "../../model/schemas/common.ts";
import { namespace, position, severity, verdictKind } from "./answers.ts";

export const COUNTERS = ["factoryInvocations", "projectFactoryInvocations", "factoryInterpretations"] as const;

const ids = z.array(z.string().min(1)).min(1, "must not be empty");
const host = z.string().optional();

function byFile<T extends z.ZodType>(value: T): z.ZodRecord<z.ZodString, T> {
  return z.record(z.string(), value);
}

const common = { rules: ids, note: z.string().optional(), profiles: ids.optional() };

const expectedFinding = z.object({ rule: z.string(), subject: z.string(), severity, at: position.optional() });

/** The fields of `expect.json`, for each kind of fixture. */
export const EXPECTATIONS = {
  expression: z
    .object({
      ...common,
      export: z.string().min(1),
      shape: z.enum(["accept", "reject"]),
      fold: verdictKind,
      value: z.unknown().optional(),
      rejectAt: position.optional(),
      rejectRule: z.string().optional(),
    })
    .refine(({ fold, value }) => fold === "run" || value !== undefined, {
      path: ["fold"],
      message: '"fold" needs the field "value". Write "$undefined" for undefined.',
    }),
  project: z.object({
    ...common,
    verdicts: byFile(verdictKind),
    tentative: byFile(verdictKind).optional(),
    taintedBy: byFile(z.string()).optional(),
    exports: byFile(namespace).optional(),
    rejectRule: byFile(z.string()).optional(),
    reasonsMayDiffer: z.unknown().optional(),
    host,
    mode: z.enum(["open", "isolated", "executing"]).optional(),
    findings: byFile(z.array(expectedFinding)).optional(),
    counters: z.partialRecord(z.enum(COUNTERS), amount).optional(),
    provenance: z.unknown().optional(),
  }),
  roundtrip: z.object({ ...common, host }),
};

export type Kind = keyof typeof EXPECTATIONS;
export type Written<K extends Kind> = z.output<(typeof EXPECTATIONS)[K]>;
export type ExpectedFinding = z.output<typeof expectedFinding>;

export type ExpressionExpectation = Omit<Written<"expression">, keyof typeof common | "export">;
export type ProjectExpectation = Omit<Written<"project">, keyof typeof common | "host" | "mode" | "reasonsMayDiffer">;
