import { beforeAll, expect, test, vi } from "vitest";
import { limits } from "../../src/base/limits.ts";
import { runWriterConformance } from "../../src/writers/conformance.ts";
import { ledgerWith } from "./support.ts";

// The limit runs out at once, again and again, so only a function that waits for the host outlives it.
beforeAll(() => {
  const limit = vi.spyOn(limits, "assertionMs", "get").mockReturnValue(0);
  return () => limit.mockRestore();
});

const never = () => new Promise(() => {});
const writer = (transport) => ({
  write: async ({ action, args, input }) =>
    JSON.parse((await transport.run(["ledger", action, ...args], { input })).stdout),
  facts: () => "nothing",
});

test.each([
  ["setup", never],
  ["actions.new.argv", never],
  ["isRead", never],
  ["actions.review.readBack", (_, read) => read(["ledger", "show", "a"]).then(never)],
])("a %s that never settles is the contract's mistake", async (path, stalls) => {
  await expect(runWriterConformance(ledgerWith({ [path]: stalls }), writer)).rejects.toMatchObject({
    name: "UsageError",
    message: expect.stringContaining(`is broken: ${path}() did not end within`),
  });
});

test("the time that a function waits for the host does not count", async () => {
  expect((await runWriterConformance(ledgerWith(), writer)).problems).toEqual([]);
});
