import fc from "fast-check";
import { expect, test } from "vitest";
import { ExactNumber } from "../../src/base/exact-number.ts";
import { plainSuiteFile } from "../../src/formats/plain-suite.ts";
import { jsonMessages as peer } from "../../src/formats/protocols/messages.ts";
import { suiteFileSchema } from "../../src/formats/suite-schema.ts";
import { fixtureSchema } from "../../src/formats/tasknotes/fixture-schema.ts";
import { plainFixture } from "../../src/formats/tasknotes/format.ts";
import { caseFieldsSchema, stepSchema } from "../../src/model/schemas/case-file.ts";
import { shapeOf } from "../../src/model/schemas/common.ts";
import { configSchema } from "../../src/model/schemas/config-file.ts";
import { NOT_PLAIN } from "../../src/model/schemas/plain.ts";
import { CASE_KEYS, plainCaseReaders, STEP_KEYS } from "../../src/model/schemas/plain-case.ts";
import { plainConfig } from "../../src/model/schemas/plain-config.ts";

const SCALARS = [
  "",
  "a",
  "must",
  "MUST",
  "2s",
  "http",
  0,
  1,
  -1,
  1.5,
  new ExactNumber("1.0"),
  true,
  false,
  null,
  undefined,
];
const SMALL = [...SCALARS, () => {}, [], {}, ["a"], [""], [1], [{}], new Map()];
const INNER_KEYS = "a __proto__ a/b command env cwd known header address implies files uncovered requirements numbered";
const inObjects = (values: unknown[]) => INNER_KEYS.split(" ").flatMap((key) => values.map((one) => ({ [key]: one })));
const OBJECTS = [...inObjects(SMALL), ...inObjects(SMALL).map((one) => ({ command: "a", ...one }))];
const VALUES = [...SMALL, ...OBJECTS, ...OBJECTS.map((one) => ({ a: one })), [{ operation: "a" }], [{ operation: 1 }]];

const FIXTURE = { id: "a", section: "a", profile: "a", operation: "a", assertion: "a", input: {} };

test.each([
  ["a case", plainCaseReaders().case, caseFieldsSchema, { id: "a" }],
  ["a step", plainCaseReaders().step, stepSchema, {}],
  ["a peer's case", plainCaseReaders(peer.fields).case, caseFieldsSchema.extend(shapeOf(peer.fields)), { id: "a" }],
  ["a suite file", plainSuiteFile, suiteFileSchema, {}],
  ["a config", plainConfig, configSchema, {}],
  ["a tasknotes fixture", plainFixture, fixtureSchema, FIXTURE],
])("what is read as %s without its schema is what the schema gives", (_, read, schema, least) => {
  const isPlain = (written) => read(written) !== NOT_PLAIN;
  const check = (written) => {
    if (isPlain(written)) expect(read(written), JSON.stringify(written)).toStrictEqual(schema.safeParse(written).data);
  };
  const fields = [...Object.keys(schema.shape), "unknown"].flatMap((key) =>
    VALUES.map((value) => [key, value] as const).filter(([key, value]) => isPlain({ ...least, [key]: value })),
  );
  // A field that takes anything is tried with a few values.
  const tried = fields.filter(([key], at) => fields[at - 200]?.[0] !== key);
  expect(new Set(tried.map(([key]) => key)).size).toBeGreaterThan(7);
  for (const [key, value] of tried) check({ ...least, [key]: value });
  for (const key of Object.keys(least)) check(Object.fromEntries(Object.entries(least).filter(([one]) => one !== key)));
  for (const value of SMALL) check(value);
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...tried)), (entries) => check({ ...least, ...Object.fromEntries(entries) })),
    { seed: 29, numRuns: 200 },
  );
});

test("the keys of cases and steps are those of their schemas", () => {
  expect([CASE_KEYS, STEP_KEYS]).toEqual([Object.keys(caseFieldsSchema.shape), Object.keys(stepSchema.shape)]);
});
