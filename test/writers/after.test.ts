import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ledger, onReview, RECORD, runWriter, SHOW } from "./support.ts";

const problem = (pattern: RegExp) => expect.stringMatching(pattern);

describe("facts", () => {
  test("a write in facts() is named with the file that it changed", async () => {
    const { problems, after } = await runWriter(({ call, facts }) => ({
      async facts() {
        await call(["ledger", "amend", "a", "seen"]);
        return facts();
      },
    }));
    expect(after.facts).toEqual([
      problem(/^facts: facts\(\) made a call that is not a read: `ledger amend a/),
      "facts: the file records/a was changed during facts()",
    ]);
    expect(problems).toEqual(after.facts);
  });

  test("with no facts, amnesia does not pass either", async () => {
    const { after } = await runWriter(() => ({ facts: () => null }));
    expect(after.facts).toEqual([problem(/^facts: facts\(\) returned null/)]);
    expect(after.amnesia).toEqual([problem(/^amnesia: facts\(\) gave nothing to compare before/)]);
  });

  test("whose every read was refused shows nothing, and one refusal among others is no problem", async () => {
    const reading =
      (...reads) =>
      ({ call }) => ({ facts: () => Promise.all(reads.map((argv) => call(argv))) });
    const refused = ["ledger", "show", "b"];
    const { after } = await runWriter(reading(refused, refused));
    expect(after.facts).toEqual([problem(/every read of facts\(\) was refused: .*`ledger show b`.*record-not-found/)]);
    expect(after.amnesia).toEqual([problem(/nothing to compare/)]);
    expect((await runWriter(reading(refused, SHOW))).problems).toEqual([]);
  });

  test("what JSON cannot hold is named, since it would look the same whatever it held", async () => {
    const { after } = await runWriter(() => ({
      facts: () => ({ reviews: Promise.resolve([]) }),
      holds: () => [{ exempt: "cache", what: new Set(["drafts"]) }],
    }));
    expect(after.facts).toEqual([problem(/result.reviews is a promise/)]);
    expect(after.holds).toEqual([problem(/result\[0\].what is a Set/)]);
    expect(after.amnesia).toEqual([problem(/nothing to compare/)]);
  });

  test("reads that the factory starts are not counted against the first step", async () => {
    const { problems } = await runWriter(({ facts, write }) => {
      const warm = facts().then(facts);
      return { write: (step) => warm.then(() => write(step)) };
    });
    expect(problems).toEqual([]);
  });
});

describe("amnesia", () => {
  test("catches a review that is shown from the writer's own files alone", async () => {
    const { problems, facts } = await runWriter(
      ({ stateDir, write }) => ({
        write(step) {
          writeFileSync(join(stateDir, step.params.verdict), "");
          return write(step);
        },
        facts: () => ({ reviews: readdirSync(stateDir) }),
      }),
      { actions: ["review"], privateState: [{ path: ".", is: "cache" }] },
    );
    expect(problems).toEqual([
      problem(/^amnesia: facts\(\) changed .* at reviews it was \["agree"\], and is now \[\]/),
    ]);
    expect(facts).toEqual({ before: { reviews: ["agree"] }, after: { reviews: [] } });
  });

  test("is not fooled by one object that is returned twice", async () => {
    const shown = [];
    const { problems } = await runWriter(({ write }) => {
      shown.length = 0;
      return {
        write(step) {
          shown.push(step.id);
          return write(step);
        },
        facts: () => shown,
      };
    });
    expect(problems).toEqual([problem(/^amnesia: /)]);
  });

  test("a close() that throws, and a factory that cannot start afresh", async () => {
    let made = 0;
    const { problems } = await runWriter(() => {
      if (++made > 1) throw new Error("no database");
      return { close: () => Promise.reject(new Error("busy")) };
    });
    expect(problems).toEqual([
      "amnesia: close() threw: busy",
      "amnesia: the factory threw: no database",
      problem(/^amnesia: facts\(\) gave nothing to compare after/),
    ]);
  });
});

test("private state must be declared, and as one of the four", async () => {
  const privateState = [
    { path: "./cache/", is: ["cache", "runtime"] },
    { path: "notes", is: "notes" },
    { path: "pid", is: [] },
  ];
  const keep = ({ stateDir }) => {
    mkdirSync(join(stateDir, "cache/deep"), { recursive: true });
    for (const file of ["cache/deep/index", "cache.old", ".drafts"]) writeFileSync(join(stateDir, file), "");
  };
  const { problems } = await runWriter(keep, { privateState });
  expect(problems).toEqual([
    problem(/^state: the private state notes is declared as "notes"/),
    problem(/^state: the private state pid is declared as \[\]/),
    problem(/^state: the file .drafts in stateDir is not declared/),
    problem(/^state: the file cache.old in stateDir is not declared/),
  ]);
});

test("a file counts as private state though close() removes it, or only close() writes it", async () => {
  const { problems } = await runWriter(({ stateDir }) => {
    writeFileSync(join(stateDir, "drafts"), "");
    return {
      close() {
        rmSync(join(stateDir, "drafts"));
        writeFileSync(join(stateDir, "saved"), "");
      },
    };
  });
  expect(problems).toEqual([problem(/^state: the file drafts /), problem(/^state: the file saved /)]);
});

test("each held item is in the repository, or exempt", async () => {
  const held = [
    { record: "a.review" },
    { exempt: "secret", what: "a token" },
    { record: "a" },
    { record: "b" },
    { record: 7 },
    { exempt: "drafts", what: "unsent reviews" },
    "a",
  ];
  const { problems, skippedChecks } = await runWriter(() => ({ holds: () => held }));
  expect(problems).toEqual([
    problem(/^holds: .* is not in the repository: it is closed/),
    problem(/^holds: .* was refused: record-not-found/),
    problem(/^holds: .* holds.record\(\) threw: read\(\) takes a list of strings/),
    problem(/^holds: .* is exempt as "drafts"/),
    problem(/^holds: "a": it has an unknown shape/),
  ]);
  expect(skippedChecks).toEqual({});
});

describe("a writer's members", () => {
  test("without holds() its check is skipped, and a near name gets a hint", async () => {
    const { problems, skippedChecks, hints } = await runWriter(() => ({ hold: () => [1], Close() {}, helper() {} }));
    expect(problems).toEqual([]);
    expect(skippedChecks).toEqual({ holds: problem(/no holds\(\); it has "hold", so did you mean "holds"/) });
    expect(hints).toEqual([skippedChecks.holds, problem(/"Close", so did you mean "close"/)]);
  });

  test.each([
    [{ holds: [] }, /holds must be a method/],
    [{ close: true }, /close must be a method/],
  ])("%j is refused", async (members, message) => {
    await expect(runWriter(() => members)).rejects.toThrow(message);
  });
});

test("a review that never reached the repository does not read back", async () => {
  const { after } = await runWriter(onReview(({ params }) => ({ id: params.id, path: RECORD })));
  expect(after.readBack).toEqual(["read back: review (review): it is not in the repository: a lacks the review"]);
});

describe("concurrent writes", () => {
  const contract = { concurrent: ledger.concurrent };
  const onConflict = (handle) => (tools) => ({
    async write(step) {
      const document = await tools.write(step);
      return document.conflict ? handle(step, document, tools) : document;
    },
  });

  test.each([
    ["without --expect", ({ args }) => args.slice(0, 2), /a call that no step asks for: `ledger amend a \w+`$/],
    ["as it was", ({ args }) => args, /^concurrent: \w+: write\(\) made 2 calls/],
  ])("a conflict retried %s is reported for the extra call alone", async (_, argsOf, message) => {
    const retry = onConflict((step, _document, { write }) => write({ ...step, args: argsOf(step) }));
    const { problems } = await runWriter(retry, { contract });
    expect(problems).toEqual(Array(2).fill(problem(message)));
  });

  test("a refusal that is not returned as it is", async () => {
    const { problems } = await runWriter(
      onConflict((_, { error }) => ({ error })),
      { contract },
    );
    expect(problems).toEqual(Array(2).fill(problem(/^concurrent: \w+: .* unchanged/)));
  });

  test.each([
    ["let only one through", { "concurrent.params": ({ id }) => ({ text: id }) }, [/let 3 writes of 3 through/]],
    [
      "name the winner's digest",
      { "concurrent.written": () => "abc" },
      Array(2).fill(/digest \w+, not the winner's abc/),
    ],
    ["refuse with a conflict", { "concurrent.conflict": () => undefined }, Array(2).fill(/is not a conflict/)],
    [
      "end with the last retry",
      { "concurrent.digest": () => "second" },
      [/final digest is second, not the last retry's/],
    ],
  ])("the host must %s", async (_, changes, messages) => {
    expect((await runWriter(undefined, { contract: changes })).problems).toEqual(messages.map(problem));
  });
});
