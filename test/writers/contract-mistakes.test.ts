import { chmodSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { runWriterConformance } from "concordat/writers";
import { describe, expect, test } from "vitest";
import { concordat, folder, ROOT, runReport, STACK_TRACE } from "../support/cli.ts";
import { afterReview, ledger, onReview, runWriter, SHOW } from "./support.ts";

test.each([
  ["actions.new.argv", () => ({ args: ["a"], stdin: "{}" }), /actions.new.argv\(\) returned .*unknown field "stdin"/],
  ["actions.new.argv", () => ["a"], /argv\(\) returned \["a"\]: expected object/],
  ["actions.new.argv", () => ({ args: [1] }), /args\[0\]: expected string/],
  ["actions.new.reports", () => ({ file: ["records/a"] }), /reports\(\) .*did you mean "files"/],
  ["actions.new.reports", () => {}, /reports\(\) returned undefined/],
  ["actions.new.reports", () => ({ files: ["/records/a"] }), /relative to the workspace/],
  ["actions.new.reports", () => ({ refs: [{ ref: "main" }] }), /a full name/],
  ["actions.new.reports", () => ({ refs: [{ ref: "HEAD", at: undefined }] }), /refs\[0\].at/],
  ["actions.new.reports", ({ document }) => document.no.path, /in step\/new, .*reports\(\) threw/],
  ["actions.review.readBack", () => {}, /readBack\(\) returned undefined: expected true, or a sentence/],
  ["actions.review.readBack", (_, read) => read(["ledger", "new"]), /readBack\(\) threw: .* is not a read/],
  ["actions.new.reports", () => new Set(["records/a"]), /reports\(\) returned a Set/],
  ["actions.new.reports", () => ({ files: ["../records/a"] }), /inside the workspace/],
  ["actions.new.argv", () => ({ args: ["a\0"] }), /args\[0\]: .*NUL/],
  ["actions.review.readBack", (_, read) => read(SHOW) !== "", /readBack\(\) did not wait for read\(/],
  ["concurrent.digest", (_, read) => read(SHOW).digest.trim(), /digest\(\) did not wait for read\(/],
  ["setup", ({ host }) => void host(["nothing"]), /setup\(\) did not wait for host\(/],
  ["setup", ({ git }) => git("init"), /setup\(\) gave git\(\) "init", where it takes a list/],
  ["holds.record", (_, read) => read("ledger show a"), /holds.record\(\) gave read\(\) "ledger show a"/],
  ["holds.record", new Function("return recrod"), /holds.record\(\) threw: recrod is not defined/],
  ["holds.record", () => ({}), /holds.record\(\) returned {}/],
  ["isRead", ([, word]) => word.match(/show/), /for the call `ledger new a`, .*isRead\(\) returned null/],
  ["isRead", ([, , , word]) => word.startsWith("show"), /isRead\(\) threw/],
  ["host.refusal", ({ call }) => call.status !== 0, /host.refusal\(\) returned false/],
  ["steps.1.params", () => {}, /in step\/review, .*params\(\) returned undefined/],
  ["steps.1.params", () => ({ id: Promise.resolve("a") }), /params.id is a promise/],
  ["steps.1.params", ({ output }) => output("amend"), /unknown earlier step "amend"/],
  ["concurrent.digest", () => 2, /concurrent.digest\(\) returned 2/],
  ["concurrent.written", () => "", /concurrent.written\(\) returned ""/],
  ["concurrent.conflict", () => ({ expect: "a", digest: "b" }), /conflict\(\) .*"expected" is missing/],
  ["concurrent.params", ({ expect }) => ({ text: "same", expect }), /gives alice and bob the same command/],
  ["actions.new.schema", { items: [{ requried: ["id"] }] }, /"requried" at items\[0\]; did you mean "required"/],
  ["schemas", [{ $id: "urn:a", $defs: { unused: { tpye: "string" } } }], /schemas\[0\]: .*"tpye" at/],
  ["actions.new.schema", { $ref: "#/x-a/b", "x-a": { b: { items: { $ref: "#/x-a/b" }, tpye: 1 } } }, /"tpye" at .*x-a/],
  [
    "schemas",
    [
      { $ref: "urn:b#/x-a", $id: "urn:a" },
      { $id: "urn:b", "x-a": { tpye: 1 } },
    ],
    /"tpye" at .*x-a/,
  ],
  ["ignore", ["records/a"], /without a slash/],
  ["host.command", ["./missing.sh"], /missing.sh, was not found.*--set command=/],
])("a mistake in %s is the contract's (%#)", async (path, value, message) => {
  const running = runWriter(() => ({ holds: () => [{ record: "a.review" }] }), { contract: { [path]: value } });
  await expect(running).rejects.toMatchObject({ name: "UsageError", message: expect.stringMatching(message) });
});

test("every function may be async, and a schema may have x- keywords, anchors and any property names", async () => {
  const paths = `host.refusal isRead actions.new.argv actions.new.reports steps.1.params concurrent.params
    concurrent.written concurrent.conflict`.split(/\s+/);
  const asAsync =
    (path) =>
    async (...given) =>
      path.split(".").reduce((owner, key) => owner[key], ledger)(...given);
  const schema = { "x-note": { any: 1 }, $anchor: "top", properties: { requried: { const: { tpye: 1 } } } };
  const contract = { ...Object.fromEntries(paths.map((path) => [path, asAsync(path)])), "actions.new.schema": schema };
  expect((await runWriter(({ facts }) => ({ facts }), { contract })).problems).toEqual([]);
});

test.each([
  ["steps.2.params", () => {}],
  ["steps.2.params", () => ({ text: new Date() })],
  ["actions.amend.argv", () => ({ args: [2] })],
  ["actions.review.reports", () => ({ files: "records/a" })],
  ["concurrent.digest", () => 2],
])("a wrong type from %s is the contract's, also after the writer has failed (%#)", async (path, value) => {
  const repeats = onReview((step, { write }) => write(step).then(() => write(step)));
  await expect(runWriter(repeats, { contract: { [path]: value } })).rejects.toThrow(/is broken: .*\(\) returned/);
});

test.each([{}, { id: 7 }])("a function that trips over a failed step's %j is no broken contract", async (claimed) => {
  const { results } = await runWriter(({ write }) => ({
    write: (step) => (step.id === "new" ? claimed : write(step)),
  }));
  expect(results[0].problems).toEqual([expect.stringMatching(/made no call/)]);
  expect(results[1].problems).toEqual([expect.stringMatching(/the contract's actions.review.argv\(\) returned/)]);
});

test.each([
  ["gives an empty reason", { "host.refusal": ({ call }) => call.stderr, ...afterReview("refuse locked") }],
  ["has no document to look at", afterReview("exit 1")],
])("the exit status decides where refusal() %s", async (_, contract) => {
  const { results } = await runWriter(
    onReview((step, { write }) => write(step).catch(() => null)),
    { contract },
  );
  expect(results.map(({ problems }) => problems[0])).toEqual([
    undefined,
    expect.stringMatching(/refused: exit status 1/),
    undefined,
  ]);
});

test("a read that prints nothing gives null, or what the contract says", async () => {
  const seen = [];
  const readBack = async (_, read) => seen.push(await read(SHOW)) > 0;
  for (const empty of [undefined, []]) {
    const host = { command: ["true"], prefix: ["ledger"], empty };
    const contract = { host, "steps.1.params": { id: "a", verdict: "agree" }, "actions.review.readBack": readBack };
    await runWriter(undefined, {
      contract: {
        ...contract,
        "actions.new.reports": undefined,
        "actions.review.reports": undefined,
        "actions.amend.reports": undefined,
      },
      actions: ["new"],
    });
  }
  expect(seen).toEqual([null, []]);
});

describe("a contract in a file", () => {
  function project(action = "", members = "") {
    const cwd = folder({
      "spec/contract.mjs": `import { defineContract } from ${JSON.stringify(pathToFileURL(join(ROOT, "dist/writers.js")))};
        export default defineContract({
          name: "greeting", host: { command: ["./host.sh"], output: "text" }, setup() {}, isRead: () => false,
          actions: { greet: { argv: () => ({ args: [] }), schema: { const: "hello\\n" }, ${action} } },
          steps: [{ id: "greet", action: "greet" }],
        });`,
      "spec/host.sh": "#!/bin/sh\necho hello",
      "other.sh": "echo goodbye",
      "writer.mjs": `export const option = {};
        export default (host) => ({ write: async () => (await host.run(["greet"])).stdout, facts: () => 1, ${members} });`,
    });
    chmodSync(join(cwd, "spec/host.sh"), 0o755);
    return cwd;
  }
  const RUN = ["spec/contract.mjs", "--impl", "./writer.mjs"];

  test("finds a relative host beside itself, also when a program imports it", async () => {
    const cwd = project();
    const load = async (file) => (await import(join(cwd, file))).default;
    const { problems } = await runWriterConformance(await load("spec/contract.mjs"), await load("writer.mjs"));
    expect(problems).toEqual([]);
  });

  test("takes another host from --set command=, and a writer's near names get hints", async () => {
    const cwd = project("", "hold: () => [], clsoe() {}");
    const { run, byId } = await runReport([...RUN, "--set", "command=sh ./other.sh"], { cwd });
    expect(byId["step/greet"].mismatches[0].message).toMatch(/not valid by its schema/);
    expect(byId["after/holds"]).toMatchObject({
      status: "skip",
      reason: { message: expect.stringContaining('"hold"') },
    });
    expect(run.warnings.map(({ message }) => /has "(\w+)"/.exec(message)[1]).sort()).toEqual([
      "clsoe",
      "hold",
      "option",
    ]);
  });

  test("exits 2 for a function's mistake, and shows no failure of the writer", async () => {
    const cwd = project("readBack: () => 1");
    const { code, stdout, stderr } = await concordat(["run", ...RUN], { cwd });
    expect(stderr).toMatch(/the contract "greeting" is broken: actions.greet.readBack\(\) returned 1/);
    expect(stderr).not.toMatch(STACK_TRACE);
    expect([code, stdout]).toEqual([2, expect.not.stringMatching(/after\/|conform/)]);
  });
});
