import { Server } from "node:net";

// The reference server listens on every interface, has no setting for that, and has a tool that shows its environment.
const { listen } = Server.prototype;
Server.prototype.listen = function (/** @type {string} */ port, /** @type {() => void} */ listening) {
  return listen.call(this, port, "127.0.0.1", listening);
};

await import("@modelcontextprotocol/server-everything/dist/transports/streamableHttp.js");
