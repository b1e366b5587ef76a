import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { doublingCases } from "./generate.mjs";
import { CONCORDAT, NODE, ratio } from "./measure.mjs";

export default function* (scratch) {
  writeFileSync(join(scratch, "empty.js"), "");
  const bare = { command: [NODE, join(scratch, "empty.js")] };
  yield {
    what: "--version against a bare Node start",
    atMost: 1.6,
    ...ratio({ command: [...CONCORDAT, "--version"] }, bare, 31),
  };
  const command = [...CONCORDAT, "run", doublingCases(scratch, 1), "--impl", "bench/adapters/double.mjs"];
  yield { what: "one-case run against a bare Node start", atMost: 5, ...ratio({ command, shows: "1 pass" }, bare, 31) };
}
