import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { locateSuite, takesPlainAdapter } from "../../src/formats/locate-suite.ts";
import { CLI, concordat, exec, folder, read } from "../support/cli.ts";

const CASE = { id: "a", operation: "echo", input: 1, expect: { ok: true, result: 1 } };
const ECHO = "export const metadata = {}; export const execute = (_, input) => ({ ok: true, result: input });";

const LOG_LOADS = {
  "register.mjs": 'import { register } from "node:module"; register("./hooks.mjs", import.meta.url);',
  "hooks.mjs": `import { appendFileSync } from "node:fs";
    export const load = (url, context, next) => (appendFileSync("loaded.txt", url + "\\n"), next(url, context));`,
};

// Loading code is most of a short run. To see what has grown, compare the `//#region` lines of the files that are named.
test.each([
  ["a file of one case", { "one.jsonl": JSON.stringify(CASE) }, ["one.jsonl", "--impl", "./echo.mjs"], 10, 520],
  [
    "a YAML suite and a config",
    {
      "suite/suite.yaml": "name: echo\ncases: cases/*.yaml",
      "suite/cases/one.yaml": [CASE],
      "concordat.config.yaml": "suite: suite\nimpl: ./echo.mjs",
    },
    [],
    15,
    825,
  ],
  [
    "an HTTP suite",
    {
      "suite.json": { protocol: "http", cases: [{ id: "a", request: {}, response: { status: 200 } }] },
      "server.mjs":
        'import { createServer } from "node:http"; createServer((_, to) => to.end()).listen(process.env.PORT, "127.0.0.1");',
    },
    ["--impl", "./server.mjs"],
    23,
    660,
  ],
])("a run of %s loads little code", async (_, files, args, mostFiles, mostKilobytes) => {
  const cwd = folder({ ...files, ...LOG_LOADS, "echo.mjs": ECHO });
  const { stdout } = await exec([process.execPath, "--import", "./register.mjs", CLI, "run", ...args], { cwd });
  expect(stdout).toContain("1 pass");
  const loaded = read(cwd, "loaded.txt").match(/^file:.*/gm) ?? [];
  const kilobytes = loaded.reduce((sum, url) => sum + statSync(new URL(url)).size / 1000, 0);
  expect(loaded.length, loaded.join("\n")).toBeLessThanOrEqual(mostFiles);
  expect(kilobytes, loaded.join("\n")).toBeLessThan(mostKilobytes);
});

test("a module starts once, with the suite's variables, before the cases are read, however it exports `execute`", async () => {
  const cwd = folder({
    "echo.mjs": ECHO,
    "adapter.mjs": `import { appendFileSync } from "node:fs";
      appendFileSync("started.txt", process.env.GREETING);
      export * from "./echo.mjs";`,
    "suite/data.txt": "1",
    "suite/suite.mjs": `import { existsSync } from "node:fs";
      export default {
        env: { GREETING: "hello" },
        cases: {
          files: "data.txt",
          as: "text",
          map() {
            const pause = new Int32Array(new SharedArrayBuffer(4));
            for (let left = 3000; !existsSync("started.txt"); left--) {
              if (left === 0) throw new Error("the module has not started");
              Atomics.wait(pause, 0, 0, 10);
            }
            return [${JSON.stringify(CASE)}];
          },
        },
      };`,
  });
  expect(await concordat(["run", "suite", "--impl", "./adapter.mjs"], { cwd })).toMatchObject({ code: 0, stderr: "" });
  expect(read(cwd, "started.txt")).toBe("hello");
});

test.each([
  ["name: plain", true],
  ["protocol: http", false],
  ["protocl: http", false],
  ["format: jq", false],
  ["format: ./own-format.mjs", false],
])("under the suite file `%s`, whether a module may start before the cases are read is %s", async (text, mayStart) => {
  expect(takesPlainAdapter(await locateSuite(folder({ "suite.yaml": text }), undefined))).toBe(mayStart);
});
