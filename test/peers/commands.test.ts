import { expect, test } from "vitest";
import { concordat, folder, read, readJson, runReport, write } from "../support/cli.ts";

async function scaffolded(protocol: string) {
  const cwd = folder();
  const { stdout } = await concordat(["init", "--protocol", protocol], { cwd });
  const go = (...args: string[]) => concordat(args, { cwd });
  return { cwd, go, next: stdout };
}

test.each(["json-lines", "content-length", "lines"])("init --protocol %s passes", async (protocol) => {
  const { go } = await scaffolded(protocol);
  expect(await go("run", ".", "--no-skip")).toMatchObject({ code: 0, stdout: expect.stringContaining("3 pass") });
});

test("--header is refused where no adapter is reached over HTTP", async () => {
  const cwd = folder({ "cases.json": [{ id: "a", operation: "a", expect: { ok: true } }], "a.mjs": "" });
  const { code, stderr } = await concordat(["run", "cases.json", "--impl", "a.mjs", "--header", "X-A: 1"], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining("--header has no effect, since no implementation")]);
});

test("--header is refused where no request would carry it, and a config's header is not", async () => {
  const { cwd, go } = await scaffolded("lines");
  for (const command of ["run", "audit"])
    expect(await go(command, ".", "--header", "X-A: 1")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--header has no effect"),
    });
  write(cwd, { "concordat.config.yaml": `header: "X-A: 1"\nimpl: server.mjs {port} --bind 127.0.0.1\n` });
  // No program is on this PATH, and the implementation is named for its file.
  expect(await concordat(["run"], { cwd, env: { PATH: cwd } })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Ran server.mjs"),
  });
});

// The last column breaks the scaffold's program, so that it fails the case before it.
test.each([
  ["crlf-lines", "server.mjs", "{port}", "unknown-command", ['"ERROR"', '"WHAT"']],
  ["websocket", "server.mjs", "", "binary", ["1003 & 255", "1008 & 255"]],
  ["http-client", "client.mjs", "{url}", "gives-up-after-404", ["exit(1)", "exit(2)"]],
])("%s is served by every command, as any suite is", async (protocol, file, argument, id, [right, wrong]) => {
  const { cwd, go, next } = await scaffolded(protocol);
  expect(next).toContain(`${file} ${argument}`.trim());
  write(cwd, {
    "broken.mjs": read(cwd, file).replace(right, wrong),
    "known.yaml": `- { id: ${id}, reason: broken }\n`,
  });
  const broken = `broken=node broken.mjs ${argument}`;

  expect(await go("run", ".", "--record", "sound.jsonl")).toMatchObject({ code: 0 });
  const outputs = ["json", "junit", "tap", "ctrf", "markdown", "html"].flatMap((name) => [
    "--reporter",
    `${name}=out/${name}.txt`,
  ]);
  const live = await go("run", ".", "--impl", broken, "--record", "broken.jsonl", ...outputs);
  expect([live.code, live.stdout]).toEqual([1, expect.stringContaining(id)]);
  for (const name of ["junit", "tap", "ctrf", "markdown"]) expect(read(cwd, `out/${name}.txt`)).toContain(id);
  const { results } = readJson(cwd, "out/json.txt").runs[0];
  expect(results.filter(({ status }) => status !== "pass")).toMatchObject([
    { id, status: "fail", transcript: expect.any(Array) },
  ]);
  expect(await go("verify", "out/json.txt", ".", "--complete")).toMatchObject({ code: 0 });

  const replay = ["--impl", "broken=replay:broken.jsonl"];
  const shards = await Promise.all(
    ["1/2", "2/2"].map((shard) => runReport([".", ...replay, "--shard", shard], { cwd })),
  );
  expect(Object.assign({}, ...shards.map(({ statuses }) => statuses))).toEqual(
    Object.fromEntries(results.map((result) => [result.id, result.status])),
  );
  expect(await go("run", ".", ...replay, "--known", "known.yaml")).toMatchObject({ code: 0 });
  const agreement = await go("agree", ".", ...replay, "--impl", "sound=replay:sound.jsonl");
  expect([agreement.code, agreement.stdout]).toEqual([1, expect.stringContaining(id)]);
  const audited = await go("audit", ".", "--impl", "replay:sound.jsonl");
  expect([audited.code, audited.stdout]).toEqual([0, expect.stringMatching(/[1-9]\d* of \d+ /)]);

  const [casesFile] = readJson(cwd, "out/json.txt").cases.map(({ source }) => source.file);
  write(cwd, { [casesFile]: read(cwd, casesFile).replace(`- id: ${id}\n`, "$&  level: should\n") });
  expect(await go("run", ".", ...replay)).toMatchObject({ code: 0, stdout: expect.stringContaining("1 fail") });
});
