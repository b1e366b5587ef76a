// Runs the conforming example writers again and again, under the command and both test runners, to show up any race.
// Usage: node bench/writers-repeat.mjs [ROUNDS]
import { CONCORDAT, NODE, timed } from "./measure.mjs";

const rounds = Number(process.argv[2] ?? 20);

const underCommand = (example, writer, shows) => ({
  command: [...CONCORDAT, "run", `examples/${example}/contract.ts`, "--impl", `examples/${example}/${writer}`],
  shows,
});

const WAYS = {
  "command, reference writer": underCommand("workspace", "writer.ts", "27 pass, 0 fail"),
  "command, SQLite writer": underCommand("workspace", "sqlite-writer.ts", "10 pass, 0 fail"),
  "command, git writer": underCommand("git", "writer.ts", "9 pass, 0 fail"),
  "vitest, all three": {
    command: [NODE, "node_modules/vitest/vitest.mjs", "run", "--root", "examples/workspace", "--reporter", "json"],
    shows: '"numPassedTests":46',
  },
  "node:test, all three": {
    command: [
      NODE,
      "--import",
      "jiti/register",
      "--test-reporter",
      "tap",
      "--test",
      "examples/workspace/writers.node.ts",
    ],
    shows: "# pass 46",
  },
};

function isClean(way) {
  try {
    timed(way);
    return true;
  } catch (error) {
    console.error(error.message);
    return false;
  }
}

let clean = 0;
for (let round = 1; round <= rounds; round++) {
  const failed = Object.keys(WAYS).filter((name) => !isClean(WAYS[name]));
  if (failed.length === 0) clean++;
  console.log(`round ${round}: ${failed.length === 0 ? "no problems" : `problems under ${failed.join("; ")}`}`);
}
console.log(`${clean} of ${rounds} rounds had no problems, under each of: ${Object.keys(WAYS).join("; ")}`);
if (clean < rounds) process.exitCode = 1;
