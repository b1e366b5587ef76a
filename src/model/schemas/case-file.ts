import * as z from "zod";
import { CASE_FIELDS, STEP_FIELDS } from "../case-fields.ts";
import type { Field, FieldTable } from "../fields.ts";
import { fields, name, names, text } from "./common.ts";

function shapeOf(table: FieldTable, listItem: z.ZodType): z.ZodRawShape {
  const kinds: Record<Field["kind"], z.ZodType> = {
    name,
    names,
    text,
    object: z.looseObject({}),
    list: z.array(listItem).min(1),
    any: z.unknown(),
  };
  return Object.fromEntries(
    Object.entries(table).map(([key, { kind, required, about = "" }]) => [
      key,
      (required ? kinds[kind] : kinds[kind].optional()).describe(about),
    ]),
  );
}

/** For the JSON Schema that editors use. Loading a suite reads the same tables directly. */
export const caseSchema = fields(shapeOf(CASE_FIELDS, fields(shapeOf(STEP_FIELDS, z.unknown()))));
