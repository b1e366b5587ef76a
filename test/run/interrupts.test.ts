import { expect, test } from "vitest";
import { passing } from "../support/suites.ts";
import { project } from "./support.ts";

test("an interrupt is heard between slow checks of answers that came together", async () => {
  const { judge } = project(
    Array.from({ length: 100 }, (_, n) => passing(`c${n}`, { assertion: "slow", expect: undefined })),
    {
      "suite/suite.mjs": `export default { assertions: { slow() {
        globalThis.onSlowCheck();
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60);
        return true;
      } } };`,
    },
  );
  const controller = new AbortController();
  globalThis.onSlowCheck = () => setImmediate(() => controller.abort());
  const impl = {
    claim: async () => ({}),
    call: async () => ({ kind: "answer", envelope: { ok: true } }),
    close: async () => ({ problems: [], warnings: [] }),
  };
  const { exitCode, summary, results } = await judge({ impl, signal: controller.signal });
  expect([exitCode, summary.total]).toEqual([130, 100]);
  expect([results[0].status, results.at(-1).reason?.kind]).toEqual(["pass", "not-run"]);
});
