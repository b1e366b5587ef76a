import { scaffoldOf } from "./common.ts";

const RULES = `## 1 Messages

The server at \`/echo\` sends each text message back.

## 2 Closing

The server answers a binary message by closing with the code 1003.
`;

const CASES = `- id: echo
  rules: [§1]
  send: { text: hello }
  receive: { text: hello }

- id: binary
  rules: [§2]
  steps:
    - send: { base64: AAEC }
    - closed: 1003
`;

const SERVER = String.raw`// Just enough of WebSocket for short messages, so that there is nothing to install. A real server uses a library.
import { createHash } from "node:crypto";
import { createServer } from "node:http";

const [TEXT, CLOSE] = [1, 8];
const frame = (opcode, data) => Buffer.concat([Buffer.from([128 + opcode, data.length]), data]);

function answer(socket, opcode, data) {
  if (opcode === TEXT) socket.write(frame(TEXT, data));
  else socket.end(frame(CLOSE, opcode === CLOSE ? data : Buffer.from([1003 >> 8, 1003 & 255])));
}

createServer((request, response) => response.writeHead(426).end())
  .on("upgrade", (request, socket) => {
    socket.on("error", () => {});
    if (request.url !== "/echo") return socket.end("HTTP/1.1 404 Not Found\r\n\r\n");
    const key = request.headers["sec-websocket-key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    const accept = "Sec-WebSocket-Accept: " + createHash("sha1").update(key).digest("base64");
    socket.write("HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n" + accept + "\r\n\r\n");
    let held = Buffer.alloc(0);
    socket.on("data", (chunk) => {
      held = Buffer.concat([held, chunk]);
      for (let end; held.length >= (end = 6 + (held[1] & 127)) && socket.writable; held = held.subarray(end))
        answer(socket, held[0] & 15, held.subarray(6, end).map((byte, index) => byte ^ held[2 + (index % 4)]));
    });
  })
  .listen(process.env.PORT ?? 8080, "127.0.0.1");
`;

export const WEBSOCKET_SCAFFOLD = scaffoldOf({
  name: "echo",
  protocol: "websocket",
  settings: "request: { path: /echo }\n",
  rules: RULES,
  cases: CASES,
  implementation: "server.mjs",
  code: SERVER,
  remark:
    "A command gets a free port, as {port} and as PORT. For a server that is running already, give its ws: address.",
});
