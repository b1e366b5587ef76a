import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CONCORDAT, ENV, NODE, ROOT, ratio } from "./measure.mjs";

const COUNT = 10_000;

const roundTrip = (n) => ({ send: { json: { n } }, receive: { json: { n } } });
/** Leaves a message queued, which every later step must pass over. */
const amidNoise = (n) => [{ send: { json: { log: n } } }, { ...roundTrip(n), where: { json: { n } } }];

function writeSuite(folder, count, stepsFor) {
  const steps = Array.from({ length: count }, (_, n) => stepsFor(n)).flat();
  mkdirSync(folder);
  writeFileSync(join(folder, "suite.yaml"), "protocol: websocket\ncases: cases.json\n");
  writeFileSync(join(folder, "cases.json"), JSON.stringify([{ id: "conversation", steps }]));
  return folder;
}

export default async function* (scratch) {
  const server = spawn(NODE, ["bench/adapters/echo-websocket.mjs"], { cwd: ROOT, env: ENV });
  try {
    const address = String(await once(server.stdout, "data")).trim();
    const running = (name, count, stepsFor) => ({
      command: [...CONCORDAT, "run", writeSuite(join(scratch, name), count, stepsFor), "--impl", address],
      shows: "1 pass",
    });
    const loop = [NODE, "bench/baselines/websocket-loop.mjs", join(scratch, "plain/cases.json"), address];
    yield {
      what: "10,000 WebSocket round trips: against a bare ws loop",
      atMost: 2,
      ...ratio(running("plain", COUNT, roundTrip), { command: loop, shows: `${COUNT} answered` }, 15),
    };
    yield {
      what: "ten times the messages in one conversation, half of them never received",
      atMost: 10,
      ...ratio(running("long", 2 * COUNT, amidNoise), running("short", COUNT / 5, amidNoise), 3),
    };
  } finally {
    server.kill();
  }
}
