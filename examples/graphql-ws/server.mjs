import { readFileSync } from "node:fs";
import { buildSchema } from "graphql";
import { useServer } from "graphql-ws/use/ws";
import { WebSocketServer } from "ws";

const schema = buildSchema(readFileSync(new URL("schema.graphql", import.meta.url), "utf8"));

/** @typedef {{ released: Promise<boolean>, release?: (value: boolean) => void }} Latch */

const roots = {
  query: {
    echo: (/** @type {{ text: string }} */ { text }) => text,
    held: (/** @type {unknown} */ _, /** @type {Latch} */ latch) => latch.released,
  },
  mutation: {
    release(/** @type {unknown} */ _, /** @type {Latch} */ latch) {
      latch.release?.(true);
      return true;
    },
  },
  subscription: {
    async *count(/** @type {{ to: number }} */ { to }) {
      for (let count = 1; count <= to; count++) yield { count };
    },
  },
};

const server = new WebSocketServer({ host: "127.0.0.1", port: Number(process.env.PORT), path: "/graphql" });

useServer(
  {
    schema,
    roots,
    onConnect({ extra }) {
      extra.released = new Promise((resolve) => (extra.release = resolve));
    },
    context: ({ extra }) => extra,
  },
  server,
);
