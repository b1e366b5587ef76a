import { scaffoldOf } from "./common.ts";

const RULES = `## 1 Fetching

Given \`{get: PATH}\`, the client sends \`GET PATH\`, prints the body of a 200 response, and exits with status 0.

## 2 Retrying

The client tries again after a 503. After any other status it gives up, and exits with status 1.
`;

const CASES = `- id: retries-after-503
  rules: [§1, §2]
  input: { get: /a }
  steps:
    - { receive: { method: GET, path: /a }, reply: { status: 503 } }
    - { receive: { method: GET, path: /a }, reply: { status: 200, json: { n: 1 } } }
    - { exit: 0, output: { json: { n: 1 } } }

- id: gives-up-after-404
  rules: [§2]
  input: { get: /b }
  steps:
    - { receive: { method: GET, path: /b }, reply: { status: 404 } }
    - silence: 1s
    - exit: 1
`;

const CLIENT = `import { json } from "node:stream/consumers";

const { get } = await json(process.stdin);
let response;
do response = await fetch(new URL(get, process.argv[2]));
while (response.status === 503);
if (response.status === 200) console.log(await response.text());
else process.exit(1);
`;

export const HTTP_CLIENT_SCAFFOLD = scaffoldOf({
  name: "fetching",
  protocol: "http-client",
  rules: RULES,
  cases: CASES,
  implementation: "client.mjs",
  args: "{url}",
  code: CLIENT,
  remark:
    "{url} is the address at which Concordat acts as the server. The case's input is one line of JSON on standard input.",
});
