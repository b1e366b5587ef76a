import { execFileSync } from "node:child_process";
import { appendFileSync, chmodSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folder } from "../support/cli.ts";
import { afterReview, inRepository, onReview, RECORD, runWriter, SHOW } from "./support.ts";

const REVIEW = "review (review): ";
const problem = (pattern: RegExp) => expect.stringMatching(pattern);

function git(dir: string, ...args: string[]) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.invalid", ...args], { cwd: dir, env });
}

describe("the call", () => {
  test("may have the JSON flag before the args, and JSON spelled another way", async () => {
    const respelled = (text) =>
      text && JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(text)).reverse()), null, 1);
    const report = await runWriter(({ call }) => ({
      write: ({ action, args, input }) => call(["ledger", action, "--json", ...args], respelled(input)),
    }));
    expect(report.problems).toEqual([]);
  });

  test("must have the JSON flag where the action requires it", async () => {
    const { problems } = await runWriter(undefined, { contract: { "actions.review.jsonFlag.required": true } });
    expect(problems).toEqual([problem(/^review \(review\): write\(\) left --json out of/)]);
  });

  test("an extra one is caught, even a read that nobody waits for", async () => {
    const { problems } = await runWriter(
      onReview(async (step, { write, transport }) => {
        const document = await write(step);
        void transport.run(SHOW);
        return document;
      }),
    );
    expect(problems).toEqual([problem(/^review \(review\): write\(\) made 2 calls.*`ledger show a`/)]);
  });

  test("other arguments and other stdin are caught, also when the writer edits its step to match", async () => {
    const { problems } = await runWriter(({ write }) => ({
      write(step) {
        if (step.input) step.input = step.input.replace("Ship from", "Sail from");
        else if (step.id === "review") step.args[step.args.indexOf("agree")] = "dissent";
        return write(step);
      },
    }));
    expect(problems).toEqual([
      problem(/^new \(new\): write\(\) sent .*Sail from.* on the stdin/),
      problem(/^review \(review\): write\(\) called `.*dissent.*`, where the step is `.*agree/),
      problem(/^read back: .* lacks the review/),
    ]);
  });
});

describe("the document", () => {
  test("must come back unchanged", async () => {
    const { problems } = await runWriter(
      onReview(async (step, { write }) => ({ ...(await write(step)), cached: true })),
    );
    expect(problems).toEqual([problem(/^review \(review\): .* unchanged: at cached it returned true/)]);
  });

  test("must be valid by its schema", async () => {
    const { problems } = await runWriter(undefined, { contract: { "actions.review.schema": { required: ["seal"] } } });
    expect(problems).toEqual([problem(/^review \(review\): the output is not valid by its schema: .*'seal'/)]);
  });

  test.each([
    ["writer", undefined],
    ["suite", ["new"]],
  ])("must not be a refusal, in a step by the %s", async (by, actions) => {
    const contract = { "steps.1.params": { id: "no", verdict: "agree" } };
    const { results, after } = await runWriter(undefined, { contract, actions });
    expect(results[1]).toMatchObject({ by, problems: [problem(/was refused: record-not-found/)] });
    expect(after.readBack).toEqual([`read back: ${REVIEW}the step wrote nothing to read back`]);
  });

  test("is none when the host was killed, whatever it had printed", async () => {
    const { results } = await runWriter(undefined, { contract: afterReview("echo {}; kill -9 $$") });
    expect(results[1].problems[0]).toMatch(/did not finish: the process (was killed|exited)/);
  });

  test("a host that will not start gives the writer a null status, and later steps say what they lack", async () => {
    const statuses = new Set();
    const { results } = await runWriter(
      ({ transport }) => ({ write: async ({ args }) => void statuses.add((await transport.run(args)).status) }),
      { ledgerCommand: [join(folder(), "missing")] },
    );
    expect([...statuses]).toEqual([null]);
    expect(results[1].problems).toEqual([`${REVIEW}the step new gave no output, which this step needs`]);
  });
});

describe("files and refs", () => {
  test("a writer that writes the record file itself", async () => {
    const { problems } = await runWriter(
      onReview(({ params }, { dir }) => {
        writeFileSync(join(dir, RECORD), `${params.verdict}\n`);
        return { id: params.id, path: RECORD };
      }),
    );
    expect(problems).toEqual([
      problem(/^review \(review\): write\(\) made no call/),
      `${REVIEW}the file ${RECORD} was added by the writer itself, outside any call of the host`,
    ]);
  });

  test("one that touches files after the host, the reported one included", async () => {
    const { problems } = await runWriter(
      onReview(async (step, { write, dir }) => {
        const document = await write(step);
        appendFileSync(join(dir, RECORD), "\n");
        rmSync(join(dir, "README"));
        chmodSync(join(dir, "settings"), 0o444);
        return document;
      }),
    );
    expect(problems).toEqual([
      problem(/the file README was removed by/),
      problem(/a.review was changed by/),
      problem(/settings was changed by/),
    ]);
  });

  test("a host that changes a file which it does not report", async () => {
    const { problems } = await runWriter(() => ({}), { contract: afterReview(": > log.txt") });
    expect(problems).toEqual([`${REVIEW}the file log.txt was added but is not reported`]);
  });

  test.each([
    ["also commits", ["commit", "--allow-empty", "-m", "mine"], ["HEAD moved", "refs/heads/main moved"]],
    ["detaches HEAD", ["checkout", "--quiet", "--detach"], ["HEAD moved"]],
    ["adds a tag", ["tag", "mine"], ["refs/tags/mine was created"]],
  ])("a writer that %s", async (_, args, moves) => {
    const { problems } = await runWriter(
      onReview(async (step, { write, dir }) => {
        const document = await write(step);
        git(dir, ...args);
        return document;
      }),
      { contract: inRepository },
    );
    expect(problems).toEqual(moves.map((move) => expect.stringContaining(`${REVIEW}the ref ${move}`)));
  });
});

describe("a writer that gives no answer", () => {
  test.each([
    ["its wrong call", (step) => ({ ...step, args: ["b"] }), {}, /write\(\) called `ledger review b`/],
    ["the host's refusal", (step) => step, afterReview("refuse locked"), /was refused: locked/],
  ])("because of %s is reported for that first", async (_, change, contract, cause) => {
    const throwing = onReview(async (step, { write }) => Promise.reject(new Error((await write(change(step))).error)));
    const { results } = await runWriter(throwing, { contract });
    expect(results[1].problems.slice(0, 2)).toEqual([problem(cause), problem(/write\(\) threw/)]);
  });

  test("throws: that step fails, and those that build on it are still judged", async () => {
    const report = await runWriter(({ write }) => ({
      write: (step) => (step.id === "new" ? Promise.reject(new Error("boom\n::error")) : write(step)),
    }));
    expect(report.problems).toEqual(["new (new): write() threw: boom\\n::error"]);
    expect(existsSync(report.workspaceDir)).toBe(false);
  });
});
