import { test } from "vitest";
import { blocksOf, expectBlocksToWork, PAGES } from "../support/manual.ts";

/** test/package and test/languages run the blocks that need these. */
const RUN_ELSEWHERE = ["wheel", "go", "javac", "cargo"];

const withOtherPrograms = PAGES.filter((page) =>
  blocksOf(page).some(({ needs }) => needs && !RUN_ELSEWHERE.includes(needs)),
);

test.each(withOtherPrograms)("the commands of %s that need another program work", (page) => {
  const blocks = blocksOf(page);
  return expectBlocksToWork(blocks.slice(0, blocks.findLastIndex(({ needs }) => needs) + 1));
});
