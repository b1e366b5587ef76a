// The same cases as subtests of Node's own runner, with the adapter in this process.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { execute } from "../adapters/double.mjs";

test("suite", async (suite) => {
  for (const line of readFileSync(process.env.CASES, "utf8").trimEnd().split("\n")) {
    const { id, operation, input, expect } = JSON.parse(line);
    await suite.test(id, () => assert.deepEqual(execute(operation, input), expect));
  }
});
