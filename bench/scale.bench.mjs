import { join } from "node:path";
import { doublingCases } from "./generate.mjs";
import { CONCORDAT, median, NODE, ratio, timed, timedWithMemory } from "./measure.mjs";

export default function* (scratch) {
  const tap = join(scratch, "out.tap");
  const args = (file) => ["run", file, "--impl", "bench/adapters/double.mjs", "--reporter", `tap=${tap}`];
  const small = doublingCases(scratch, 100_000);
  const passing = { command: [...CONCORDAT, ...args(small)], shows: "100,000 pass" };
  /** Times a command too long to repeat, and the passing run on both sides of it, so that one busy spell cannot skew the ratio. */
  const amidPassingRuns = (timeLong) => {
    const two = () => Array.from({ length: 2 }, () => timed(passing).ms);
    const [before, long, after] = [two(), timeLong(), two()];
    return { ...long, passingMs: median([...before, ...after]) };
  };

  const subtests = amidPassingRuns(() =>
    timed({
      command: [
        NODE,
        "--test",
        "--test-reporter=tap",
        `--test-reporter-destination=${tap}`,
        "bench/baselines/node-test-subtests.mjs",
      ],
      env: { CASES: small },
    }),
  );
  yield {
    what: "100,000 cases, times faster than node:test subtests",
    value: subtests.ms / subtests.passingMs,
    atLeast: 15,
    detail: `${Math.round(subtests.passingMs)} ms against ${Math.round(subtests.ms)} ms`,
  };

  const failing = {
    command: [...CONCORDAT, ...args(doublingCases(scratch, 100_000, true))],
    exit: 1,
    shows: "100,000 fail",
  };
  yield { what: "100,000 failing cases against passing ones", atMost: 2, ...ratio(failing, passing, 3) };

  const million = { args: args(doublingCases(scratch, 1_000_000)), shows: "1,000,000 pass" };
  const large = amidPassingRuns(() => timedWithMemory(million));
  yield {
    what: "1,000,000 cases against 100,000",
    value: large.ms / large.passingMs,
    atMost: 12,
    detail: `${Math.round(large.ms)} ms against ${Math.round(large.passingMs)} ms`,
  };
  yield { what: "peak memory at 1,000,000 cases", value: large.megabytes, unit: " MB", atMost: 300 };
}
