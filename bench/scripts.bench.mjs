import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CONCORDAT, ENV, NODE, ROOT, ratio } from "./measure.mjs";

const COUNT = 1000;

const SCRIPTS = `export default {
  protocol: "http",
  cases: Array.from({ length: ${COUNT} }, (_, n) => ({
    id: \`double/\${n}\`,
    async script(t) {
      const first = await t.request({ path: \`/\${n}\` });
      t.expect(first, { status: 200, json: { n: 2 * n } });
      t.expect(await t.request({ path: "/", json: first.json }), { status: 200, json: { n: 4 * n } });
    },
  })),
};
`;

const inYaml = (_, n) => `  - id: double/${n}
    steps:
      - { name: first, request: { path: /${n} }, response: { status: 200, json: { n: ${2 * n} } } }
      - { request: { path: /, json: { $from: first.result.json } }, response: { status: 200, json: { n: ${4 * n} } } }
`;

export default async function* (scratch) {
  const server = spawn(NODE, ["bench/adapters/double-server.mjs"], { cwd: ROOT, env: ENV });
  try {
    const address = String(await once(server.stdout, "data")).trim();
    const running = (name, text) => {
      const suite = join(scratch, name.replace(".", "-"));
      mkdirSync(suite);
      writeFileSync(join(suite, name), text);
      return { command: [...CONCORDAT, "run", suite, "--impl", address], shows: "1,000 pass" };
    };
    const yaml = `protocol: http\ncases:\n${Array.from({ length: COUNT }, inYaml).join("")}`;
    yield {
      what: "1,000 scripts of two requests: against the same cases in YAML",
      atMost: 1.2,
      ...ratio(running("suite.mjs", SCRIPTS), running("suite.yaml", yaml), 5),
    };
  } finally {
    server.kill();
  }
}
