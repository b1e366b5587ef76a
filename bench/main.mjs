// Runs each bench/*.bench.mjs, or those whose names are given, and prints every figure against its target.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";

const wanted = process.argv.slice(2);
const names = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".bench.mjs"))
  .map((file) => file.replace(".bench.mjs", ""));
const unknown = wanted.find((name) => !names.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${names.join(", ")}`);
  process.exit(2);
}

function print({ what, value, unit = "×", atMost, atLeast, detail, skipped }) {
  if (skipped) return console.log(`skipped  ${what}: ${skipped}`);
  const holds = (atMost === undefined || value <= atMost) && (atLeast === undefined || value >= atLeast);
  const target =
    atMost !== undefined ? `at most ${atMost}` : atLeast !== undefined ? `at least ${atLeast}` : "no target";
  if (!holds) process.exitCode = 1;
  console.log(
    `${holds ? "ok     " : "MISSED "}  ${what}: ${Number(value.toPrecision(3))}${unit} (${target}${detail ? `; ${detail}` : ""})`,
  );
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of wanted.length > 0 ? wanted : names) {
  const scratch = mkdtempSync(join(tmpdir(), "concordat-bench-"));
  const started = performance.now();
  try {
    for await (const figure of (await import(`./${name}.bench.mjs`)).default(scratch)) print(figure);
    console.log(`         ${name} took ${Math.round((performance.now() - started) / 1000)} s`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
