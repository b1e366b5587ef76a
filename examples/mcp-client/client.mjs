import { json } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const call = await json(process.stdin);
const transport = new StreamableHTTPClientTransport(new URL(process.argv[2]));
const client = new Client({ name: "example", version: "1.0.0" });

await client.connect(transport);
console.log(JSON.stringify(await client.callTool(call)));
await transport.terminateSession();
await client.close();
