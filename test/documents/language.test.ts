import { describe, expect, test } from "vitest";
import { fence, js, render, sh } from "./support.ts";

const outputOf = async (...args: Parameters<typeof render>) => (await render(...args)).output;
const BOX = { "Box.md": "(<Content />)" };

describe("text", () => {
  test.each([
    ["---\na: { b: [1, 2] }\n---\n\n{meta.a.b}|{meta.none}", "\n1, 2|"],
    ["---\nother: 1\nmeta:\n  m: { type: string, default: x }\n---\n{meta.m}{meta.other}", "x"],
    ["---\r\nversion: 1.10\r\n---\r\n{meta.version}\r\n", "1.10\r\n"],
    ["\ufeff---\ninputs: { size: 3 }\n---\n[{props.size}{size}]", "[{size}]"],
    [
      `${js("const a = { b: null }")}{a.b} {a.c} {a.b.c} {z} {1 + 1} \\{a} \`{a.b}\``,
      "null undefined {a.b.c} {z} {1 + 1} {a} `null`",
    ],
  ])("%j", async (text, output) => expect(await outputOf(text)).toBe(output));

  test("bad frontmatter names its line", async () => {
    expect((await render("---\na: 1\na: 2\n---\n")).error.message).toMatch(/doc\.md:3:1: .*duplicate key/);
  });

  test("a capture is the same with either line end", async () => {
    const text = `<Capture as="v">\na\n${sh("echo b")}</Capture>${"\n"}${js("return JSON.stringify(v)")}`;
    expect(await outputOf(text.replaceAll("\n", "\r\n"))).toBe('\r\n"\\na\\nb"');
  });
});

describe("components", () => {
  const TYPED = {
    "C.md":
      "---\ninputs:\n  n: 3\n  any: null\n  kind: { type: string, enum: [a, b], required: false }\n---\n{n}{props.any}",
  };

  test.each([
    ["<C any />", "3true"],
    ["<C any='\\n' n={1 + 1} {...rest} />", "2\\n"],
    ['<C any="{n} \\{" />', "3{n} \\{"],
    ["<C any={[1, new Date(0)]} />", "31, 1970-01-01T00:00:00.000Z"],
  ])("%s", async (text, output) => expect(await outputOf(text, TYPED)).toBe(output));

  test.each([
    ["<C />", 'required prop "any"'],
    ['<C any n="1" />', "must be of type number"],
    ['<C any kind="c" />', "must be one of"],
    ["<C any knid />", 'did you mean "kind"'],
    ["<C any any />", "given twice"],
    ["<C any={() => 1} />", "must be JSON"],
    ["<C any={[new Set()]} />", "any[0] is a Set"],
    ["<C any={undefined} />", "must be JSON"],
    ["<C any={meta} />", "meta is not defined"],
    ['<C any as="class" />', "identifier"],
    ["<Captrue />", "did you mean <Capture>"],
    ['<Capture as="v" />', "nothing to capture"],
    ['<Capture as="v" select="[">a</Capture>', "cannot select"],
    ["<Content />", "root document"],
  ])("%s is an error, and the work goes on", async (text, message) => {
    const { ok, output } = await render(`${text}after`, TYPED);
    expect(output).toMatch(/^<!-- ERROR: .*doc\.md:1:1: .* -->after$/);
    expect([ok, output]).toEqual([true, expect.stringContaining(message)]);
  });

  test("the first file wins, and dots are folders", async () => {
    const files = {
      "A/B.md": "md",
      "A/B.mjs": "export default () => 'mjs'",
      "C/index.md": "index",
      "D.ts": "export default function* ({ n }: { n: number }, { useContent }) { return n + (yield* useContent()); }",
    };
    expect(await outputOf("<A.B /> <C /> <D n={1}>!</D>", files)).toBe("md index 1!");
  });

  test("a cycle is an error, and nesting in content is not", async () => {
    expect(await outputOf("<A />", { "A.md": "<B />", "B.md": "<A />" })).toContain("A → B → A");
    expect(await outputOf("<Box><Box>x</Box></Box>", BOX)).toBe("((x))");
    expect(await outputOf("<Box>".repeat(65) + "</Box>".repeat(65), BOX)).toContain("limit of 64");
  });

  test("content runs once for each placing", async () => {
    const count = `\n${js("output(++seen.times)")}`;
    const files = { "Twice.md": "<Content /><Content />", "Never.md": "" };
    const text = `${js("const seen = { times: 0 }")}<Never>${count}</Never><Twice>${count}</Twice>`;
    expect(await outputOf(text, files)).toBe("\n1\n2");
  });

  test("placed content sees the caller under the component, and binds for both", async () => {
    const files = { "C.md": "---\ninputs: { a: inner }\n---\n<Box><Content /></Box>{made}", ...BOX };
    const text = `${js("const a = 'outer', b = 'b'")}<C>{a}{b}<Capture as="made">!</Capture></C>{made}{a}`;
    expect(await outputOf(text, files)).toBe("(innerb)!!outer");
  });

  test("a component does not see its caller's bindings, but renderChildren and render do", async () => {
    const files = { "C.md": `{a}\n${js("const a = 2; return (yield* renderChildren()) + (yield* render('{a}'))")}` };
    expect(await outputOf(`${js("const a = 1")}<C>{a}</C>`, files)).toBe("{a}\n11");
  });

  test("a text that doubles without end is refused", async () => {
    const text = `${js("const big = 'x'.repeat(2 ** 20)")}${"<Twice>".repeat(10)}{big}${"</Twice>".repeat(10)}`;
    const { error } = await render(text, { "Twice.md": "<Content /><Content />" });
    expect(error.message).toContain("over the limit of 64 MiB");
  });

  test("tags that multiply past the limit are refused before anything runs", async () => {
    const files = { "Twice.md": "<Content /><Content />", "Four.md": "<Twice><Twice><Content /></Twice></Twice>" };
    const { error, output } = await render(`text${"<Four>".repeat(10)}${"</Four>".repeat(10)}`, files);
    expect([error.message, output]).toEqual([expect.stringContaining("more tags than the limit of 1,000,000"), ""]);
  });

  test("so is a file that is too large", async () => {
    expect((await render("x".repeat(9 * 2 ** 20))).error.message).toContain("over the limit of 8 MiB");
  });
});

describe("Output", () => {
  test("only the regions render, and an error in one is a comment", async () => {
    const text = 'doc<Capture as="v">x</Capture><Output>{v}</Output>doc<Output><Nope /></Output>';
    expect(await outputOf(text)).toMatch(/^x<!-- ERROR/);
  });

  test("an error in the documentation ends the run, and the text is held back", async () => {
    const { ok, output } = await render("<Output>a</Output><Inner />", { "Inner.md": "<Nope />" });
    expect([ok, output]).toEqual([false, ""]);
  });

  test("a nested one keeps the file from running", async () => {
    const { error, output } = await render("before<Box><Output /></Box>", BOX);
    expect([error.message, output]).toEqual([expect.stringContaining("1:12: <Output> must be at the top"), ""]);
  });
});

describe("blocks", () => {
  test.each([
    [`a\n${sh("printf b; echo noise >&2")}c`, "a\nbc"],
    [`- item\n\n  \`\`\`sh exec\n  cat <<END\n  x\n  END\n  \`\`\`\n`, "- item\n\nx\n"],
    ["> ```sh exec\n> exit 1\n> ```\n", "> ```sh exec\n> exit 1\n> ```\n"],
    [fence("exec", "exit 1"), fence("exec", "exit 1")],
    [fence("sh exec silent", "printf '\\377'"), ""],
    [fence("sh exit[2] exec", "echo a; exit 2"), "a\n"],
    [fence("python3 exec", "print(1)"), "1\n"],
    [js("output('a'); output('b'); return 'c'"), "b"],
    [`${js("const a = 1; return 0; let b = 2")}${js("const a = 3; class K {}")}{a}{b}{K.name}`, "03{b}K"],
    [js("return yield * call(function* () { yield* sleep(1); return '{x}' })"), "{x}"],
    [js("import * as path from 'node:path'; return path.sep === (await import('node:path')).sep"), "true"],
    [js("import { sleep as nap } from 'effection'; yield* nap(1); return 1"), "1"],
    [
      fence(
        "ts eval",
        "import { type ParsedPath, sep } from 'node:path';\nconst n: number = await 1; return n + sep.length",
      ),
      "2",
    ],
    [js("let n = 0; a: for (;;) for (;;) if (++n > 3) break a; do n++; while (n < 6); return n"), "6"],
  ])("%j", async (text, output) => expect(await outputOf(text)).toBe(output));

  test("an import starts from the document's folder", async () => {
    expect(await outputOf(js("import n from './n.mjs'; return n"), { "n.mjs": "export default 7" })).toBe("7");
  });

  test.each([
    [sh("echo out; echo why >&2; exit 3"), "exited with code 3\nstandard output:\nout\nstandard error:\nwhy"],
    [fence("sh silent exec", "exit 1"), "exited with code 1"],
    [fence("sh exit=2 exec", "true"), "the block says exit=2"],
    [fence("no-such-language exec", ""), "no-such-language could not be started"],
    [sh("printf '\\377'"), "is not UTF-8"],
    [fence("sh silent=false exec", ""), "silent takes no value"],
    [fence("sh timeout=50 exec", "sleep 60"), "timed out after 50ms"],
    [fence("js timeout=50ms eval", "for (;;) try { while (true); } catch {}"), "timed out after 50ms"],
    [fence("sh slient exec", ""), 'did you mean "silent"'],
    [js("await 1; yield* sleep(1)"), "cannot mix"],
    [js("\nconst = 1"), "doc.md:3:1: syntax error"],
    [js("const a = 1") + js("a = 2"), "a is read only here. To change a binding, declare it again"],
    [js("throw '-->'"), "--&gt; -->"],
    [js("yield* when(() => { throw new Error('never') }, { timeout: 20 })"), "never"],
    [js("spawn(() => { throw new Error('lost') }); await suspend()"), "a spawned task failed: lost"],
  ])("%j is an error", async (text, message) => {
    const output = await outputOf(text);
    expect(output).toMatch(/^<!-- ERROR/);
    expect(output).toContain(message);
  });

  test("a fence that is never closed does not run", async () => {
    expect((await render("```sh exec\necho a\n")).error.message).toContain("never closed");
  });

  test("a host's modifiers wrap from left to right", async () => {
    const modifiers = { wrap: async (_, next, value) => `${value}(${await next()})` };
    expect(await outputOf(fence("sh wrap=a wrap=b exec", "printf x"), {}, { modifiers })).toBe("a(b(x))");
  });

  test("a task ends with its block, or with its component if it persists", async () => {
    const task = (name) =>
      `yield* spawn(function* () { try { yield* suspend() } finally { yield* sleep(1); globalThis.ended.push("${name}") } })`;
    const show = js("return `[${globalThis.ended}]`");
    const files = { "C.md": js(task("block")) + fence("js persist eval", task("component")) + show };
    expect(await outputOf(`${js("globalThis.ended = []")}<C />\n${show}`, files)).toBe("[block]\n[block,component]");
  });
});
