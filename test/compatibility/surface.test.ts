// surface-1.json lists what the first release's manual shows. Names may be added, and none of these may go.
import { join } from "node:path";
import { expect, test } from "vitest";
import { readJson } from "../support/cli.ts";
import { flagsOf, jsonKeysOf } from "./surface.ts";

const FIXTURES = join(import.meta.dirname, "fixtures");
const released = readJson(FIXTURES, "surface-1.json");

test.each([
  ["flags", () => flagsOf()],
  ["jsonKeys", () => jsonKeysOf(FIXTURES)],
])("the released %s are all still there", async (part, list) => {
  const present = new Set(await list());
  expect(released[part].length).toBeGreaterThan(50);
  expect(released[part].filter((name) => !present.has(name))).toEqual([]);
});
