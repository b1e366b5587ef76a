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

export const plainStep = plain.fields<StepFields>(STEP);

/** As in the schema, a step stays as it is written, and is read apart. */
const step: plain.PlainReader = (value) => (plainStep(value) === plain.NOT_PLAIN ? plain.NOT_PLAIN : value);

const CASE: plain.PlainReaders<CaseFields> = {
  id: plain.name,
  ...CALL,
  steps: plain.listOf(step, 1),
  finally: plain.listOf(step),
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

export const plainCase = plain.fields<CaseFields>(CASE, ["id"]);

export const CALL_KEYS = Object.keys(CALL) as readonly (keyof CallFields)[];
export const STEP_KEYS: readonly string[] = Object.keys(STEP);
export const CASE_KEYS: readonly string[] = Object.keys(CASE);
