import type { Scaffold } from "../protocol.ts";
import { scaffoldOf } from "./common.ts";

const RULES = `## 1 Commands

The server greets each connection with \`READY\`. It answers \`ECHO text\` with \`OK text\`, and an unknown command with \`ERROR\`.

## 2 Leaving

The server answers \`QUIT\` with \`BYE\`, and closes the connection.
`;

const CASES = `- id: echo
  rules: [§1]
  steps:
    - receive: READY
    - { send: ECHO hello, receive: OK hello }

- id: unknown-command
  rules: [§1]
  steps:
    - receive: READY
    - { send: DANCE, receive: ERROR }

- id: quit
  rules: [§2]
  steps:
    - receive: READY
    - { send: QUIT, receive: BYE }
    - closed: true
`;

const server = (lineBreak: string): string => `import { createServer } from "node:net";
import { createInterface } from "node:readline";

createServer((socket) => {
  const send = (line) => socket.write(line + ${JSON.stringify(lineBreak)});
  send("READY");
  createInterface({ input: socket, crlfDelay: Infinity })
    .on("error", () => socket.destroy())
    .on("line", (line) => {
      if (line !== "QUIT") return send(line.startsWith("ECHO ") ? "OK " + line.slice(5) : "ERROR");
      send("BYE");
      socket.end();
    });
}).listen(process.argv[2], "127.0.0.1");
`;

export function linesScaffold(protocol: string, lineBreak: string): Scaffold {
  return scaffoldOf({
    name: "echo",
    protocol,
    rules: RULES,
    cases: CASES,
    implementation: "server.mjs",
    args: "{port}",
    code: server(lineBreak),
    remark:
      "With {port}, Concordat connects over TCP. Without it, Concordat uses standard input and output. You can also give tcp://HOST:PORT.",
  });
}
