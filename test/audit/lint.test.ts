import { expect, test } from "vitest";
import { conflictBetween } from "../../src/audit/lint/conflict.ts";
import { folder } from "../support/cli.ts";
import {
  adding,
  auditJson,
  type Change,
  type Expected,
  expectOneFinding,
  SETTINGS,
  soundSuite,
} from "./sound-suite.ts";

const cases = ["new"];
const expectingNote = (note: unknown): Change => ({
  cases: [adding("new", 5, 6, { expect: { ok: true, result: { sum: 11, note } } })],
});
const open = (what: string): Expected => ({ kind: "accepts-anything", says: `accepts ${what}`, cases });

test.each<[string, Change, Expected]>([
  [
    "a duplicate, whatever the order of its keys",
    { cases: [adding("new", 1, 2, { input: { b: 2, a: 1 }, note: "again" })] },
    { kind: "duplicate", says: "new is a duplicate of add/small", cases },
  ],
  [
    "one input with two results",
    { cases: [adding("new", 1, 2, { expect: { ok: true, result: { sum: 4 } } })] },
    { kind: "contradiction", says: "at result.sum", cases: ["add/small", "new"] },
  ],
  [
    "one input that a wider profile rejects",
    { cases: [adding("new", 1, 2, { profile: "extra", assertion: "envelope_error", expect: undefined })] },
    { kind: "contradiction", says: "at ok", cases: ["add/small", "new"] },
  ],
  [
    "an empty expectation in one step",
    {
      cases: [
        {
          id: "new",
          steps: [{ $contains: {} }, { ok: true, result: { sum: 11 } }].map((expect) => ({
            operation: "add",
            input: { a: 5, b: 6 },
            expect,
          })),
        },
      ],
    },
    open("any answer"),
  ],
  ["either boolean", expectingNote({ $oneOf: [false, true] }), open("either boolean, at result.note")],
  ["a regex for any text", expectingNote({ $regex: "^.*$" }), open("any text")],
  ["a regex with an empty choice", expectingNote([{ $regex: "bad|" }]), open("any text, at result.note[0]")],
  ["an empty $contains", expectingNote({ $contains: [] }), open("any list")],
  ["an empty object", expectingNote({}), open("any object")],
  [
    "every type",
    expectingNote({ $type: ["null", "boolean", "number", "string", "array", "object"] }),
    open("a value of any type"),
  ],
  [
    "a misspelt substitution in a step",
    { cases: [{ id: "new", steps: [{ operation: "add", input: { a: { $form: "x" } }, expect: { result: 1 } }] }] },
    { kind: "misspelt-directive", says: "at input.a. Did you mean $from?", cases },
  ],
  [
    "a capability with no case",
    { settings: { capabilities: ["halves", "roots"] } },
    { kind: "unused-capability", says: "has no case: roots" },
  ],
  [
    "an operation with no case",
    { settings: { operations: { ...SETTINGS.operations, subtract: [] } } },
    { kind: "unused-operation", says: "has no case: subtract" },
  ],
])("%s is a warning", (_, change, expected) => expectOneFinding(soundSuite(change), "lint", "warning", expected));

test("what only looks like a fault is none", async () => {
  const note = { $defs: { $set: 1 }, a: { $exact: { $regx: {} } }, b: { $regex: ".+" }, c: { $type: "boolean" } };
  const cwd = soundSuite({
    settings: { profiles: { ...SETTINGS.profiles, wrapping: {} } },
    cases: [
      adding("narrower", 1, 2, { expect: { result: { sum: { $type: "integer" } } } }),
      adding("other-profile/differs", 1, 2, { profile: "wrapping", expect: { result: { sum: 0 } } }),
      adding("other-profile/repeats", -1, -2, { profile: "wrapping" }),
      adding("data", 5, 6, { input: { $filter: "a" }, expect: { ok: true, result: { note } } }),
    ],
  });
  expect((await auditJson(cwd)).findings).toEqual([]);
});

test.each<[unknown, unknown, unknown]>([
  [{ a: 1 }, { b: 2 }, undefined],
  [{ a: [1, { b: 2 }] }, { a: [1, { b: 3 }] }, ["a", 1, "b"]],
  [[1], [1, 2], []],
  [{ a: 1 }, { a: { $absent: true } }, ["a"]],
  [{ $exact: { a: 1 } }, { b: 1 }, []],
  [{ $exact: { a: 1, b: 1 } }, { b: 1 }, undefined],
  [{ $regex: "^a" }, "b", []],
  [{ $regex: "^a" }, { $regex: "b" }, undefined],
  [{ $oneOf: [1, 2] }, { $oneOf: [2, 3] }, undefined],
  [{ $oneOf: [1, 2] }, { $oneOf: [3, 4] }, []],
  [{ $contains: [1] }, [2, 1], undefined],
  [{ $type: "string" }, { a: 1 }, []],
  [{ a: 1 }, [{ a: 1 }], []],
])("%j and %j conflict at %j", (a, b, path) => {
  const reading = { asPatterns: true, input: {} };
  expect([conflictBetween(a, b, reading), conflictBetween(b, a, reading)]).toEqual([path, path]);
});

function fixtureSuite(manifest: object, requires: string[]) {
  const fixture = { section: "§1", profile: "core-lite", operation: "link.parse", assertion: "envelope_equals" };
  return folder({
    "suite.json": {
      format: "tasknotes",
      profiles: ["core-lite"],
      capabilities: ["links"],
      operations: { "link.parse": ["links"] },
    },
    "conformance/manifest.json": { totalCases: 2, byProfile: { "core-lite": 2 }, ...manifest },
    "conformance/fixtures/links.json": [["links"], requires].map((requires, n) => ({
      ...fixture,
      id: `link.${n}`,
      requires,
      input: { n },
      expect: { result: n },
    })),
  });
}

test("a wrong count in a manifest is a warning", () =>
  expectOneFinding(fixtureSuite({ totalCases: 3 }, ["links"]), "lint", "warning", {
    kind: "wrong-count",
    says: "totalCases is 3, and should be 2",
  }));

test("a fixture that lacks its operation's capability is a warning", () =>
  expectOneFinding(fixtureSuite({}, []), "lint", "warning", {
    kind: "ungated-operation",
    says: "link.parse without requiring links",
    cases: ["link.1"],
  }));

test("what a run would warn of is a warning here too", () =>
  expectOneFinding(soundSuite({ cases: [{ id: "new", draft: true }] }), "lint", "warning", {
    kind: "drafts",
    says: "1 draft",
  }));
