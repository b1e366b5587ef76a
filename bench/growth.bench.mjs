// Ten times the size of something may cost twelve times the time, and no more.
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CONCORDAT, ratio, timed } from "./measure.mjs";

const ECHO = "export const metadata = {}; export const execute = (_, input) => ({ ok: true, result: input });";
const RUN = ["run", "suite", "--impl", "./echo.mjs"];

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const lines = (items) => items.map((item) => JSON.stringify(item)).join("\n");
const caseOf = (n, more) => ({ id: `group-${n}/case`, operation: "echo", input: { n }, expect: { ok: true }, ...more });

const tokenOf = (n) => createHash("sha256").update(String(n)).digest("hex");
const echoed = (n) => ({ id: `case-${n}`, steps: [{ send: { n }, receive: { n } }] });

const servingIds = (count) => ({
  files: {
    "suite/suite.json": JSON.stringify({
      protocol: "http",
      cases: [{ id: "a", request: { path: "/" }, response: { status: 200 } }],
    }),
    "server.mjs": `import { randomBytes } from "node:crypto";
      import { createServer } from "node:http";
      const ids = randomBytes(18 * ${count}).toString("base64").match(/.{24}/g);
      const body = JSON.stringify(ids.map((id) => ({ id })));
      createServer((_, response) => response.end(body)).listen(process.env.PORT, "127.0.0.1");`,
  },
  args: ["run", "suite", "--impl", "./server.mjs"],
});

const withPeer = (cases) => ({
  files: {
    "suite/suite.json": JSON.stringify({ protocol: "json-lines", cases }),
    "peer.mjs": `import { createInterface } from "node:readline";
      for await (const line of createInterface({ input: process.stdin }))
        console.log('{"log":1}\\n'.repeat(JSON.parse(line).logs) + line);`,
  },
  args: ["run", "suite", "--impl", "./peer.mjs"],
});

function auditOfSteps(count, more) {
  const step = (n) => ({ name: `step-${n}`, operation: "echo", input: { n }, expect: { ok: true, result: { n } } });
  return {
    files: { "suite/cases.jsonl": lines([{ id: "a", steps: times(count, step), ...more }]) },
    args: ["audit", ...RUN.slice(1)],
    // The stub that echoes passes these steps, which is a finding.
    exit: 1,
  };
}

/** For each, the smaller size, and what to run at any size. */
const SUBJECTS = {
  "inline cases in a suite module": [
    800,
    (size) => ({
      files: { "suite/suite.mjs": `export default ${JSON.stringify({ cases: times(size, caseOf) }, null, 2)};` },
    }),
  ],
  "wildcard known entries, with ten cases each": [
    500,
    (size) => ({
      files: {
        "suite/cases.jsonl": lines(
          times(10 * size, (n) => caseOf(n, { id: `group-${n % size}/${n}`, expect: { ok: false } })),
        ),
        "known.jsonl": lines(times(size, (n) => ({ id: `group-${n}/*`, reason: "not built" }))),
      },
      args: [...RUN, "--known", "known.jsonl"],
    }),
  ],
  "rules and unknown citations in an audit": [
    150,
    (size) => ({
      files: {
        "suite/suite.yaml": "spec: { files: [spec.md] }",
        "suite/spec.md": times(size, (n) => `**REQ-defined-${n}.** Text.\n`).join("\n"),
        "suite/cases.jsonl": lines(times(size, (n) => caseOf(n, { rules: [`REQ-missing-${n}`] }))),
      },
      args: ["audit", "suite"],
      exit: 1,
    }),
  ],
  "shuffled objects under $unordered": [
    2000,
    (size) => {
      const input = times(size, (n) => ({ n: (n * 7919) % size }));
      const expect = { ok: true, result: { $unordered: times(size, (n) => ({ n })) } };
      return { files: { "suite/cases.jsonl": lines([caseOf(0, { input, expect })]) } };
    },
  ],
  "distinct capabilities": [
    1000,
    (size) => ({ files: { "suite/cases.jsonl": lines(times(size, (n) => caseOf(n, { requires: [`can-${n}`] }))) } }),
  ],
  "repeats of one call in a replay": [
    2000,
    (size) => ({
      files: {
        "suite/cases.jsonl": lines([
          { id: "a", steps: times(size, () => ({ operation: "echo", expect: { ok: true } })) },
        ]),
      },
      before: [...RUN, "--record", "answers.jsonl"],
      args: ["run", "suite", "--impl", "replay:answers.jsonl"],
    }),
  ],
  "named steps with $from": [
    2000,
    (size) => {
      const input = (n) => ({ n: n === 0 ? 0 : { $from: `step-${n - 1}.result.n` } });
      const steps = times(size, (n) => ({
        name: `step-${n}`,
        operation: "echo",
        input: input(n),
        expect: { ok: true },
      }));
      return { files: { "suite/cases.jsonl": lines([{ id: "a", steps }]) } };
    },
  ],
  "random ids in a response, with a token in the environment": [
    2000,
    (size) => ({ ...servingIds(size), env: { SERVICE_TOKEN: tokenOf(0) } }),
  ],
  "secrets in the environment, with a response of 2 MB": [
    10,
    (size) => ({ ...servingIds(60_000), env: Object.fromEntries(times(size, (n) => [`TOKEN_${n}`, tokenOf(n)])) }),
  ],
  "steps with a peer that logs 20 lines for each": [
    200,
    (size) =>
      withPeer([{ id: "a", steps: times(size, (id) => ({ send: { id, logs: 20 }, where: { id }, receive: { id } })) }]),
  ],
  "cases that each start a peer": [
    10,
    (size) => ({ ...withPeer(times(size, echoed)), args: ["run", "suite", "--impl", "cat"] }),
  ],
  "other processes, beside 15 cases that each start a peer": [
    50,
    (size) => ({
      ...withPeer(times(15, echoed)),
      args: ["run", "suite", "--impl", "cat"],
      within: [
        "sh",
        "-c",
        `for n in $(seq ${size}); do sleep 60 & others="$others $!"; done >/dev/null 2>&1; "$@"; code=$?; kill $others; exit $code`,
        "sh",
      ],
    }),
  ],
  "sentences that are drafted again after one word changed in each": [
    250,
    (size) => {
      const spec = (who) =>
        times(size, (n) => `A ${who} MUST send the field ${tokenOf(n).slice(0, 6)} ${n}.\n`).join("\n");
      const settings = { spec: { files: ["spec.md"], requirements: "requirements.json" }, cases: [caseOf(0)] };
      const draft = ["audit", "suite", "--draft-requirements", "suite/requirements.json"];
      return {
        files: {
          "suite/suite.json": JSON.stringify(settings),
          "suite/spec.md": spec("server"),
          "next.md": spec("host"),
        },
        before: draft,
        args: draft,
        // Each round starts from the first draft.
        within: [
          "sh",
          "-c",
          'cp -n suite/requirements.json first.json; cp first.json suite/requirements.json; cp next.md suite/spec.md; exec "$@"',
          "sh",
        ],
      };
    },
  ],
  "steps of one case, under an audit's mutants": [200, (size) => auditOfSteps(size, {})],
  "separate steps, under an audit's mutants": [100, (size) => auditOfSteps(size, { separate: true })],
};

function prepare(cwd, { files, before, args = RUN, within = [], exit, env }) {
  mkdirSync(join(cwd, "suite"), { recursive: true });
  for (const [name, text] of Object.entries({ "echo.mjs": ECHO, ...files })) writeFileSync(join(cwd, name), text);
  if (before) timed({ command: [...CONCORDAT, ...before], cwd });
  return { command: [...within, ...CONCORDAT, ...args], cwd, exit, env };
}

export default function* (scratch) {
  for (const [index, [what, [size, describe]]] of Object.entries(SUBJECTS).entries()) {
    const [large, small] = [10 * size, size].map((count) =>
      prepare(join(scratch, `${index}-${count}`), describe(count)),
    );
    yield { what: `ten times the ${what}, from ${size}`, atMost: 12, ...ratio(large, small, 3) };
  }
}
