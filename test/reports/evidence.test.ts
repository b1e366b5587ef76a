import { describe, expect, test } from "vitest";
import { failing, passing } from "../support/suites.ts";
import { echoReport, rendered } from "./support.ts";

describe("a known failure", () => {
  const withKnown = (options) =>
    echoReport([passing("a"), failing("b")], options, { "known.json": [{ id: "b", reason: "not yet" }] });

  test("is not called a pass in the Markdown summary", async () => {
    const { markdown } = await rendered((await withKnown({})).report, "markdown");
    expect(markdown).toContain("**Does not conform:** 1 known failure, and no new one.");
    expect(markdown).not.toContain("Passed");
  });

  test("shows its difference and its reason when it is run by name, and only then", async () => {
    const { pretty } = await rendered((await withKnown({ filter: "b" })).report, "pretty");
    expect(pretty).toMatch(
      /! 1 known fail.*expected "other".*actual +"b".*known +not yet.*Passed, with 1 known failure/s,
    );
    expect((await rendered((await withKnown({})).report, "pretty")).pretty).not.toContain("not yet");
  });
});

test("a transcript is shown by every reporter that shows evidence, as text", async () => {
  const { report } = await echoReport([failing("a")]);
  report.runs[0].results[0].transcript = [
    { number: 7, operation: "send", input: { say: "\u001b[2J" }, answer: { ok: true } },
    { number: 8, operation: "receive", input: {}, answer: { ok: true, result: { id: 1 } } },
    { number: 9, operation: "receive", input: {}, unanswered: "none in\n1s" },
  ];
  const out = await rendered(report, "pretty tap junit ctrf github");
  for (const [name, text] of Object.entries(out)) {
    expect(text, name).toMatch(/6 earlier calls.*7 → send.*8 ← \{.*id.*9 ← no answer: none in/s);
    expect(text, name).not.toContain("\u001b");
  }
});

test("a response shows its body before its headers, and only once", async () => {
  const { report } = await echoReport([failing("a")]);
  const result = { status: 500, headers: { long: "x".repeat(200) }, text: "[1]", json: [1], base64: "WzFd" };
  report.runs[0].results[0].transcript = [{ number: 1, operation: "request", input: {}, answer: { ok: true, result } }];
  expect((await rendered(report, "pretty")).pretty).toContain('1 ← {"status":500,"json":[1],"headers":{"long"');
});

test("a request shows its headers last, and a script's wrong statuses are told apart", async () => {
  const { report } = await echoReport([failing("a"), failing("b")]);
  const request = { headers: { long: "x".repeat(200) }, path: "/a" };
  for (const [index, result] of report.runs[0].results.entries()) {
    result.mismatches = [{ path: "status", expected: 200, actual: 404 + index }];
    result.transcript = [
      { number: 1, operation: "request", input: request },
      { number: 2, operation: "open", input: { stream: 1, request } },
    ];
  }
  const { pretty } = await rendered(report, "pretty");
  expect(pretty).toContain('1 → request {"path":"/a","headers":{"long"');
  expect(pretty).toContain('2 → open {"stream":1,"request":{"path":"/a","headers":{"long"');
  expect(pretty).toMatch(/status is 404.*status is 405/s);
});

test("the terminal and the Markdown report give the same causes, the largest first", async () => {
  const answering = (id, status) => passing(id, { input: { status }, expect: { result: { status: 200 } } });
  const { report } = await echoReport([answering("a", 404), answering("b", 500), answering("c", 500)]);
  const { pretty, markdown } = await rendered(report, "pretty markdown");
  const causesIn = (text, line) => [...text.matchAll(line)].map(([, count, title]) => `${count} ${title}`);
  const causes = ["2 echo: result.status is 500", "1 echo: result.status is 404"];
  expect(causesIn(pretty, /^✗ (\d+) fail {2}(.*)$/gm)).toEqual(causes);
  expect(causesIn(markdown, /^\| (\d+) fail \| (.*?) \|/gm)).toEqual(causes);
});
