// What a hand-written runner would do with the same case file: send each message, and compare the one that comes back.
import { deepStrictEqual } from "node:assert";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import WebSocket from "ws";

const [file, address] = process.argv.slice(2);
const [{ steps }] = JSON.parse(readFileSync(file, "utf8"));
const socket = new WebSocket(address);
await once(socket, "open");
for (const { send, receive } of steps) {
  socket.send(JSON.stringify(send.json));
  const [data] = await once(socket, "message");
  deepStrictEqual(JSON.parse(data), receive.json);
}
socket.close();
console.log(`${steps.length} answered`);
