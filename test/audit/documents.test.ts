import { expect, test } from "vitest";
import { concordat, folder } from "../support/cli.ts";
import { echoModule } from "../support/suites.ts";
import { auditJson, expectOneFinding, WITH_REFERENCE } from "./sound-suite.ts";

const plain = (name: string, rule: string) => `<Test name="${name}" rules="${rule}">
<AssertEquals actual={1} expected={1} />
</Test>\n`;

const calling = (name: string, field: string, expected: string) => `<Test name="${name}" rules="1">
<Call operation="${name}" input={{ n: 1 }} as="answer" />
<AssertEquals actual={answer.${field}} expected={${expected}} />
</Test>\n`;

const document = (...parts: string[]) => folder({ "spec.md": parts.join("\n"), "reference.mjs": echoModule() });

test("coverage comes from running the document", () =>
  expectOneFinding(
    document("## 1 One\n", plain("one", "1"), "## 2 Two\n"),
    "coverage",
    "error",
    { kind: "uncovered-rule", says: "§2" },
    "spec.md",
  ));

test("mutants are refused, and so are stubs where nothing is called", async () => {
  const audit = await auditJson(document("## 1 One\n", plain("one", "1")), "spec.md", ...WITH_REFERENCE);
  expect(audit.coverage.rules).toEqual([{ id: "§1", cases: ["one"] }]);
  expect(audit.mutants.notRun).toContain("only by running");
  expect(audit.notRun).toContainEqual({ check: "stubs", reason: expect.stringContaining("calls no implementation") });
  expect(audit.code).toBe(0);
});

test("stubs answer a document's calls, also without a reference", () =>
  expectOneFinding(
    document("## 1 One\n", calling("loose", "ok", "true"), calling("tight", "result", "2")),
    "stubs",
    "warning",
    { kind: "stub-passes-operation", says: "the whole operation loose", cases: ["loose"] },
    "spec.md",
  ));

test("a document that does not run to its end is refused", async () => {
  const cwd = document("## 1 One\n", '<Call operation="setup" input={{}} as="ready" />\n', plain("one", "1"));
  const { code, stderr } = await concordat(["audit", "spec.md"], { cwd });
  expect(stderr).toContain("no --impl was given");
  expect(code).toBe(2);
});
