import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, concordat, folder, isAlive, ROOT, read, runReport, STACK_TRACE, start, until } from "../support/cli.ts";

const GIT = "examples/git/contract.ts";

/** A writer for the git contract, whose `write` may call `git(argv, input)` and `send(step)`. */
const gitWriter = (write: string, more = "") => `${more}
export default (transport) => {
  const git = async (argv, input) => (await transport.run(argv, { input })).stdout;
  const send = ({ action, args, input }) => git([...action.split(" "), ...args], input);
  return { write: ${write}, facts: () => git(["for-each-ref"]) };
};`;

const writerFile = (source: string) => join(folder({ "writer.mjs": source }), "writer.mjs");

test("a wrong write is a failure, and a throw or a timeout an error", async () => {
  const writer = writerFile(
    gitWriter(
      `async (step) => {
        if (step.id === "note") throw new Error("boom");
        await git(["tag", "mine"]);
        return send(step);
      }`,
      `export const options = { actions: ["notes add", "tag"] };`,
    ),
  );
  const { code, byId } = await runReport([GIT, "--impl", writer]);
  expect(byId["step/note"]).toMatchObject({ status: "error", reason: { kind: "threw" } });
  expect(byId["step/tag"].status).toBe("fail");
  expect(byId["step/tag"].mismatches.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^tag \(tag\): write\(\) made 2 calls.*`tag mine`/),
    expect.stringMatching(/^tag \(tag\): the ref refs\/tags\/mine was created/),
  ]);
  expect(byId["step/deploy"].status).toBe("skip");
  expect(code).toBe(1);
});

test("an exit and an uncaught error each cost one step, and leave no process", async () => {
  const pidFile = join(folder(), "pid");
  const writer = writerFile(
    gitWriter(
      `async (step) => {
        console.log("writing", step.id);
        if (step.id === "note") {
          writeFileSync(${JSON.stringify(pidFile)}, String(spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"]).pid));
          process.exit(0);
        }
        if (step.id === "tag") await new Promise(() => Promise.reject(new Error("stray")));
        return send(step);
      }`,
      `import { spawn } from "node:child_process";
      import { writeFileSync } from "node:fs";`,
    ),
  );
  const { code, run, byId } = await runReport([GIT, "--impl", writer]);
  expect(byId["step/note"].reason).toMatchObject({ kind: "crash", stderr: "writing note" });
  expect(byId["step/tag"].reason).toMatchObject({ kind: "crash", stderr: expect.stringContaining("stray") });
  expect(run.summary).toMatchObject({ pass: 6, skip: 1, error: 2 });
  expect(code).toBe(1);
  await until(() => !isAlive(Number(read(pidFile))), "the end of the writer's child");
});

test("a busy loop is stopped at the writer's own timeoutMs, also after an await", async () => {
  const options = `export const options = { actions: ["tag"], timeoutMs: 2000 };`;
  const { byId } = await runReport([
    GIT,
    "--impl",
    writerFile(gitWriter("async () => { for (await null; ; ); }", options)),
  ]);
  expect(byId["step/tag"].reason).toMatchObject({ kind: "timeout", message: "tag (tag): write() timed out after 2s" });
});

test("what a module remembers is gone at amnesia, its racing writes overlap, and a call that it does not wait for counts", async () => {
  const writer = writerFile(`
    export const metadata = { implementation: "forgetful", version: "2" };
    export const options = { actions: ["tag", "update-ref"] };
    const remembered = [];
    const racers = [];
    export const named = (transport) => ({
      async write({ id, action, args }) {
        remembered.push(id);
        if (id.startsWith("deploy-") && racers.length < 3)
          await new Promise((go) => racers.push(go) === 3 && racers.forEach((each) => each()));
        const { stdout } = await transport.run([action, ...args]);
        if (id === "tag") void transport.run(["for-each-ref"]);
        return stdout;
      },
      facts: () => remembered.length,
      holds: () => [new Map()],
    });`);
  const { run, byId, statuses } = await runReport([GIT, "--impl", `${writer}#named`]);
  expect(run.claim).toEqual({ implementation: "forgetful", version: "2" });
  expect(statuses).toMatchObject({ "step/note": "skip", "step/deploy": "pass", "after/concurrent": "pass" });
  expect(byId["step/tag"].mismatches[0].message).toMatch(/made 2 calls/);
  expect(byId["after/amnesia"].mismatches[0].message).toMatch(/it was 7, and is now 0/);
  expect(byId["after/holds"].reason.message).toMatch(/result\[0\] is a Map/);
});

test("a refusal of a step that the suite performs is a failure and no skip", async () => {
  const options = `export const options = { actions: ["tag"], command: ["git", "-c", "core.notesRef=refs/other"] };`;
  const { code, byId } = await runReport([GIT, "--impl", writerFile(gitWriter("send", options))]);
  expect(byId["step/note"]).toMatchObject({
    status: "fail",
    mismatches: [{ message: expect.stringMatching(/refused/) }],
  });
  expect(code).toBe(1);
});

test.each([
  ["a module that is no writer", "export const execute = () => {};", /writer\.mjs: is not a writer/],
  ["an unknown action", gitWriter("send", `export const options = { actions: ["tog"] };`), /writer\.mjs: .*\n.*"tag"/],
  ["a factory that throws", `export default () => { throw new Error("no database"); };`, /did not start.*no database/],
])("%s exits 2", async (_, source, message) => {
  const { code, stderr } = await concordat(["run", GIT, "--impl", writerFile(source)]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(STACK_TRACE);
  expect(code).toBe(2);
});

describe.skipIf(process.platform === "win32")("an interrupt removes the workspace", () => {
  async function interrupt(command: (writer: string) => string[], signal: NodeJS.Signals) {
    const root = folder();
    const [temporary, reached] = [join(root, "tmp"), join(root, "reached")];
    mkdirSync(temporary);
    const writer = writerFile(
      gitWriter(
        `(step) => step.id === "note" ? send(step) : new Promise(() => writeFileSync(${JSON.stringify(reached)}, ""))`,
        `import { writeFileSync } from "node:fs";`,
      ),
    );
    const ours = () => readdirSync(temporary).filter((name) => name.startsWith("concordat-"));
    const { child, done } = start([process.execPath, ...command(writer)], { env: { TMPDIR: temporary } });
    await until(() => existsSync(reached), "the second step");
    expect(ours()).toHaveLength(3);
    child.kill(signal);
    const ran = await done;
    expect(ours()).toEqual([]);
    return { ...ran, signal: child.signalCode };
  }

  test("under the command, which keeps the results so far and exits 130", async () => {
    const { code, stdout } = await interrupt(
      (writer) => [CLI, "run", GIT, "--impl", writer, "--reporter", "json"],
      "SIGINT",
    );
    const [first, second] = JSON.parse(stdout).runs[0].results;
    expect([first.status, second.reason.kind, code]).toEqual(["pass", "not-run", 130]);
  });

  test("under the library, and the signal still ends the process", async () => {
    const script = (writer: string) => `
      import { runWriterConformance } from "concordat/writers";
      import { createJiti } from "jiti";
      const load = (file) => createJiti(process.cwd()).import(file, { default: true });
      await runWriterConformance(await load(${JSON.stringify(join(ROOT, GIT))}), await load(${JSON.stringify(writer)}));`;
    const { signal } = await interrupt((writer) => ["--input-type=module", "-e", script(writer)], "SIGTERM");
    expect(signal).toBe("SIGTERM");
  });
});
