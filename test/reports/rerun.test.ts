import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { CLI, folder, start, until, write } from "../support/cli.ts";
import { echoModule, failing, passing } from "../support/suites.ts";
import { CLAIM, MIXED, project, reporting } from "./support.ts";

const idsIn = (report) => report.cases.map(({ id }) => id);

describe("run --failed", () => {
  test("runs exactly what failed or erred, and --filter narrows that", async () => {
    const { store } = project([...MIXED, failing("link/*")]);
    await store("r.json");
    expect(idsIn(await store("again.json", "--failed", "r.json"))).toEqual(["link/bad", "boom", "link/*"]);
    expect(idsIn(await store("again.json", "--failed", "r.json", "--filter", "b*"))).toEqual(["boom"]);
  });

  test("takes the failures of the implementation that it is given", async () => {
    const wide = echoModule({ ...CLAIM, capabilities: ["rename"] });
    const { store } = project([failing("l", { requires: "links" }), failing("r", { requires: "rename" })], CLAIM, {
      "wide.mjs": wide,
    });
    await store("r.json", "--impl", "echo.mjs", "--impl", "wide.mjs");
    expect(idsIn(await store("again.json", "--failed", "r.json", "--impl", "wide.mjs"))).toEqual(["r"]);
  });

  test("takes the suite and --no-skip from the report, but never a command", async () => {
    const { cli, store } = project([passing("a"), passing("s", { requires: "rename" })]);
    await store("r.json", "--no-skip");
    const again = await cli(["run", "--failed", "r.json", "--impl", "echo.mjs"]);
    expect(again).toMatchObject({ code: 1, stdout: expect.stringContaining("0 pass, 1 fail") });
    const bare = await cli(["run", "--failed", "r.json"]);
    expect(bare).toMatchObject({ code: 2, stderr: expect.stringContaining("--impl echo.mjs") });
  });

  test("warns of a failure that left the suite, and never falls back to running everything", async () => {
    const { cwd, run, store } = project([passing("a"), failing("b"), failing("*")]);
    await store("r.json");
    write(cwd, { "suite/cases.json": [passing("a"), passing("b")] });
    const mended = await store("mended.json", "--failed", "r.json");
    expect(idsIn(mended)).toEqual(["b"]);
    expect(mended.runs[0].warnings[0].message).toContain("no longer has 1 case");
    expect(await run("--failed", "mended.json")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("Nothing failed"),
    });
    write(cwd, { "suite/cases.json": [passing("a")] });
    expect((await run("--failed", "r.json")).code).toBe(2);
  });
});

describe("run --watch", () => {
  function watching(cwd: string, ...args: string[]) {
    const { child, done } = start([process.execPath, CLI, "run", ...args, "--watch"], { cwd });
    onTestFinished(() => void child.kill());
    const seen = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (seen[name] += text));
    const runs = () => seen.stderr.split("Watching for changes").length - 1;
    return {
      runs,
      /** Changes files, and waits for a finished run that prints `text`. */
      async expectAfter(change: object | (() => void), text: string) {
        const [earlier, outAt, errAt] = [runs(), seen.stdout.length, seen.stderr.length];
        if (typeof change === "function") change();
        else write(cwd, change);
        await until(
          () => runs() > earlier && (seen.stdout.slice(outAt) + seen.stderr.slice(errAt)).includes(text),
          text,
        );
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
    const outputs = ["--record", "answers.jsonl", ...reporting("json=out/r.json", "junit=r.xml")];
    const watch = watching(cwd, ".", "--impl", "adapter.mjs", ...outputs);
    await watch.expectAfter({}, "1 pass");
    await watch.expectAfter({ "more/new.json": [passing("b")] }, "2 pass");
    await watch.expectAfter(() => rmSync(join(cwd, "cases.json")), "1 pass");
    await sleep(1500);
    expect(watch.runs()).toBe(3);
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
    const ran = await project().run("--watch", "--reporter", "junt");
    expect(ran).toMatchObject({ code: 2, stderr: expect.stringContaining("junit") });
  });
});
