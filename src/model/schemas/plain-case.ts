import { type JsonObject, mapValues } from "../../base/json.ts";
import { LEVELS } from "../rule.ts";
import type { CallFields, CaseFields, StepFields } from "./case-file.ts";
import * as plain from "./plain.ts";

const name = plain.nullish(plain.name);
const names = plain.nullish(plain.names);
const flag = plain.nullish(plain.flag);

const CALL: plain.PlainReaders<CallFields> = {
  operation: name,
  input: plain.anything,
  expect: plain.anything,
  assertion: name,
  masks: names,
  project: name,
  within: plain.never,
  skipIf: plain.anything,
};

const line: plain.PlainReader = (value) => (value === 0 ? plain.NOT_PLAIN : plain.count(value));

const STEP: plain.PlainReaders<StepFields> = { line, name, ...CALL };

const CASE: plain.PlainReaders<CaseFields> = {
  id: plain.name,
  ...CALL,
  // These depend on the protocol.
  steps: plain.never,
  finally: plain.never,
  script: plain.never,
  separate: flag,
  fresh: flag,
  timeout: plain.never,
  skip: name,
  line,
  level: plain.oneOf(LEVELS),
  since: name,
  until: name,
  formerly: names,
  profile: names,
  requires: names,
  rules: names,
  section: name,
  tags: names,
  note: plain.nullish(plain.text),
};

export interface PlainCaseReaders {
  case: plain.PlainReader<CaseFields>;
  step: plain.PlainReader<StepFields>;
}

/** `ofStep` and `ofOpening` are the keys that a protocol adds. A key that has a schema is left to it. */
export function plainCaseReaders(ofStep: JsonObject = {}, ofOpening: JsonObject = {}): PlainCaseReaders {
  const readersOf = (fields: JsonObject): Record<string, plain.PlainReader> =>
    mapValues(fields, (field) => (typeof field === "string" ? plain.anything : plain.never));
  const step = plain.fields<StepFields>({ ...readersOf(ofStep), ...STEP });
  // As in the schema, a step stays as it is written, and is read apart.
  const written: plain.PlainReader = (value) => (step(value) === plain.NOT_PLAIN ? plain.NOT_PLAIN : value);
  const lists = { steps: plain.listOf(written, 1), finally: plain.listOf(written) };
  return { step, case: plain.fields({ ...readersOf({ ...ofStep, ...ofOpening }), ...CASE, ...lists }, ["id"]) };
}

export const CALL_KEYS = Object.keys(CALL) as readonly (keyof CallFields)[];
export const STEP_KEYS: readonly string[] = Object.keys(STEP);
export const CASE_KEYS: readonly string[] = Object.keys(CASE);
