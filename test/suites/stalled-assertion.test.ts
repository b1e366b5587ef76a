import { expect, test, vi } from "vitest";
import { runAssertion } from "../../src/match/assertion-outcome.ts";
import { stallGuard } from "../../src/match/stall-guard.ts";

test("an assertion that never ends is undecided, and its time starts again whenever another ends", async () => {
  const running = new Set<() => void>();
  const unlessStalled = stallGuard((_ms, expire) => {
    const own = () => expire();
    running.add(own);
    return () => running.delete(own);
  });
  let finish = (_outcome: boolean) => {};
  const slow = runAssertion("slow", () => unlessStalled(new Promise((resolve) => (finish = resolve))));
  const never = runAssertion("never", () => unlessStalled(new Promise(() => {})));
  const [before] = running;
  finish(true);
  expect(await slow).toEqual([]);
  await vi.waitUntil(() => !running.has(before));
  expect(running.size).toBe(1);
  for (const expire of running) expire();
  expect(await never).toMatchObject([{ undecided: true, message: expect.stringContaining("never settles") }]);
});

test("an assertion that rejects fails", async () => {
  expect(await runAssertion("a", () => Promise.reject(new Error("no")))).toEqual([
    { path: "<root>", message: "a: no" },
  ]);
});
