import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { defineContract, runWriterConformance } from "concordat/writers";
import { afterEach, describe, expect, test, vi } from "vitest";
import gitContract from "../../examples/git/contract.ts";
import gitWriter from "../../examples/git/writer.ts";
import { folder } from "../support/cli.ts";
import { afterReview, inRepository, ledgerWith, runWriter } from "./support.ts";

afterEach(() => void vi.unstubAllEnvs());

const withAction = (name, changes) =>
  defineContract({
    ...gitContract,
    concurrent: undefined,
    actions: { ...gitContract.actions, [name]: { ...gitContract.actions[name], ...changes } },
  });

test("the report lists every step, and the actions in the contract's order", async () => {
  const report = await runWriterConformance(gitContract, gitWriter, { actions: ["update-ref", "notes add"] });
  expect(report).toMatchObject({
    problems: [],
    checked: ["notes add", "update-ref"],
    skipped: ["tag"],
    results: [
      { id: "note", action: "notes add", by: "writer", problems: [] },
      { id: "tag", action: "tag", by: "suite", args: ["v1.0.0", expect.any(String)], problems: [] },
      { id: "deploy", by: "writer" },
    ],
    after: { concurrent: [], facts: [], state: [], amnesia: [], holds: [], readBack: [] },
  });
  expect(report.facts.before.notes).toHaveLength(1);
});

describe("a host that prints text", () => {
  test("has its text compared exactly", async () => {
    const padded = (...given) => ({
      ...gitWriter(...given),
      write: async (step) => `${await gitWriter(...given).write(step)}\n`,
    });
    const { results } = await runWriterConformance(withAction("tag", {}), padded);
    expect(results[0].problems).toEqual([expect.stringMatching(/unchanged: at <root> it returned "\\n"/)]);
  });

  test("refuses by its exit status", async () => {
    const contract = withAction("tag", { argv: () => ({ args: ["bad..name"] }) });
    const { results } = await runWriterConformance(contract, gitWriter);
    expect(results[1].problems).toEqual([
      expect.stringMatching(/^tag \(tag\): .* was refused: exit status 128, fatal/),
    ]);
  });
});

describe("a contract is held to its word", () => {
  test("a reported ref may not move elsewhere", async () => {
    const at = "0".repeat(40);
    const reports = ({ document }) => ({ files: [document.path], refs: [{ ref: "refs/tags/v1", at }] });
    const contract = { ...inRepository, ...afterReview("git tag v1"), "actions.review.reports": reports };
    expect((await runWriter(undefined, { contract })).problems).toEqual([
      expect.stringMatching(`refs/tags/v1 was created at \\w+ but the output reports it at ${at}`),
    ]);
  });

  test("a draft-07 schema is applied as one", async () => {
    const schema = { $schema: "http://json-schema.org/draft-07/schema#", dependencies: { id: ["seal"] } };
    const { problems } = await runWriter(undefined, { contract: { "actions.new.schema": schema } });
    expect(problems).toEqual([expect.stringMatching(/^new \(new\): the output is not valid by its schema/)]);
  });
});

test("timeoutMs bounds each of the writer's methods, a busy loop included", async () => {
  const never = () => new Promise(() => {});
  const spin = () => {
    for (;;);
  };
  const stuck = () => ({
    write: ({ id }) => (id === "note" ? spin() : never()),
    facts: never,
    holds: never,
    close: never,
  });
  const { results, after } = await runWriterConformance(gitContract, stuck, {
    timeoutMs: 400,
    actions: ["notes add", "tag"],
  });
  expect(results[0].problems).toContain("note (notes add): write() timed out after 400ms");
  expect(results[1].problems).toContain("tag (tag): write() timed out after 400ms");
  expect(after.facts).toContain("facts: facts() timed out after 400ms");
  expect(after.holds).toContain("holds: holds() timed out after 400ms");
  expect(after.amnesia).toContain("amnesia: close() timed out after 400ms");
});

describe("the workspace", () => {
  test("is not named by, or next to, anything that the writer is given", async () => {
    const given = [];
    const { workspaceDir } = await runWriter(({ stateDir, transport }) => ({
      async write(step) {
        const call = await transport.run(["ledger", step.action, ...step.args], step);
        given.push(stateDir, step, call);
        return JSON.parse(call.stdout);
      },
    }));
    expect(given).toHaveLength(9);
    expect(JSON.stringify(given)).not.toContain(dirname(workspaceDir).split(/[\\/]/).at(-1));
    expect(existsSync(given[0])).toBe(false);
  });

  test.each([
    ["the factory throws", ledgerWith(), () => JSON.parse("{"), /the writer did not start: the factory threw/],
    [
      "the factory returns no writer",
      ledgerWith(),
      () => ({ write() {}, fact() {} }),
      /write and facts; it has "fact"/,
    ],
    [
      "setup fails",
      { ...gitContract, setup: ({ git }) => git(["log"]) },
      gitWriter,
      /could not set up .*`git log` failed/,
    ],
  ])("is removed when %s", async (_, contract, factory, message) => {
    const temporary = folder();
    for (const name of ["TMPDIR", "TEMP"]) vi.stubEnv(name, temporary);
    await expect(runWriterConformance(contract, factory)).rejects.toThrow(message);
    expect(readdirSync(temporary)).toEqual([]);
  });

  test("knows nothing of the user's git configuration or variables", async () => {
    const signing = "[commit]\ngpgsign = true\n[gpg]\nprogram = false\n[init]\ndefaultBranch = trunk\n";
    const home = folder({
      ".gitconfig": signing,
      "git/ignore": "*.json\n",
      "git/attributes": "* working-tree-encoding=UTF-16\n",
    });
    const hostile = {
      HOME: home,
      XDG_CONFIG_HOME: home,
      GIT_DIR: join(home, "elsewhere"),
      GIT_INDEX_FILE: join(home, "index"),
      GIT_AUTHOR_NAME: "",
      GIT_CONFIG_PARAMETERS: "'core.bare=true'",
    };
    for (const [name, value] of Object.entries(hostile)) vi.stubEnv(name, value);
    expect((await runWriter(undefined, { contract: inRepository })).problems).toEqual([]);
    expect(readdirSync(home).sort()).toEqual([".gitconfig", "git"]);
  });
});

describe("bad usage", () => {
  test.each([
    [{ actions: [] }, /actions: must not be empty/],
    [{ actions: ["notes ad"] }, /unknown action "notes ad"; did you mean "notes add"/],
    [{ privatestate: [] }, /did you mean "privateState"/],
    [{ privateState: [{ path: "db", is: "cache", iss: "secret" }] }, /unknown field "iss"/],
    [{ timeoutMs: 0 }, /timeoutMs: must be more than 0/],
    [{ command: "git" }, /command: expected array/],
  ])("the options %j are refused", async (options, message) => {
    await expect(runWriterConformance(gitContract, gitWriter, options)).rejects.toThrow(message);
  });

  test("two names of the host's command are refused together", async () => {
    await expect(runWriter(() => ({}), { command: ["a"], ledgerCommand: ["b"] })).rejects.toThrow(/Give only one/);
  });

  test("a contract's flaws are all listed", () => {
    const steps = [...gitContract.steps.slice(1), { id: "tag", action: "tags" }];
    expect(() => defineContract({ ...gitContract, steps })).toThrow(
      /unknown action "tags"; did you mean "tag".*\n.*two steps have the id "tag".*\n.*no step performs the action "notes add"/,
    );
    expect(() => withAction("tag", { readback: () => true })).toThrow(/actions.tag: .*did you mean "readBack"/);
    expect(() => defineContract({ ...gitContract, schemas: [{ type: "string" }] })).toThrow(
      /schemas\[0\].\$id" is missing/,
    );
  });

  test("a schema that is not one is named", async () => {
    const contract = withAction("tag", { schema: { type: "text" } });
    await expect(runWriterConformance(contract, gitWriter)).rejects.toThrow(/the schema of "tag"/);
  });
});
