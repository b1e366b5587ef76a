import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CONCORDAT, ENV, NODE, ROOT, ratio, timedWithMemory } from "./measure.mjs";

const COUNT = 10_000;
const REQUESTS = {
  GET: (n) => ({ path: `/${n}` }),
  POST: (n) => ({ method: "POST", path: "/", json: { n } }),
};

function writeSuite(folder, requestFor) {
  const caseFor = (_, n) => ({
    id: `double/${n}`,
    request: requestFor(n),
    response: { status: 200, json: { n: 2 * n } },
  });
  const cases = Array.from({ length: COUNT }, caseFor);
  mkdirSync(folder);
  writeFileSync(join(folder, "suite.yaml"), "protocol: http\ncases: cases.jsonl\n");
  writeFileSync(join(folder, "cases.jsonl"), cases.map((one) => `${JSON.stringify(one)}\n`).join(""));
}

export default async function* (scratch) {
  const server = spawn(NODE, ["bench/adapters/double-server.mjs"], { cwd: ROOT, env: ENV });
  try {
    const address = String(await once(server.stdout, "data")).trim();
    for (const [method, requestFor] of Object.entries(REQUESTS)) {
      const suite = join(scratch, method);
      const [args, shows] = [["run", suite, "--impl", address], "10,000 pass"];
      const loop = [NODE, "bench/baselines/request-loop.mjs", join(suite, "cases.jsonl"), address];
      writeSuite(suite, requestFor);
      yield {
        what: `10,000 ${method} requests, one at a time: against a bare loop that also connects for each`,
        atMost: 1.5,
        ...ratio({ command: [...CONCORDAT, ...args], shows }, { command: loop, shows: `${COUNT} answered` }),
      };
      const { megabytes } = timedWithMemory({ args, shows });
      yield { what: `peak memory for 10,000 ${method} requests`, value: megabytes, unit: " MB", atMost: 200 };
    }
  } finally {
    server.kill();
  }
}
