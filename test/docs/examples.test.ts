import { afterAll, describe, expect, test } from "vitest";
import { blocksOf, expectBlocksToWork, installation, PAGES } from "../support/manual.ts";
import { correctedOutput, isShownRightly } from "../support/shown-output.ts";

const installed = installation(afterAll);

/** test/languages runs the blocks that need these, in its own way, and asserts on what they print. */
const COMPILERS = ["go", "javac", "cargo"];

describe.concurrent.each(PAGES)("%s", (page) => {
  const all = blocksOf(page);
  // test/consumers and test/package run the blocks that need another program.
  const blocks = all.filter(({ needs }) => !needs);
  if (blocks.some(({ isRunnable }) => isRunnable))
    test("its commands work, and print what it shows", { timeout: 600_000 }, ({ onTestFinished }) =>
      expectBlocksToWork(blocks, installed, onTestFinished),
    );

  test("no output that it shows escapes the check", () => {
    const checked = all.flatMap(({ isRunnable, needs, outputs }) =>
      isRunnable && !COMPILERS.includes(needs) ? outputs : [],
    );
    const mistakeOf = (block) => {
      const { lang, file, marks, value } = block;
      if (marks.includes("output")) {
        if (!checked.includes(block)) return "the last sh block before this output does not run here";
        return /[^…\s]/.test(value) ? undefined : "this output shows nothing";
      }
      const isPlain = ["text", "txt", "console", "plain", null].includes(lang);
      if (isPlain && !file && !marks.includes("not-output") && !marks.includes("unchecked"))
        return "mark this block `text output`, `text not-output` or `text unchecked`";
    };
    expect(all.filter(mistakeOf).map((block) => `${block.place}: ${mistakeOf(block)}`)).toEqual([]);
  });
});

describe("shown output", () => {
  const PRINTED = "\nFAIL a (1)\n  expected 3\n2 pass in 12 ms\n";

  test.each([
    ["FAIL a (1)\n  expected 3\n2 pass in … ms", true],
    ["…\n  expected 3\n…", true],
    ["…\nFAIL a (1)\n…", true],
    ["FAIL a (1)\n  expected 3", false],
    ["  expected 3\n…", false],
    ["…\nexpected 3\n…", false],
    ["FAIL…ms", false],
    ["FAIL . (1)\n…", false],
    ["…\n3 pass in … ms", false],
  ])("%j matches: %s", (shown, matches) => {
    expect(isShownRightly(shown, PRINTED)).toBe(matches);
  });

  test("a correction keeps the wildcards that still fit, and hides times", () => {
    expect(correctedOutput("…\n  expected …\n3 pass", PRINTED)).toBe("…\n  expected …\n2 pass in … ms");
  });
});
