import { expect, test } from "vitest";
import { folder, read, runReport } from "../support/cli.ts";
import { fence, js, sh, testOf } from "./support.ts";

/** Answers with the very text of its input, which it also logs. */
const ECHO = `
  import { appendFileSync } from "node:fs";
  import { createInterface } from "node:readline";
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, operation } = JSON.parse(line);
    const [, input = "{}"] = operation === "echo" ? /"input":(.*)}$/.exec(line) : [];
    appendFileSync("log", input + "\\n");
    console.log('{"id":' + JSON.stringify(id) + ',"ok":true,"result":' + input + "}");
  }`;

async function runDocument(text: string) {
  const cwd = folder({ "spec.md": text, "echo.mjs": ECHO });
  const { run } = await runReport(["spec.md", "--impl", `stdio:${process.execPath} echo.mjs`], { cwd });
  const outcomes = run.results.map(
    ({ status, mismatches, reason }) => mismatches?.[0].message ?? reason?.message ?? status,
  );
  return { cwd, outcomes };
}

const echo = (input: string) => `<Call operation="echo" input={${input}} as="r" />`;
const prints = (text: string, block: string) =>
  testOf(
    "t",
    echo(`{ v: ${JSON.stringify(text)} }`),
    `<Capture as="got">\n${block}.</Capture>`,
    "<AssertEquals actual={got} expected={`\\n[${r.result.v}].`} />",
  );

test("values cross whole, or the call is an error that names the path", async () => {
  const { cwd, outcomes } = await runDocument(
    [
      testOf(
        "text",
        echo('{"10": 1.0, "2": 9007199254740993}'),
        "<AssertEquals actual={r.result} expected={{ 10: 1, 2: 9007199254740993n }} />",
      ),
      testOf("order", echo("{ n: 2n ** 53n + 1n }"), "<AssertGreater actual={r.result.n} expected={2 ** 53} />"),
      testOf("map", echo("{ a: [new Map()] }")),
      testOf("nan", echo("{ a: NaN }")),
    ].join(""),
  );
  expect(read(cwd, "log")).toContain('{"10":1.0,"2":9007199254740993}\n{"n":9007199254740993}\n');
  expect(outcomes).toEqual([
    "pass",
    "pass",
    expect.stringContaining("input.a[0] is a Map"),
    expect.stringContaining("input.a is NaN"),
  ]);
});

test("an answer is data wherever it stands in a command", async () => {
  const texts = [`a""b 'c' $(echo d) \`echo e\` $HOME \\n * {r}\n; é😀 #`, ""];
  const blocks = [
    sh("printf [%s] {r.result.v}"),
    sh(`# it's a comment\nprintf %s "[{r.result.v}]"`),
    sh("printf %s '[{r.result.v}]'"),
    sh("printf %s $'[{r.result.v}]'"),
    sh(`printf %s "$(printf '%s' "[{r.result.v}]")"`),
    sh(`x=$(cat <<END\n["{r.result.v}"]\nEND\n); printf [%s] "\${x:2:\${#x}-4}"`),
    sh(`x=$(cat <<'END'\n[{r.result.v}]\nEND\n); : $((1 + (2))); printf %s "$x"; : {r.result.v}`),
    js("const copy = r.result.v.slice(0)") + sh('printf [%s] "{copy}"'),
    fence("js exec", "// it's\nprocess.stdout.write('[{r.result.v}]')"),
    fence("js exec", "process.stdout.write(`[{r.result.v}]`)"),
    fence("python3 exec", 'import sys; sys.stdout.buffer.write("""[{r.result.v}]""".encode())'),
  ];
  const tests = texts.flatMap((text) => blocks.map((block) => prints(text, block)));
  expect((await runDocument(tests.join(""))).outcomes).toEqual(tests.map(() => "pass"));
});

test("an answer is refused where it could only be code", async () => {
  const blocks = [
    sh("echo $(( {r.result.v} ))"),
    sh('[[ "{r.result.v}" -eq 5 ]]'),
    sh('eval "test {r.result.v}"'),
    sh(`node -e 'console.log("{r.result.v}")'`),
    fence("js exec", "if ({r.result.v} !== 5) process.exit(1)"),
    fence("python3 exec", 'r"{r.result.v}"'),
    fence("awk exec", '"{r.result.v}"'),
  ];
  const { outcomes } = await runDocument(blocks.map((block) => prints('"2" + 3', block)).join(""));
  expect(outcomes).toEqual(blocks.map(() => expect.stringContaining("would be read as code")));
});

test("text that was bound before any answer is still the author's code", async () => {
  const text = js("const say = 'printf [%s]'") + prints("a b", sh("{say} {r.result.v}"));
  expect((await runDocument(text)).outcomes).toEqual(["pass"]);
});

test("the wait for an answer does not count against the timeouts around it", async () => {
  // The document's clock jumps by ten minutes while its call is open.
  const code = `import fs from "node:fs";
    const answered = render('<Call operation="slow" />');
    await when(() => fs.existsSync("asked"), { timeout: 60_000 });
    const now = performance.now.bind(performance);
    performance.now = () => now() + 600_000;
    fs.writeFileSync("go", "");
    await answered;`;
  const cwd = folder({
    "spec.md": testOf("t", js(code)),
    "slow.mjs": `import fs from "node:fs";
      export async function execute(operation) {
        if (operation !== "slow") return { ok: true, result: {} };
        fs.writeFileSync("asked", "");
        while (!fs.existsSync("go")) await new Promise((resolve) => setTimeout(resolve, 5));
        return { ok: true };
      }`,
  });
  expect((await runReport(["spec.md", "--impl", "./slow.mjs"], { cwd })).statuses).toEqual({ t: "pass" });
});
