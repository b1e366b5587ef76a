import type { FieldTable } from "./fields.ts";

export const CALL_FIELDS = {
  operation: { kind: "name", about: "The operation to call" },
  input: { kind: "any", about: "The input of the call; the default is {}" },
  expect: { kind: "any", about: "A pattern for the envelope" },
  assertion: { kind: "name", about: "How to judge the answer; the default is envelope_equals" },
  masks: { kind: "names", about: "Named masks, applied to the text in both the answer and the pattern" },
  project: { kind: "name", about: "A named projection, applied to the result before it is judged" },
} as const satisfies FieldTable;

export const STEP_FIELDS: FieldTable = {
  name: { kind: "name", about: "What $from calls this step" },
  ...CALL_FIELDS,
  operation: { ...CALL_FIELDS.operation, required: true },
};

export const CASE_FIELDS: FieldTable = {
  id: { kind: "name", required: true, about: "Unique across the suite" },
  ...CALL_FIELDS,
  steps: { kind: "list", about: "Several calls in order on one process, in place of one call" },
  profile: { kind: "names", about: "The case runs when any one of these profiles is claimed" },
  requires: { kind: "names", about: "The case runs when all of these capabilities are claimed" },
  rules: { kind: "names", about: "The rules of the spec that the case exercises" },
  section: { kind: "name", about: "One more rule" },
  tags: { kind: "names", about: "What --tag selects by" },
  note: { kind: "text", about: "For the reader" },
};

export interface CallFields {
  operation?: string;
  input?: unknown;
  expect?: unknown;
  assertion?: string;
  masks?: string[];
  project?: string;
}

export interface StepFields extends CallFields {
  name?: string;
}

export interface CaseFields extends CallFields {
  id: string;
  steps?: unknown[];
  profile?: string[];
  requires?: string[];
  rules?: string[];
  section?: string;
  tags?: string[];
  note?: string;
}
