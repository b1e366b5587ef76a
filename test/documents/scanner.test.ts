import { tests as examples } from "commonmark-spec";
import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { describe, expect, test } from "vitest";
import { BraceMatcher } from "../../src/documents/syntax/braces.ts";
import { findLeafBlocks } from "../../src/documents/syntax/leaf-blocks.ts";
import { descendants } from "../../src/documents/syntax/nodes.ts";
import { scan } from "../../src/documents/syntax/scan.ts";
import { TagReader } from "../../src/documents/syntax/tag-reader.ts";
import { folder, write } from "../support/cli.ts";
import { runIn } from "./support.ts";

const SEEDED = { seed: 20_260_108, numRuns: 80 };

const tagsIn = async (text: string) =>
  [...descendants(await scan(text))].filter(({ kind }) => kind === "tag").map(({ name }) => name);

test("every example of CommonMark renders to itself, but for those in this language's syntax", async () => {
  const cwd = folder();
  const differing = [];
  for (const { markdown, number } of examples) {
    const text = markdown.replaceAll("→", "\t");
    write(cwd, { "doc.md": text });
    const { ok, output } = await runIn(cwd);
    if (!ok || output !== text) differing.push(number);
  }
  expect([examples.length, differing]).toEqual([652, [12, 96, 98, 152, 163]]);
});

test.each([
  ["a comparison", "x <= 3 and y <Z", []],
  ["a generic type", "List<String> and Map<Key, Value>", []],
  ["an autolink", "<HTTPS://EXAMPLE.COM> <Ada@example.com>", []],
  ["a code span", "`<A />` and ``a ` <B />``", []],
  ["a fence", "~~~\n<A />\n~~~\n<B />", ["B"]],
  ["a fence right under a tag", "<A>\n```\n<B />\n```\n</A>", ["A"]],
  ["a fence with CRLF", "```\r\n<A />\r\n```\r\n<B />", ["B"]],
  ["a comment", "<!-- <A />\n\n<B /> --><C />", ["C"]],
  ["an unclosed comment", "<!-- <A />", ["A"]],
  ["a comment opener in prose", "write <!-- first\n\n<A />\n\nthen -->", ["A"]],
  ["a fence opener in a comment", "<!--\n```\n-->\n<A />\n```\n<B />\n```", ["A"]],
  ["a backslash", "\\<A /> \\\\<B />", ["B"]],
  ["indented code", "text\n\n    <A />\n", []],
  ["indentation within a tag", "<A>\n\n    <B />\n\n</A>", ["A", "B"]],
  ["stray backticks in two paragraphs", "a `\n\n<A />\n\nb `", ["A"]],
  ["backticks in props", '<A a="`" />\n<B />\n<C c="`" />', ["A", "B", "C"]],
  ["a pattern with a quote and a brace", "<A a={/[\"'}]\\/{/} /><B b={4 / 2} c={1 / 2} />", ["A", "B"]],
  ["templates and comments in a prop", "<A a={`}${{ b: `}` }.b}` /* } */} {...rest} />", ["A"]],
  ["a closing tag with a space", "<A>text</A >", []],
])("%s", async (_, text, tags) => expect(await tagsIn(text)).toEqual(tags));

describe("limits", () => {
  test.each(["<A>", "List<T> ", "<A b={", "<A b={x ", '<A b="', "<A b={`", "</A>", "<!--", "<A b "])(
    "10,000 of %s are text",
    async (piece) => {
      const text = piece.repeat(10_000);
      expect((await scan(text)).map((node) => node.text).join("")).toBe(text);
    },
  );

  test("the work on unclosed braces grows with the text", () => {
    const text = "<A b={x ".repeat(10_000);
    const reader = new TagReader(text);
    for (let at = 0; at < text.length; at += 8) reader.read(at);
    expect(reader.braces.steps).toBeLessThanOrEqual(text.length);
  });

  test("a text that would take quadratic time is refused", () =>
    expect(scan("<A b={/* ".repeat(10_000))).rejects.toThrow(/1:\d+: too many tags/));

  test("tags nest 500 deep, and no deeper", async () => {
    const nested = (depth) => "<A>".repeat(depth) + "</A>".repeat(depth);
    expect(await tagsIn(nested(500))).toHaveLength(500);
    await expect(scan(nested(50_000))).rejects.toThrow("1:1501: tags are nested deeper than the limit of 500");
  });

  test("so do quotes", () => expect(scan(`${"> ".repeat(50_000)}\`a\``)).rejects.toThrow("limit of 500"));
});

describe("properties", () => {
  const pieces = [..."<>/{}\"'`\\= \n\tAa", "\r\n", "<A", "</A>", "<A>", "<B />", " b={", "```", "~~~", "<!--", "-->"];
  const noise = fc.array(fc.constantFrom(...pieces), { maxLength: 60, size: "max" }).map((parts) => parts.join(""));
  const word = fc.stringMatching(/^[a-z é{}=>]{1,8}$/).map((text) => `w${text}`);
  const { tree } = fc.letrec((tie) => ({
    tree: fc.array(fc.oneof({ maxDepth: 4 }, word, tie("tag")), { maxLength: 3 }),
    tag: fc.record({ name: fc.constantFrom("A", "B", "C.D"), value: fc.jsonValue(), children: tie("tree") }),
  }));
  const print = (nodes) =>
    nodes
      .map((node) =>
        node.name ? `<${node.name}\n v={${JSON.stringify(node.value)}}>${print(node.children)}</${node.name}>` : node,
      )
      .join("\n");
  const shape = (nodes, jsonOf) =>
    nodes.flatMap((node) => (node.name ? [[node.name, jsonOf(node), shape(node.children, jsonOf)]] : []));

  test("any text scans, loses no character, and has true positions", () =>
    fc.assert(
      fc.asyncProperty(noise, async (text) => {
        const nodes = await scan(text);
        expect(nodes.map((node) => node.text).join("")).toBe(text);
        for (const { text: written, position } of descendants(nodes)) {
          const lines = text.slice(0, position.offset).split("\n");
          expect(text.startsWith(written, position.offset)).toBe(true);
          expect([position.line, position.column]).toEqual([lines.length, lines.at(-1).length + 1]);
        }
      }),
      SEEDED,
    ));

  test("a printed tree scans back to itself, with either line end", () =>
    fc.assert(
      fc.asyncProperty(tree, fc.constantFrom("\n", "\r\n"), async (nodes, lineEnd) => {
        const scanned = await scan(print(nodes).replaceAll("\n", lineEnd));
        expect(shape(scanned, ({ props }) => props[0].source)).toEqual(
          shape(nodes, ({ value }) => JSON.stringify(value)),
        );
      }),
      SEEDED,
    ));

  test("nothing in a fence or a comment is a tag, and the tag after it is", () =>
    fc.assert(
      fc.asyncProperty(noise, async (text) => {
        const bar = "`".repeat(200);
        expect(await tagsIn(`${bar}\n${text}\n${bar}\n<Z />`)).toEqual(["Z"]);
        expect(await tagsIn(`<!-- ${text.replaceAll("-->", "-- >")} -->\n\n<Z />`)).toEqual(["Z"]);
      }),
      SEEDED,
    ));

  test("the code that is found piecewise is that of a whole parse", () => {
    const lines = [
      "",
      "",
      "text",
      "<A>",
      "# h",
      "```",
      "~~~ a",
      "  ```",
      "    code",
      "- item",
      "> ```",
      "1. ```",
      "---",
    ];
    const codeIn = (node) =>
      node.type === "code" ? [node.position.start.offset] : (node.children ?? []).flatMap(codeIn);
    const extensions = [{ disable: { null: ["htmlFlow"] } }];
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...lines), { maxLength: 40, size: "max" }), (chosen) => {
        const text = chosen.join("\n");
        const starts = findLeafBlocks(text, 0).flatMap(({ kind, start }) => (kind === "prose" ? [] : [start]));
        expect(starts).toEqual(codeIn(fromMarkdown(text, { extensions })));
      }),
      SEEDED,
    );
  });

  test("braces close where JavaScript closes them", () =>
    fc.assert(
      fc.property(noise, (text) => {
        const pattern = String(new RegExp(`${text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}a`));
        const template = `\`${text.replace(/[`\\]/g, "\\$&")}\``;
        const source = `{f(${JSON.stringify(text)}, ${pattern}, ${template}) / 2}`;
        expect(new BraceMatcher(`${source} }`).closerOf(0)).toBe(source.length - 1);
      }),
      SEEDED,
    ));
});
