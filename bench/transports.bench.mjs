import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { doublingCases } from "./generate.mjs";
import { CONCORDAT, NODE, PYTHON, ratio, timedWithMemory } from "./measure.mjs";

const ADAPTER = "bench/adapters/double.py";
const EXEC_CASES = 400;

export default function* (scratch) {
  const many = doublingCases(scratch, 100_000);
  yield {
    what: "100,000 cases over Python stdio: against a bare pipelined driver",
    atMost: 4,
    ...ratio(
      { command: [...CONCORDAT, "run", many, "--impl", `stdio:'${PYTHON}' ${ADAPTER}`], shows: "100,000 pass" },
      { command: [NODE, "bench/baselines/pipelined-driver.mjs", many, PYTHON, ADAPTER], shows: "100000 answered" },
      5,
    ),
  };

  // xargs gives its children no input, so there the adapter starts and ends without a request.
  const few = doublingCases(scratch, EXEC_CASES);
  writeFileSync(join(scratch, "items"), "x\n".repeat(EXEC_CASES));
  yield {
    what: `${EXEC_CASES} cases over Python exec: against xargs -P`,
    atMost: 1.25,
    ...ratio(
      { command: [...CONCORDAT, "run", few, "--impl", `exec:'${PYTHON}' ${ADAPTER}`], shows: `${EXEC_CASES} pass` },
      {
        command: [
          "xargs",
          "-a",
          join(scratch, "items"),
          "-n",
          "1",
          "-P",
          String(availableParallelism()),
          PYTHON,
          ADAPTER,
        ],
      },
      3,
    ),
  };

  const noisy = timedWithMemory({
    args: ["run", few, "--impl", `stdio:'${PYTHON}' ${ADAPTER} noisy`],
    shows: `${EXEC_CASES} pass`,
  });
  yield { what: "peak memory while an adapter logs 200 MB", value: noisy.megabytes, unit: " MB", atMost: 250 };

  const flood = `read -r line; echo '{"id":'$(echo "$line" | tr -cd 0-9)',"ok":false}'; printf '{"id":2,"result":"'; head -c 200000000 /dev/zero | tr '\\0' x`;
  writeFileSync(join(scratch, "flood.sh"), flood);
  const flooded = timedWithMemory({
    args: ["run", doublingCases(scratch, 3), "--impl", `sh '${join(scratch, "flood.sh")}'`],
    exit: 1,
    shows: "over the limit",
  });
  yield { what: "peak memory while each answer is 200 MB", value: flooded.megabytes, unit: " MB", atMost: 250 };
}
