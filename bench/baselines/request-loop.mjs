// Sends each case's request on a connection of its own, and parses the response. It judges nothing and reports nothing.
import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";

const [file, address] = process.argv.slice(2);
const { hostname, port } = new URL(address);
const agent = new Agent({ keepAlive: false });
let answered = 0;

const ask = ({ method, path, json }) =>
  new Promise((resolve, reject) => {
    const read = (response) => {
      let text = "";
      response.on("data", (chunk) => (text += chunk)).on("end", () => resolve(JSON.parse(text)));
    };
    request({ hostname, port, agent, method, path }, read).on("error", reject).end(JSON.stringify(json));
  });

for (const line of readFileSync(file, "utf8").trimEnd().split("\n"))
  if ("n" in (await ask(JSON.parse(line).request))) answered++;
console.log(`${answered} answered`);
