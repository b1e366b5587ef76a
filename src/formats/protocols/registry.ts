import type { ProtocolName } from "../../model/suite.ts";
import type { ProtocolDescriptor } from "./protocol.ts";

type Framing = "jsonLines" | "contentLength" | "lines" | "crlfLines";

/** A protocol whose messages travel in a stream of bytes: a command's standard input and output, or TCP. */
function inStream(
  name: ProtocolName,
  framing: Framing,
  steps: "jsonMessages" | "textLines",
  scaffold: ProtocolDescriptor["scaffold"],
): ProtocolDescriptor {
  return {
    name,
    schemes: ["tcp"],
    converses: true,
    startsEachCase: true,
    advice: "on standard output or on its {port}, flushes each message, and logs to stderr",
    steps: async () => (await import("./messages.ts"))[steps],
    open: async (product, options) =>
      (await import("../../adapters/transports/peer/transport.ts")).streamPeers(framing, product, options),
    scaffold,
    sample: {
      passing: { send: "a", receive: "a" },
      failing: { send: "a", receive: "b" },
      answer: { ok: true, result: "a" },
    },
  };
}

const jsonPeer = (name: "json-lines" | "content-length", framing: Framing): ProtocolDescriptor =>
  inStream(name, framing, "jsonMessages", async () => (await import("./scaffolds/json-rpc.ts")).jsonRpcScaffold(name));

const linePeer = (name: ProtocolName, framing: Framing, lineBreak: string): ProtocolDescriptor =>
  inStream(name, framing, "textLines", async () =>
    (await import("./scaffolds/lines.ts")).linesScaffold(name, lineBreak),
  );

/** Every run loads this file, so each descriptor loads its code only when asked. */
export const PROTOCOLS: Readonly<Record<ProtocolName, ProtocolDescriptor>> = {
  http: {
    name: "http",
    schemes: ["http", "https"],
    takesReady: true,
    takesHeaders: true,
    steps: async () => (await import("./http.ts")).default,
    open: async (...given) => (await import("../../adapters/transports/server/transport.ts")).serverTransport(...given),
    scaffold: async () => (await import("./scaffolds/http.ts")).HTTP_SCAFFOLD,
    sample: {
      passing: { request: { path: "/" }, response: { status: 200 } },
      failing: { request: { path: "/" }, response: { status: 404 } },
      answer: { ok: true, result: { status: 200, headers: {}, text: "", base64: "" } },
    },
  },
  "json-lines": jsonPeer("json-lines", "jsonLines"),
  "content-length": jsonPeer("content-length", "contentLength"),
  lines: linePeer("lines", "lines", "\n"),
  "crlf-lines": linePeer("crlf-lines", "crlfLines", "\r\n"),
  websocket: {
    name: "websocket",
    schemes: ["ws", "wss"],
    takesHeaders: true,
    converses: true,
    steps: async () => (await import("./websocket.ts")).default,
    open: async (...given) => (await import("../../adapters/transports/peer/websocket.ts")).webSocketPeers(...given),
    scaffold: async () => (await import("./scaffolds/websocket.ts")).WEBSOCKET_SCAFFOLD,
    sample: {
      passing: { send: { text: "a" }, receive: { text: "a" } },
      failing: { send: { text: "a" }, receive: { text: "b" } },
      answer: { ok: true, result: { status: 101, text: "a" } },
    },
  },
  "http-client": {
    name: "http-client",
    schemes: [],
    converses: true,
    startsEachCase: true,
    advice: "to the {url} that it is given",
    steps: async () => (await import("./http-client.ts")).default,
    open: async (product, options) =>
      (await import("../../adapters/transports/peer/client.ts")).httpClients(product, options),
    scaffold: async () => (await import("./scaffolds/http-client.ts")).HTTP_CLIENT_SCAFFOLD,
    sample: {
      passing: { receive: { path: "/a" }, reply: { status: 200 } },
      failing: { receive: { path: "/b" }, reply: { status: 200 } },
      answer: { ok: true, result: { method: "GET", path: "/a" } },
    },
  },
};

export const PROTOCOL_NAMES = Object.keys(PROTOCOLS) as ProtocolName[];
