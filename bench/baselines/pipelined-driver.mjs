// Sends every case to a stdio adapter and parses the replies. It judges nothing and reports nothing.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [file, program, ...args] = process.argv.slice(2);
const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
const cases = readFileSync(file, "utf8")
  .trimEnd()
  .split("\n")
  .map((line) => JSON.parse(line));
let answered = 0;
createInterface({ input: child.stdout })
  .on("line", (line) => (answered += JSON.parse(line).ok ? 1 : 0))
  .on("close", () => console.log(`${answered} answered`));
for (let first = 0; first < cases.length; first += 256) {
  const requests = cases
    .slice(first, first + 256)
    .map(({ operation, input }, offset) => `${JSON.stringify({ id: first + offset, operation, input })}\n`);
  if (!child.stdin.write(requests.join(""))) await new Promise((resolve) => child.stdin.once("drain", resolve));
}
child.stdin.end();
