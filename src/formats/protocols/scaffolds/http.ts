import { scaffoldOf } from "./common.ts";

const RULES = `## 1 Creating

\`POST /items\` with \`{name}\` answers 201 and the new item, which has an \`id\`.

## 2 Reading

\`GET /items/ID\` answers 200 and the item, or 404 where there is none.
`;

const CASES = `- id: create-then-read
  rules: [§1, §2]
  steps:
    - name: made
      request: { method: POST, path: /items, json: { name: a } }
      response:
        status: 201
        headers: { content-type: { $regex: json } }
        json: { id: { $type: integer }, name: a }
    - request: { path: [/items/, { $from: made.result.json.id }] }
      response:
        status: 200
        headers: { content-type: { $regex: json } }
        json: { id: { $from: made.result.json.id }, name: a }

- id: missing
  rules: [§2]
  request: { path: /items/0 }
  response: { status: 404 }
`;

const SERVER = `import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const items = new Map();

createServer(async (request, response) => {
  const reply = (status, body) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  if (request.method === "POST" && request.url === "/items") {
    const body = await json(request).catch(() => undefined);
    if (typeof body?.name !== "string") return reply(400);
    const item = { id: items.size + 1, name: body.name };
    items.set(\`/items/\${item.id}\`, item);
    return reply(201, item);
  }
  reply(items.has(request.url) ? 200 : 404, items.get(request.url));
}).listen(process.env.PORT ?? 8080, "127.0.0.1");
`;

export const HTTP_SCAFFOLD = scaffoldOf({
  name: "items",
  protocol: "http",
  rules: RULES,
  cases: CASES,
  implementation: "server.mjs",
  code: SERVER,
  remark: "A command gets a free port, as {port} and as PORT. For a server that is running already, give its URL.",
});
