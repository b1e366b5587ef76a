import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { folder, ROOT, start } from "../support/cli.ts";

/** These files import only each other, so a program of the test's can load them without the build. */
const compiled = Object.fromEntries(
  ["process/exit", "process/uncaught", "process/temporary-paths", "model/script"].map((name) => [
    `${name}.mjs`,
    ts
      .transpile(readFileSync(join(ROOT, `src/${name}.ts`), "utf8"), { target: ts.ScriptTarget.ES2022 })
      .replaceAll('.ts"', '.mjs"'),
  ]),
);

async function host(code: string) {
  const program = `import { onExit } from "./process/exit.mjs";
    import { onUncaught } from "./process/uncaught.mjs";
    const say = (word) => () => process.stdout.write(word + " ");
    const raise = () => { setInterval(() => {}, 1000); process.kill(process.pid, "SIGTERM"); };
    ${code}`;
  const { child, done } = start([process.execPath, "host.mjs"], { cwd: folder({ ...compiled, "host.mjs": program }) });
  return [(await done).stdout.trim(), child.signalCode ?? child.exitCode];
}

test("cleanups run at exit, newest first, past one that throws, and not once cancelled", async () => {
  const code = `onExit(say("old")); onExit(() => { throw 1; }); onExit(say("cancelled"))(); onExit(say("new")); process.exit(3);`;
  expect(await host(code)).toEqual(["new old", 3]);
});

test("a signal still kills a program that does not listen for it", async () => {
  expect(await host(`onExit(say("cleaned")); raise();`)).toEqual(["cleaned", "SIGTERM"]);
});

test("a program that listens for a signal keeps its files until it exits", async () => {
  const code = `process.once("SIGTERM", () => setImmediate(() => { say("wound up")(); process.exit(4); })); onExit(say("cleaned")); raise();`;
  expect(await host(code)).toEqual(["wound up cleaned", 4]);
});

test("a second library that raises the signal only when it is alone gets to", async () => {
  const code = `(await import("./process/exit.mjs?second")).onExit(say("theirs")); onExit(say("ours")); raise();`;
  expect(await host(code)).toEqual(["theirs ours", "SIGTERM"]);
});

test("an uncaught error goes to the newest handler alone, and with none left it is fatal again", async () => {
  const code = `const turn = () => new Promise((resolve) => setImmediate(resolve));
    const outer = onUncaught(say("outer"));
    const inner = onUncaught(say("inner"));
    Promise.reject(1); await turn(); inner(); inner();
    setImmediate(() => { throw 1; }); await turn(); outer();
    throw 1;`;
  expect(await host(code)).toEqual(["inner outer", 1]);
});
