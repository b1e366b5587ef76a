import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import { CLI, exec, folder, isAlive, ROOT, read, start, until } from "../support/cli.ts";
import { fence, js, sh, testOf, verdictsOf } from "./support.ts";

const PRELOAD = ["--require", join(ROOT, "test/process/skip-waits.cjs")];
const JSON_REPORT = ["--reporter", "json"];
const DAEMON =
  fence("sh daemon exec", "trap '' TERM; sleep 600 & echo $! > pid; wait") +
  sh("until [ -s pid ]; do sleep 0.02; done");
const READY = "(await import('node:fs')).writeFileSync('ready', '')";

describe.concurrent("a document's process", () => {
  const startTest = (files, args: string[], onTestFinished, SKIP_WAITS = "none") => {
    const cwd = folder(files, onTestFinished);
    const { child, done } = start([process.execPath, ...PRELOAD, CLI, "test", ...args], { cwd, env: { SKIP_WAITS } });
    onTestFinished(() => void child.kill("SIGKILL"));
    return { cwd, child, done };
  };

  test("is killed when its code never waits, and every test is still reported", async ({ expect, onTestFinished }) => {
    const stopped = [js("spin()"), `<AssertMatch actual="${"a".repeat(60)}b" expected={/^(a+)+$/} />`];
    const files = {
      "a.md": [
        js("function spin() { for (;;); }") + DAEMON,
        ...stopped.map((body) => testOf("stopped", body)),
        testOf("killed", js(`${READY}; await (async () => { for (;;) await 0 })()`)).replace(">", ' timeout="30s">'),
        testOf("left"),
      ].join(""),
      "b.md": testOf("exits", js("globalThis.process.exit(0)")).replace(">", ' timeout="1m">') + testOf("left too"),
    };
    const args = ["b.md", "a.md", "--test-timeout", "100ms", ...JSON_REPORT];
    const { cwd, done } = startTest(files, args, onTestFinished, "deadlines");
    const { code, stdout } = await done;
    expect([code, Object.fromEntries(verdictsOf(stdout))]).toEqual([
      1,
      {
        stopped: "timeout",
        "stopped#2": "timeout",
        killed: "timeout",
        left: "not-run",
        exits: "threw",
        "left too": "not-run",
      },
    ]);
    await until(() => !isAlive(Number(read(cwd, "pid"))), "the daemon to die");
  });

  test.for([
    ["SIGINT", [], "await suspend()", 130],
    ["SIGTERM", JSON_REPORT, "(() => { for (;;); })()", 130],
    ["SIGKILL", [], "(() => { for (;;); })()", null],
  ])(
    "ends with its daemon after %s with %j during %s",
    async ([signal, args, code, exit], { expect, onTestFinished }) => {
      const files = { "doc.md": testOf("a", DAEMON, js(`${READY}; ${code}`)) };
      const { cwd, child, done } = startTest(files, ["doc.md", "-j", "run.jsonl", ...args], onTestFinished);
      await until(() => existsSync(join(cwd, "ready")));
      child.kill(signal);
      const ran = await done;
      expect(ran.code).toBe(exit);
      if (args === JSON_REPORT) expect(verdictsOf(ran.stdout)).toEqual([["a", "not-run"]]);
      await until(() => !isAlive(Number(read(cwd, "pid"))), "the daemon to die");
      expect(read(cwd, "run.jsonl")).not.toMatch(/"test_result"|"close"/);
    },
  );

  test("takes a suspension for no timeout", async ({ expect, onTestFinished }) => {
    const both = "$PPID $(cut -d' ' -f4 /proc/$PPID/stat)";
    // The document's clock jumps by ten minutes while it is stopped.
    const clock = js(`import { existsSync } from "node:fs";
      const now = performance.now.bind(performance);
      performance.now = () => now() + (existsSync("later") ? 600_000 : 0);`);
    const stopped = "until grep -q ') T ' /proc/$PPID/stat; do sleep 0.02; done";
    const outlast =
      clock +
      fence("sh timeout=5m exec", `both="${both}"; kill -STOP $both; ${stopped}; touch later; kill -CONT $both`);
    const { code, stderr } = await startTest({ "doc.md": testOf("a", outlast) }, ["doc.md"], onTestFinished).done;
    expect([code, stderr]).toEqual([0, ""]);
  });

  test("is the library's caller, which a document cannot end with 0", async ({ expect, onTestFinished }) => {
    const files = {
      "doc.md": testOf("a", js("globalThis.process.exit(0)")),
      "main.mjs": `
        import { execute, Scope, useTesting } from ${JSON.stringify(join(ROOT, "dist/documents.js"))};
        const scope = new Scope();
        useTesting({ scope });
        await execute({ docPath: "doc.md", scope });`,
    };
    const ran = await exec([process.execPath, "main.mjs"], { cwd: folder(files, onTestFinished) });
    expect(ran).toMatchObject({ code: 1, stderr: "" });
  });
});
