import { readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folder, read, runReport, write } from "../support/cli.ts";
import { agreeJson, CASES, UPPER_CORPUS, upper, upperCase, wrongOn } from "./support.ts";

const project = (files: object) => folder({ "suite/cases.json": CASES, "a.mjs": upper(), ...files });

/** The author's edit: take one side's `expect`, and drop the `draft` line. */
const decide = (draft: string, side: string) =>
  draft.replace("  draft: true\n", "").replace(new RegExp(`(# ${side}:\\n *)# `), "$1");

const statusesOf = async (cwd: string, impl: string) => (await runReport(["suite", "--impl", impl], { cwd })).statuses;

describe("--save", () => {
  const SAVE = ["--save", "suite/drafts"];
  const draftIn = (cwd: string) => {
    const names = readdirSync(join(cwd, "suite/drafts"));
    expect(names).toHaveLength(1);
    return { path: `suite/drafts/${names[0]}`, id: `agree/${names[0].replace(".yaml", "")}` };
  };

  test("a draft is no case until it is decided, and is never written again", async () => {
    const trigger = '"#: \n\0\u0085\u2028\ufeff😀';
    const cwd = project({ "b.mjs": wrongOn(trigger), "in.txt": `before ${trigger} after` });
    const flags = ["--corpus", "in.txt", ...UPPER_CORPUS, ...SAVE];
    expect((await agreeJson(cwd, flags)).saved).toMatchObject({ written: 1 });
    const { path, id } = draftIn(cwd);
    expect(Object.keys(await statusesOf(cwd, "b.mjs"))).toEqual(["one", "two", "three"]);

    const decided = decide(read(cwd, path), "a");
    write(cwd, { [path]: decided });
    expect([(await statusesOf(cwd, "a.mjs"))[id], (await statusesOf(cwd, "b.mjs"))[id]]).toEqual(["pass", "fail"]);
    expect((await agreeJson(cwd, flags)).saved).toMatchObject({ written: 0, kept: 1 });
    expect(read(cwd, path)).toBe(decided);

    renameSync(join(cwd, path), join(cwd, "suite/moved.yaml"));
    await agreeJson(cwd, flags);
    expect(readdirSync(join(cwd, "suite/drafts"))).toEqual([]);
  });

  test("data that looks like a directive stays data, and the steps before are kept", async () => {
    const steps = [
      { operation: "put", input: { value: { $literal: { $file: "x" } } }, expect: { ok: true } },
      { operation: "get", expect: { ok: true } },
    ];
    const store = (more: string) =>
      upper(`globalThis.kept ??= input.value; return { ok: true, result: { kept, $regex: "(", ${more} } };`);
    const cwd = project({
      "suite/cases.json": [{ id: "store", steps, requires: "store" }],
      "a.mjs": store(""),
      "b.mjs": store('more: operation === "get" || undefined'),
    });
    await agreeJson(cwd, SAVE);
    const { path, id } = draftIn(cwd);
    expect(read(cwd, path)).toContain('requires: ["store"]');
    write(cwd, { [path]: decide(read(cwd, path), "a") });
    expect([(await statusesOf(cwd, "a.mjs"))[id], (await statusesOf(cwd, "b.mjs"))[id]]).toEqual(["pass", "fail"]);
  });
});

describe("--known", () => {
  const KNOWN = ["--known", "known.json"];
  const listing = (...ids: string[]) => ({ "known.json": ids.map((id) => ({ id, reason: "the spec is open" })) });
  const messages = ({ problems }) => problems.map(({ message }) => message);

  test("accepts a disagreement, until it no longer is one", async () => {
    const cwd = project({ "b.mjs": wrongOn("-"), ...listing("two") });
    expect(await agreeJson(cwd, KNOWN)).toMatchObject({ code: 0, disagreements: [{ known: "the spec is open" }] });
    write(cwd, { "b.mjs": upper() });
    const mended = await agreeJson(cwd, KNOWN);
    expect([mended.code, ...messages(mended)]).toEqual([1, expect.stringMatching(/known.json:\d+: .*"two" no longer/)]);
    expect((await agreeJson(cwd, [...KNOWN, "--filter", "one"])).code).toBe(0);
  });

  test("excuses nothing else, and holds no entry for a missing or silent case", async () => {
    const cwd = project({
      "suite/more.json": [upperCase("gated", "g", { requires: "extra" })],
      "a.mjs": upper("", { capabilities: ["other"] }),
      "b.mjs": wrongOn(" "),
      ...listing("t*", "gone", "gated"),
    });
    const result = await agreeJson(cwd, KNOWN);
    expect(result.disagreements.map(({ known }) => known !== undefined)).toEqual([false, true, true]);
    expect(messages(result).join("\n")).toMatch(/(?=.*"gone" matches no case)(?=.*"gated" .* not compared)/s);
  });

  test("an explored finding is judged only by a run that explores", async () => {
    const cwd = project({ "b.mjs": wrongOn("  ") });
    const explore = ["--explore", "200"];
    write(cwd, listing((await agreeJson(cwd, explore)).disagreements[0].id));
    expect(await agreeJson(cwd, [...explore, ...KNOWN, "--save", "drafts"])).toMatchObject({
      code: 0,
      saved: { written: 0 },
    });
    write(cwd, { "b.mjs": upper() });
    expect((await agreeJson(cwd, KNOWN)).code).toBe(0);
    expect(await agreeJson(cwd, [...explore, ...KNOWN])).toMatchObject({
      code: 1,
      problems: [{ kind: "stale-known" }],
    });
  });
});
