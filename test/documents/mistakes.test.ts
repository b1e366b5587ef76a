import { expect, test } from "vitest";
import { FAILS, fence, js, outcomes, render, runTests, sh, testOf } from "./support.ts";

const PASSING = testOf("first");
const FAILING = testOf("later", FAILS);
const FILES = {
  "Note.md": "A note.",
  "Outer.md": "<Note><Content /></Note>",
  "Box.md": "<Content />",
  "Chapter.md": FAILING,
  "Book.md": "<Chapter />",
  "Plain.mjs": "export default () => ''",
  "Show.md": `---\ninputs: { when: true }\n---\n${js("if (when) output(await renderChildren())")}`,
};

test("an assertion that could not fail is an error, or fails", async () => {
  const setUp = js(
    "const got = 1, want = 'a', later = async () => false, again = /a/g; function* steps() {}; again.test('a')",
  );
  const table = {
    'Assert expr="1 === 2"': "is in quotes",
    'AssertFalse expr=""': "is in quotes",
    'AssertExists actual="got.missing"': "Write actual={got.missing}",
    'AssertNotEquals actual="got" expected={1}': "is in quotes",
    'AssertNotEquals actual="0 + 1" expected={1}': "is in quotes",
    'AssertNotEquals actual={"a"} expected="{want}"': "Write expected={want}",
    'AssertNotMatch actual="{got}" expected={/1/}': "is in quotes",
    'AssertGreater actual="got" expected="3"': "is in quotes",
    "Assert expr={later()}": "is a promise",
    "Assert expr={{ then() {} }}": "is a promise",
    "Assert expr={later}": "is a function",
    "Assert expr={steps()}": "is a generator",
    "AssertExists actual={later()}": "is a promise",
    "AssertNotStrictEquals actual={later()} expected={false}": "is a promise",
    "AssertNotEquals actual={[later()]} expected={[false]}": "the value of a promise cannot be read",
    "AssertEquals actual={[1].values()} expected={[2].values()}": "reading an iterator would use it up",
    "AssertEquals actual={new Headers({ a: 1 })} expected={new Headers({ a: 2 })}": "not equal",
    'AssertStringIncludes actual={want} expected=""': "is empty",
    "AssertNotMatch actual={want} expected={again}": "matches the pattern",
    'AssertLess actual={"100"} expected="20"': "both are texts",
    "AssertLess actual={null} expected={5}": "null has no order",
    'AssertGreaterOrEqual actual={""} expected={0}': "has no order",
    "AssertEquals actual={2 ** 53} expected={9007199254740993}": "Write it as 9007199254740993n",
    "Assert expr {...{ expr: false }}": "cannot be spread",
  };
  const { results } = await runTests(
    setUp +
      Object.keys(table)
        .map((tag) => testOf("t", `<${tag} />`))
        .join(""),
  );
  expect(results.map(({ error }) => error?.message)).toEqual(
    Object.values(table).map((text) => expect.stringContaining(text)),
  );
});

test.each([
  [testOf("t", "<assertEquals actual={1} expected={2} />"), "did you mean <AssertEquals>"],
  [testOf("t", '<assert-equals actual="a" expected="b" />'), "did you mean <AssertEquals>"],
  [testOf("t", "< Assert expr={false} />"), "< Assert> is not a tag"],
  [testOf("t", "Assert expr={false} />"), "Assert is not a tag, because its < is missing"],
  [testOf("t", "<Assertexpr={false} />"), "did you mean <Assert>"],
  [testOf("t", fence("shexec", "false")), "this fence does not run"],
  [testOf("t", "sh silent exec", "false"), "this fence does not run"],
  [testOf("t", `\`${FAILS}`, "See `x`."), "this backtick opens a code span"],
  [testOf("t", "<assertTrue expr={false} />"), "did you mean <Assert>"],
  [testOf("t", "<Assert(false) />"), "malformed <Assert>"],
  [testOf("t", "<assert {false} />"), "did you mean <Assert>"],
  [testOf("t", js("console.assert(false, 'why')")), "console.assert failed: why"],
  [testOf("t", "- ```sh exec", "  false", "  ```"), "this fence does not run"],
  [testOf("t", "``sh exec", "false", "``"), "this fence does not run"],
  [testOf("t", "<Asert expr={false}>"), "did you mean <Assert>"],
  [testOf("t", "so<Assert expr=false />"), "malformed <Assert>"],
  [testOf("t", '<call operation="a" />'), "did you mean <Call>"],
  ['<test name="t"></test>', "did you mean <Test>"],
  ["<Chapter>", "unclosed <Chapter>"],
  [`\n\`\`\`json\n{}\n\`\`\n\n${FAILING}`, "doc.md:5:1: this fence extends over <Test>"],
  [`\`\`\`json\n{}\n\n${FAILING}\n${fence("json", "{}")}`, "this fence extends over <Test>"],
  [`\`\`\`json\n{}\n\n${FAILING}\n${fence("", "{}")}`, "this fence extends over <Test>"],
  ["~~~\n\n<Book />\n", "this fence extends over <Book>"],
  [testOf("t", "```json", "{}", sh("false")), "extends over a running fence"],
  [`\n    <Test name="t">${FAILS}</Test>\n`, "<Test> is indented as code"],
  ["\n\t<Chapter />\n", "<Chapter> is indented as code"],
  [testOf("t", "    ```sh exec", "    false", "    ```"), "a running fence is indented as code"],
  [`<!-- one\n\n${FAILING}\n<!-- two -->`, "this comment extends over <Test>"],
  [testOf("t", "It`s so.", FAILS, "See `x`."), "this backtick opens a code span that extends over <Assert>"],
  [testOf("t", fence("sh exce", "false")), "this fence does not run"],
  [testOf("t", fence("eval", "throw 1")), "this fence does not run"],
  [`<Note>${FAILING}</Note>`, "<Test> never runs, since <Note> has no <Content />"],
  [`<Outer>${FAILING}</Outer>`, "<Test> never runs, since <Note>"],
  ["<Plain><Book /></Plain>", "<Book> never runs"],
  [testOf("t", '<Box><Assert slot="side" expr={false} /></Box>'), '<Box> has no <Content slot="side" />'],
])("%j is not green", async (text, message) => {
  expect((await runTests(PASSING + text, FILES)).error?.message).toContain(message);
});

test("what only looks like a slip is left alone", async () => {
  const samples = [
    '<output name="a">1</output> <text x="1"> <a name="b"> <div id={c}> <caption class="d"> <Text size="1"> List<Box>',
    fence("md", FAILING),
    `\`\`\`\`md\n${testOf("t", sh("false"))}\`\`\`\`\n`,
    `<!--\n${FAILING}-->`,
    "    <Box />\n\n    ```sh exec\n    false\n    ```",
    `<Show when={false}>${FAILING}</Show><Note><Box /></Note>`,
    testOf(
      "t",
      fence("js title=eval.js", "1"),
      '<AssertNotEquals actual="1" expected={1} /><AssertExists actual={Map} />',
    ),
    "```\nleft open",
  ];
  for (const text of samples) {
    const ran = await runTests(`${PASSING}\n${text}`, FILES);
    expect([ran.error, outcomes(ran)], text).toEqual([undefined, expect.not.arrayContaining(["error"])]);
  }
});

test("outside testing mode, an indented test is a sample", async () => {
  const text = `    <Test>${FAILS}</Test>\n`;
  expect(await render(text)).toMatchObject({ ok: true, output: text });
});
