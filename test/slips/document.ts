// A document with one failing check, and the mistakes that its author could make in writing it.
import fc from "fast-check";

/** `«»` marks the syntax that a mistake may hit. A changed value is another test, and no mistake of this kind. A character after a capture's `>` is part of its value. */
const SYNTAX = /«([^»]*)»/g;

const fence = (language: string, runner: string, code: string) =>
  `«\`\`\`»${language}« ${runner}»\n${code}\n«\`\`\`»\n`;
const js = (code: string) => fence("js", "eval", code);
const tag = (name: string, props: Record<string, string>) =>
  `«<${name}»${Object.entries(props)
    .map(([prop, value]) => `« ${prop}=»«${value[0]}»${value.slice(1, -1)}«${value.at(-1)}»`)
    .join("")}« />»\n`;
const captured = (text: string, more = "") => `«<Capture as="»who«"${more}»>\n${text}«</Capture>»\n`;
const equals = (actual: string, expected: string) => tag("AssertEquals", { actual, expected });

/** Each check holds when `got` is "right", and fails when it is "wrong". */
const CHECKS = [
  equals("{got}", '"right"'),
  equals("{[got]}", '{["right"]}'),
  tag("Assert", { expr: '{got === "right"}' }),
  tag("AssertFalse", { expr: '{got === "wrong"}' }),
  tag("AssertNotEquals", { actual: "{got}", expected: '"wrong"' }),
  tag("AssertMatch", { actual: "{got}", expected: "{/^right$/}" }),
  tag("AssertNotMatch", { actual: "{got}", expected: "{/^wrong$/}" }),
  tag("AssertStringIncludes", { actual: "{got}", expected: '"rig"' }),
  tag("AssertGreater", { actual: '{got.indexOf("i")}', expected: "{0}" }),
  captured("{got}\n") + equals("{who}", '{"\\nright"}'),
  captured("{got}\n") + tag("AssertNotEquals", { actual: "{who⟦.trim()⟧}", expected: '"wrong"' }),
  captured("{got}\n") + tag("AssertNotMatch", { actual: "{who⟦.trim()⟧}", expected: "{/^wrong/}" }),
  captured("{got}\n") + tag("Assert", { expr: '{who⟦.trim()⟧ !== "wrong"}' }),
  captured("# {got}\n\ntext\n", ' select="heading"') + tag("AssertNotEquals", { actual: "{who}", expected: '"wrong"' }),
  fence("sh", "exec", 'test "{got}" = right'),
  js('⟦await ⟧when(() => got === "right", { timeout: 0 });'),
  js('⟦yield* ⟧when(function* () { if (got !== "right") throw new Error(got); }, { timeout: 0 });'),
  js('⟦await ⟧call(async () => { await sleep(1); console.assert(got === "right"); });'),
  js('function* check() { yield* sleep(0); console.assert(got === "right"); }\n⟦yield* ⟧check();'),
  js('⟦await ⟧all([call(() => console.assert(true)), when(() => got === "right", { timeout: 0 })]);'),
  js('const holds = ⟦await ⟧call(async () => got === "right");') + tag("Assert", { expr: "{holds}" }),
];

/** Only a process of its own can take an error that nothing catches. */
const LATE_CHECKS = [
  js('⟦await ⟧new Promise((go) => setTimeout(go, 20)).then(() => console.assert(got === "right"));'),
  js('⟦await ⟧Promise.all([1].map(async () => { await sleep(20); console.assert(got === "right"); }));'),
  js(
    '⟦await ⟧(async () => { await (await import("node:fs/promises")).stat("."); console.assert(got === "right"); })();',
  ),
];

const BYSTANDERS = [
  "",
  "Some *prose* with `code`.\n\n",
  "<Assert expr={true} />\n",
  "```json\n{}\n```\n",
  "```js eval\nconst n = 1;\n```\n",
];
const PLACES = [
  (test: string) => test,
  (test: string) => `«<Box>»\n${test}«</Box>»\n`,
  (test: string) => `«<Testing>»\n${test}«</Testing>»\n`,
];
const OTHER = '<Test name="other"><Assert expr={true} /></Test>\n\n';

export const COMPONENTS = { "Box.md": "<Content />" };

function documentsOf(checks: string[]) {
  const bystander = fc.constantFrom(...BYSTANDERS);
  return fc
    .tuple(fc.constantFrom(...checks), bystander, bystander, fc.constantFrom(...PLACES), fc.boolean(), fc.boolean())
    .map(([check, before, after, place, isFirst, isLast]) => {
      const test = place(`«<Test name="»checks«">»\n${before}${check}${after}«</Test>»\n`);
      return `# Title\n\n${isFirst ? "" : OTHER}${test}\n${isLast ? "" : OTHER}`;
    });
}

export const documents = documentsOf(CHECKS);
export const lateDocuments = documentsOf(LATE_CHECKS);

/** The text of a marked document. `⟦⟧` marks what an author may forget. */
export const textOf = (marked: string, got: string) =>
  `\`\`\`js eval\nconst got = "${got}";\n\`\`\`\n\n${marked.replace(/[«»⟦⟧]/g, "")}`;

type Mistake = (marked: string) => string;

/** Changes one match of `pattern`, if there is any. */
const atOne = (pattern: RegExp, changes: fc.Arbitrary<(found: string, ...groups: string[]) => string>) =>
  fc.tuple(fc.nat(), changes).map(
    ([choice, change]): Mistake =>
      (marked) => {
        const found = [...marked.matchAll(pattern)];
        const one = found[choice % found.length];
        return one ? marked.slice(0, one.index) + change(...one) + marked.slice(one.index + one[0].length) : marked;
      },
  );

const typos = fc.tuple(fc.nat(), fc.nat(3)).map(([choice, kind]) => (_: string, text: string) => {
  const at = choice % text.length;
  const [head, one, next = "", tail] = [text.slice(0, at), text[at], text[at + 1], text.slice(at + 2)];
  const otherCase = one === one.toLowerCase() ? one.toUpperCase() : one.toLowerCase();
  return head + [next, one + one + next, next + one, otherCase + next][kind] + tail;
});

const written = (...forms: string[]) =>
  fc.constantFrom(...forms).map(
    (form) =>
      (whole: string, part = whole) =>
        form.replace("%", () => part),
  );

export const forgetting = atOne(/⟦[^⟧]*⟧/g, written(""));

export const MISTAKES: Record<string, fc.Arbitrary<Mistake>> = {
  "a typo in a tag or a fence": atOne(SYNTAX, typos),
  "something forgotten": fc.oneof(forgetting, atOne(/«(?:<\/\w+>| \/>|[{}"]|```)»/g, written(""))),
  "another tool's way to mark a fence": atOne(
    /« (exec|eval)»/g,
    written(" {%}", "{%}", " { % }", " [%]", " (%)", ",%", ":%", " {.%}", " %=true", " --%", "%", ' "%"'),
  ),
  "quotes in place of braces": atOne(/(?<=(?:actual|expr)=»)«\{»([^«]*)«\}»/g, written("'%'", "'{%}'")),
  "text that swallows a test": atOne(
    /^(?=«<Test |«<Assert|«```»\w)/gm,
    written("```text\n", "~~~\n", "`", "    ", "\t"),
  ),
};
