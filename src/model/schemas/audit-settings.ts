import * as z from "zod";
import type { AuditTraits } from "../audit-traits.ts";
import { code, fields, name, names } from "./common.ts";

/** The keys of a suite file that `audit` reads. */
export const auditSettings = {
  spec: fields({ files: names, uncovered: name.optional() }).optional().describe("The spec's text, for coverage"),
  stubs: z.record(z.string(), code<NonNullable<AuditTraits["stubs"]>[string]>()).optional(),
  operations: z
    .record(
      z.string(),
      names.nullable().transform((list) => list ?? []),
    )
    .optional()
    .describe("Each operation, with the capabilities that gate it"),
};
