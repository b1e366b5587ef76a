import { DomUtils, parseDocument } from "htmlparser2";
import { expect, test } from "vitest";
import { concordat, folder, read } from "../support/cli.ts";
import { ECHO, echoModule, failing, passing } from "../support/suites.ts";

const AWKWARD = '</script></title><img src="x"><!-- ::error | \0 \u001b[31m';

async function write(cases: object[], name = "suite") {
  const cwd = folder({ "suite/suite.json": { name }, "suite/cases.json": cases, "echo.mjs": echoModule() });
  const reporters = ["--reporter", "html=page.html", "--reporter", "json=report.json"];
  const { code } = await concordat(["run", ...ECHO, ...reporters], { cwd });
  const html = read(cwd, "page.html");
  return { cwd, code, html, elements: DomUtils.findAll(() => true, parseDocument(html).children) };
}

test("the page refers to nothing outside itself, forbids requests, and carries its licences", async () => {
  const { code, html, elements } = await write([passing("a"), failing("b")]);
  expect(code).toBe(1);
  expect(elements.flatMap(({ attribs }) => attribs.src ?? attribs.href ?? [])).toEqual(["data:,"]);
  const policy = elements.find(({ attribs }) => attribs["http-equiv"] === "Content-Security-Policy");
  expect(policy?.attribs.content).toMatch(/^default-src 'none'; script-src 'sha256-[^']+';/);
  expect(html).toMatch(/preact [\d.]+ \(MIT\).*Permission is hereby granted/s);
});

test("awkward text adds no element and no control character, and reads back unchanged", async () => {
  const plain = await write([failing("a")]);
  const { html, elements } = await write([failing(AWKWARD, { input: { id: AWKWARD } })], AWKWARD);
  expect(elements.map(({ name }) => name)).toEqual(plain.elements.map(({ name }) => name));
  expect(["\0", "\u001b", "\n::"].filter((text) => html.includes(text))).toEqual([]);
  const data = (id: string) => JSON.parse(DomUtils.textContent(elements.filter(({ attribs }) => attribs.id === id)));
  expect(data("report").cases.id).toEqual([AWKWARD]);
  expect(data("details-0").outcomes[0].answer.result.id).toBe(AWKWARD);
});

test("a row begins with the fields of the input that tell its case from the others", async () => {
  const { html } = await write([1, 2].map((n) => passing(`c${n}`, { input: { dialect: "same", n } })));
  expect(html).toContain('"rows":["n: 1, dialect: same","n: 2, dialect: same"]');
});

test("a stored report gives the same page as the run did", async () => {
  const { cwd, html } = await write([passing("a"), failing("b"), passing("c", { operation: "throw" })]);
  await concordat(["report", "report.json", "--reporter", "html=again.html"], { cwd });
  expect(read(cwd, "again.html")).toBe(html);
});
