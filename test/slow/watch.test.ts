import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI, concordatProcess, folder, isAlive, read, start, until, write } from "../support/cli.ts";
import { echoModule, passing } from "../support/suites.ts";

function watching(cwd: string, ...args: string[]) {
  const { child, done } = start([process.execPath, CLI, "run", ...args, "--watch"], { cwd });
  onTestFinished(() => void child.kill());
  const seen = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (seen[name] += text));
  const runs = () => seen.stderr.split("Watching for changes").length - 1;
  return {
    child,
    changes: () => [...seen.stderr.matchAll(/^Changed: (.*)/gm)].map(([, files]) => files),
    /** Changes files, and waits for a finished run that prints `text`. */
    async expectAfter(change: object | (() => void), text: string) {
      const [earlier, outAt, errAt] = [runs(), seen.stdout.length, seen.stderr.length];
      if (typeof change === "function") change();
      else write(cwd, change);
      await until(() => runs() > earlier && (seen.stdout.slice(outAt) + seen.stderr.slice(errAt)).includes(text), text);
    },
    async stop() {
      child.kill("SIGINT");
      return (await done).code;
    },
  };
}

test("loads the adapter, what it imports and the suite's script afresh, and outlives a broken suite", async () => {
  const suite = (...cases) => `export default { cases: ${JSON.stringify(cases)} };`;
  const cwd = folder({
    "suite/suite.mjs": suite(passing("a")),
    "adapter.mjs": 'export { execute } from "./lib/core.mjs";',
    "lib/core.mjs": echoModule(),
  });
  const watch = watching(cwd, "suite", "--impl", "adapter.mjs");
  await watch.expectAfter({}, "1 pass, 0 fail");
  await watch.expectAfter({ "lib/core.mjs": "export const execute = () => ({ ok: false });" }, "0 pass, 1 fail");
  await watch.expectAfter({ "suite/suite.mjs": "export default {" }, "cannot be loaded");
  await watch.expectAfter({ "suite/suite.mjs": suite(passing("a"), passing("b")) }, "0 pass, 2 fail");
  await watch.expectAfter({ "adapter.mjs": echoModule() }, "2 pass, 0 fail");
  expect(await watch.stop()).toBe(130);
});

test("sees case files come and go, and is not set off by what the run itself writes", async () => {
  const logging = `import fs from "node:fs"; fs.appendFileSync("calls.log", "x"); ${echoModule()}`;
  const cwd = folder({ "cases.json": [passing("a")], "adapter.mjs": logging });
  const outputs = ["--record", "answers.jsonl", "--reporter", "json=out/r.json", "--reporter", "junit=r.xml"];
  const watch = watching(cwd, ".", "--impl", "adapter.mjs", ...outputs);
  await watch.expectAfter({}, "1 pass");
  await watch.expectAfter({ "more/new.json": [passing("b")] }, "2 pass");
  await watch.expectAfter(() => rmSync(join(cwd, "cases.json")), "1 pass");
  await watch.expectAfter({ "more/new.json": [passing("b"), passing("c"), passing("d")] }, "3 pass");
  expect(watch.changes()).toEqual(["more/new.json", "cases.json", "more/new.json"]);
  expect(await watch.stop()).toBe(130);
});

test("runs again for an edit made while a run was going on", async () => {
  const edit = `fs.writeFileSync("suite/cases.json", ${JSON.stringify(JSON.stringify([passing("a"), passing("b")]))})`;
  const cwd = folder({
    "suite/cases.json": [passing("a")],
    "adapter.mjs": `import fs from "node:fs";
        export const metadata = {};
        export function execute(_, input) {
          if (!fs.existsSync("edited")) { fs.writeFileSync("edited", ""); ${edit}; }
          return { ok: true, result: input };
        }`,
  });
  const watch = watching(cwd, "suite", "--impl", "adapter.mjs");
  await watch.expectAfter({}, "2 pass");
  expect(await watch.stop()).toBe(130);
});

test("exits 2 at once on options that can never work", async () => {
  const ran = await concordatProcess(["run", "--watch", "--reporter", "junt"], { cwd: folder() });
  expect(ran).toMatchObject({ code: 2, stderr: expect.stringContaining("junit") });
});

test("runs again for a fixture that is saved during two runs in a row", async () => {
  const cwd = folder({
    "suite/cases.json": [{ id: "a", operation: "a", input: { $file: "in.txt" }, expect: { ok: true } }],
    "suite/in.txt": "1",
    "adapter.mjs": `import fs from "node:fs";
      export function execute(operation, text) {
        if (operation === "a" && text < 3) fs.writeFileSync("suite/in.txt", String(Number(text) + 1));
        return { ok: text < 3 };
      }`,
  });
  const watch = watching(cwd, "suite", "--impl", "adapter.mjs");
  await watch.expectAfter({}, "0 pass, 1 fail");
  expect(watch.changes()).toEqual(["suite/in.txt", "suite/in.txt"]);
  expect(await watch.stop()).toBe(130);
});

test("takes its run and the adapter with it when it is killed outright", async () => {
  const cwd = folder({
    "cases.json": [passing("a")],
    "adapter.mjs": `import fs from "node:fs";
      fs.writeFileSync("pids", JSON.stringify([process.ppid, process.pid]));
      for (;;);`,
  });
  const { child } = watching(cwd, "cases.json", "--impl", "adapter.mjs", "--timeout", "5m");
  await until(() => existsSync(join(cwd, "pids")) && read(cwd, "pids"));
  const pids = JSON.parse(read(cwd, "pids"));
  expect(pids.map(isAlive)).toEqual([true, true]);
  child.kill("SIGKILL");
  await until(() => !pids.some(isAlive), "the run and the adapter to end");
});
