import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";

/** A JSON Lines suite of trivial cases, which an adapter that doubles `n` passes or, with `failing`, fails. */
export function doublingCases(scratch, count, failing = false) {
  const file = join(scratch, `${failing ? "failing" : "passing"}-${count}.jsonl`);
  const descriptor = openSync(file, "w");
  for (let first = 0; first < count; first += 10_000) {
    const lines = Array.from({ length: Math.min(10_000, count - first) }, (_, offset) => {
      const n = first + offset;
      const expect = { ok: true, result: { n: 2 * n + (failing ? 1 : 0) } };
      return `${JSON.stringify({ id: `double/${n}`, operation: "double", input: { n }, expect })}\n`;
    });
    writeSync(descriptor, lines.join(""));
  }
  closeSync(descriptor);
  return file;
}
