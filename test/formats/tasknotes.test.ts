import { loadSuite, run } from "concordat";
import { expect, test } from "vitest";
import { folder } from "../support/cli.ts";

const CLAIM = {
  implementation: "x",
  version: "1",
  spec_version: "0.3.0",
  validation_modes: ["strict"],
  profiles: ["recurrence"],
  capabilities: [],
};

async function judge(fixture: object, envelope: object, metadata: object = CLAIM) {
  const root = folder({
    "conformance/fixtures/a.json": [
      { id: "a", section: "§1", profile: "core-lite", operation: "op", input: {}, ...fixture },
    ],
  });
  const { report } = await run(root, { impl: { metadata, execute: () => envelope } });
  expect(report.suite.format).toBe("tasknotes");
  return report.runs[0];
}

const DATES = {
  recurrenceAnchor: "scheduled",
  scheduled: "2026-01-05",
  due: "2026-01-07",
  completionDate: "2026-01-06",
  referenceDate: "2026-01-06",
  skippedInstances: ["2026-01-08"],
  completeInstances: ["2026-01-09"],
};
const SOUND = {
  completeInstances: ["2026-01-06"],
  skippedInstances: [],
  updatedRecurrence: "DTSTART:20260105;FREQ=DAILY",
  nextScheduled: "2026-01-07",
  nextDue: "2026-01-09",
};

test.each([
  ["complete", {}, undefined],
  ["complete", { completeInstances: [] }, "completeInstances"],
  ["complete", { skippedInstances: ["2026-01-06"] }, "skippedInstances"],
  ["complete", { updatedRecurrence: "DTSTART:20260105T00;FREQ=DAILY" }, "updatedRecurrence"],
  ["complete", { nextScheduled: "2026-01-05", nextDue: null }, "nextScheduled"],
  ["complete", { nextDue: "2026-01-10" }, "nextDue"],
  ["recalculate", {}, undefined],
  ["recalculate", { updatedRecurrence: "FREQ=DAILY" }, "updatedRecurrence"],
  ["recalculate", { nextScheduled: "2026-01-08", nextDue: null }, "nextScheduled"],
  ["recalculate", { nextScheduled: "2026-01-09", nextDue: null }, "nextScheduled"],
])("the %s invariants on %j object to %s", async (kind, change, field) => {
  const { results } = await judge(
    { assertion: `recurrence_${kind}_invariants`, input: DATES },
    { ok: true, result: { ...SOUND, ...change } },
  );
  expect(results[0].mismatches?.map(({ path }) => path)).toEqual(field && [`result.${field}`]);
});

test.each([
  [
    { assertion: "create_compat_invariants", expect: { ok: true } },
    { ok: true, result: { path: "a/{title}.md" } },
    "fail",
  ],
  [{ assertion: "create_compat_invariants", expect: { ok: true } }, { ok: true, result: { path: "a/b.md" } }, "pass"],
  [{ assertion: "envelope_error", expect: { error: { $regex: "bad" } } }, { ok: false, error: "worse" }, "fail"],
  [{ assertion: "envelope_error", expect: { error_details: { code: "a" } } }, { ok: false, error: "no" }, "fail"],
  [
    { assertion: "recurrence_complete_invariants", input: DATES, expect: { more: 1 } },
    { ok: true, result: SOUND },
    "fail",
  ],
  [{ assertion: "envelope_equals", expect: { result: { $type: "string" } } }, { ok: true, result: "a" }, "fail"],
  [{ assertion: "envelope_equals", expect: { result: { $type: "a" } } }, { ok: true, result: { $type: "a" } }, "pass"],
  [{ assertion: "envelope_equals", expect: { ok: true }, requires: ["links"] }, { ok: true }, "skip"],
])("%j on %j: %s", async (fixture, envelope, status) => {
  expect((await judge(fixture, envelope)).results[0].status).toBe(status);
});

test.each([
  [{ capabilities: undefined }, '"capabilities" is missing'],
  [{ validation_modes: ["lax"] }, "validation_modes"],
  [{ profiles: ["templating"], capabilities: ["templating"] }, "some other profile"],
  [{ profiles: ["extended", "materialized-occurrences"] }, 'needs the profile "recurrence"'],
])("a claim with %j is invalid", async (change, message) => {
  const { problems } = await judge({ assertion: "envelope_error" }, { ok: false }, { ...CLAIM, ...change });
  expect(problems).toContainEqual({ kind: "invalid-claim", message: expect.stringContaining(message) });
});

test.each([
  [{ result: { list: [1, { deep: { $regex: "(" } }] } }, "expect.result.list[1].deep.$regex is not a valid regex"],
  [{ result: { $contains: { a: { $oneOf: [] } } } }, "takes a list of one or more patterns"],
  [{ result: { $regex: "a", other: 1 } }, 'mixes $regex with the key "other"'],
])("a flawed directive is found at any depth: %j", async (pattern, message) => {
  await expect(judge({ assertion: "envelope_equals", expect: pattern }, { ok: true })).rejects.toThrow(message);
});

test("a claim may be half in `metadata`, and half the answer to meta.claim", async () => {
  const { spec_version, validation_modes, ...metadata } = CLAIM;
  const answer = { ok: true, result: { spec_version, validation_modes } };
  const { claim, problems } = await judge({ assertion: "envelope_equals", expect: { ok: true } }, answer, metadata);
  expect({ claim, problems }).toEqual({ claim: CLAIM, problems: [] });
});

test.each(["fixtures/b.jsn", "fixtures/more/b.json", "b.json"])("fixtures in %s are refused", async (stray) => {
  const fixtures = [
    { id: "a", section: "§1", profile: "core-lite", operation: "op", input: {}, assertion: "envelope_error" },
  ];
  const root = folder({ "conformance/fixtures/a.json": fixtures, [`conformance/${stray}`]: fixtures });
  await expect(loadSuite(root)).rejects.toThrow(`${stray}: is not part of any case`);
});
