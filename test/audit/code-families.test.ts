import { expect, test } from "vitest";
import { familyOf } from "../../src/match/code-families.ts";
import { runReport } from "../support/cli.ts";
import {
  adding,
  auditJson,
  type Change,
  type Expected,
  expectOneFinding,
  REFERENCE,
  SETTINGS,
  soundSuite,
  WITH_REFERENCE,
} from "./sound-suite.ts";

const expecting = (code: unknown, more: object = {}) => [
  adding("add/code", 9, 9, { expect: { ok: false, error_details: { code } }, ...more }),
];
const families = (more: object) => ({ codes: { families: { ...SETTINGS.codes.families, ...more } } });
const listing = (code: string) => ({ "reference.mjs": REFERENCE.replace("codes: [", `codes: ["${code}", `) });
const cases = ["add/code"];

test.each<[string, Change, Expected]>([
  [
    "an expected code without a family",
    { cases: expecting("ARGS-01") },
    { kind: "unregistered-code", says: "ARGS-01", cases },
  ],
  [
    "the same among alternatives",
    { cases: expecting({ $oneOf: ["ARG-01", "NEW-01", { $regex: "^X" }] }) },
    { kind: "unregistered-code", says: "NEW-01", cases },
  ],
  [
    "a listed code without a family",
    { files: listing("NEW-01") },
    { kind: "unregistered-code", says: "the implementation lists the code NEW-01" },
  ],
  [
    "a family with an undeclared owner",
    { settings: families({ HALF: "halfs" }) },
    { kind: "undeclared-owner", says: 'did you mean "halves"' },
  ],
  [
    "an expected code of a retired family",
    { cases: expecting("OLD_THING") },
    { kind: "retired-family", says: "family OLD", cases },
  ],
  [
    "a listed code of a retired family",
    { files: listing("OLD-1") },
    { kind: "retired-family", says: "lists the code OLD-1" },
  ],
  [
    "a case that does not require its code's owner",
    { cases: expecting("HALF-02") },
    { kind: "owner-not-required", says: "its owner, halves", cases },
  ],
])("%s breaks the gate", (_, change, expected) =>
  expectOneFinding(soundSuite(change), "code-families", "error", expected, ...(change.files ? WITH_REFERENCE : [])),
);

test("any one of several owners will do, also when the case's profile needs it", async () => {
  const settings = {
    ...families({ POL: ["halves", "thirds"] }),
    capabilities: ["halves", "thirds"],
    profiles: { core: {}, extra: { needs: { capabilities: ["halves"] } } },
  };
  const both = [
    ...expecting("POL-1", { requires: "thirds" }),
    ...expecting("POL-2", { id: "b", input: {}, profile: "extra" }),
  ];
  expect((await auditJson(soundSuite({ settings, cases: both }))).findings).toEqual([]);
});

test.each([
  ["CC-01", "CC"],
  ["CC7", "CC"],
  ["CCX-01", undefined],
  ["CC-DEEP-1", "CC-DEEP"],
  ["FV-12", "FV-NN"],
  ["FV-A", undefined],
  ["FV_OLD", "FV_*"],
])("%s is of the family %s", (code, prefix) => {
  expect(familyOf(code, { families: { CC: {}, "CC-DEEP": {}, "FV-NN": {}, "FV_*": {} } })?.prefix).toBe(prefix);
});

test.each([
  [true, "NEW-01", "fail"],
  [true, "OLD-01", "fail"],
  [true, "ARG-02", "pass"],
  [undefined, "NEW-01", "pass"],
])("with enforce: %s, a run that meets %s gives a %s", async (enforce, code, status) => {
  const cwd = soundSuite({
    settings: { codes: { ...SETTINGS.codes, keys: ["code", "notes"], enforce } },
    files: { "reference.mjs": REFERENCE.replace("sum: a + b", `sum: a + b, notes: ["${code}"]`) },
  });
  const { byId } = await runReport(WITH_REFERENCE, { cwd });
  expect(byId["add/small"].status).toBe(status);
  expect(byId["add/small"].mismatches?.[0].path).toBe(status === "fail" ? "result.notes[0]" : undefined);
});
