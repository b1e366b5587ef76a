import { WebSocketServer } from "ws";

const server = new WebSocketServer({ host: "127.0.0.1", port: 0 }, () =>
  console.log(`ws://127.0.0.1:${server.address().port}`),
).on("connection", (socket) => socket.on("message", (data) => socket.send(data, { binary: false })));
