import { expect, test, vi } from "vitest";
import { yieldIfDue } from "../../src/base/deadline.ts";

test("a long loop still lets timers run after the clock was moved forward and back", async () => {
  const later = performance.now() + 600_000;
  const clock = vi.spyOn(performance, "now").mockReturnValue(later);
  await yieldIfDue();
  expect(yieldIfDue()).toBeUndefined();
  clock.mockRestore();
  await expect(yieldIfDue()).resolves.toBeUndefined();
});
