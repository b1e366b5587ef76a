import type { Scaffold } from "../protocol.ts";
import { scaffoldOf } from "./common.ts";

const RULES = `## 1 Requests

The method \`ping\` has the result \`{}\`. Any other method is the error -32601.

## 2 Notifications

A message with no \`id\` gets no reply. At the end of its input the peer exits with status 0.
`;

const CASES = `- id: ping
  rules: [§1]
  steps:
    - send: { jsonrpc: "2.0", id: 1, method: ping }
    - { where: { id: 1 }, receive: { jsonrpc: "2.0", result: { $exact: {} } } }

- id: unknown-method
  rules: [§1]
  steps:
    - send: { jsonrpc: "2.0", id: 1, method: nothing }
    - { where: { id: 1 }, receive: { jsonrpc: "2.0", error: { code: -32601 } } }

- id: notification
  rules: [§2]
  steps:
    - send: { jsonrpc: "2.0", method: ping }
    - silence: 100ms
    - { close: true, exit: 0 }
`;

const ANSWER = `function answer({ id, method }) {
  if (id === undefined) return;
  const outcome = method === "ping" ? { result: {} } : { error: { code: -32601, message: "Method not found" } };
  send(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }));
}`;

const PEERS = {
  "json-lines": `import { createInterface } from "node:readline";

const send = (text) => console.log(text);

${ANSWER}

for await (const line of createInterface({ input: process.stdin })) answer(JSON.parse(line));
`,
  "content-length": String.raw`const send = (text) => process.stdout.write("Content-Length: " + Buffer.byteLength(text) + "\r\n\r\n" + text);

${ANSWER}

let held = Buffer.alloc(0);
for await (const chunk of process.stdin) {
  held = Buffer.concat([held, chunk]);
  while (held.includes("\r\n\r\n")) {
    const start = held.indexOf("\r\n\r\n") + 4;
    const end = start + Number(/content-length: *(\d+)/i.exec(held.toString("latin1", 0, start))[1]);
    if (held.length < end) break;
    answer(JSON.parse(held.toString("utf8", start, end)));
    held = held.subarray(end);
  }
}
`,
};

export function jsonRpcScaffold(protocol: keyof typeof PEERS): Scaffold {
  return scaffoldOf({
    name: "ping",
    protocol,
    rules: RULES,
    cases: CASES,
    implementation: "peer.mjs",
    code: PEERS[protocol],
  });
}
