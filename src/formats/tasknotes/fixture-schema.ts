import * as z from "zod";
import type { Attempt } from "../../base/attempt.ts";
import { isRecord, type JsonObject } from "../../base/json.ts";
import type { ValueProblem } from "../../base/problem.ts";
import { checkValue, fields, name, names } from "../../model/schemas/common.ts";

const object = z.custom<JsonObject>(isRecord, "expected an object");

export const fixtureSchema = fields({
  id: name,
  section: name,
  profile: name,
  operation: name,
  assertion: name,
  input: object,
  requires: names.nullish(),
  expect: object.nullish(),
});

export type Fixture = z.output<typeof fixtureSchema>;

export function checkFixture(written: unknown): Attempt<Fixture, ValueProblem[]> {
  return checkValue(fixtureSchema, written);
}
