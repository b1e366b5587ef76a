import { join } from "node:path";
import { agree, probe, run } from "concordat";
import { expect, test } from "vitest";
import { folder } from "../support/cli.ts";
import { outcomesOf, PEER, peerFor, split, suiteOf } from "./peers.ts";

const say = (...values: unknown[]) => ({ send: { say: values } });

test.each(["json-lines", "content-length"])("%s carries each step, and a recording replays them", async (protocol) => {
  const long = ["é😀".repeat(3000)];
  const suite = suiteOf(
    protocol,
    {
      queued: [
        say({ id: 1 }, { id: 2 }, long, null),
        { where: { id: 2 }, receive: { id: 2 } },
        { where: { id: 2 }, silence: "20ms" },
        { receive: { id: 1 } },
        { receive: long },
        { receive: null },
        { silence: "20ms" },
      ],
      fresh: [{ send: { count: true }, receive: { count: 2 } }, { sendText: "né" }, { receive: { text: "né" } }],
      from: [
        { name: "told", ...say({ $type: "string" }, "text", { $type: "string" }), receive: { $type: "object" } },
        { where: { $from: "told.result" }, receive: { $type: "object" } },
      ],
      closed: [{ close: true }, { exit: 7 }],
      lastWords: [{ send: { say: [1], exit: 3 } }, { exit: 3 }, { receive: 1 }],
      wrongStatus: [{ close: true, exit: 0 }],
      wrongOrder: [say(1, 2), { receive: 2 }],
      spoke: [say(1, 2), { where: 2, receive: 2 }, { silence: "20ms" }],
    },
    { before: [say("hello"), { receive: "hello" }] },
  );
  const record = join(folder(), "answers.jsonl");
  const live = await outcomesOf(suite, { ...peerFor(protocol, { claim: { implementation: "p" } }), record, jobs: 2 });
  expect(live.outcomes).toEqual({
    queued: "pass",
    fresh: "pass",
    from: "pass",
    closed: "pass",
    lastWords: "pass",
    wrongStatus: "fail",
    wrongOrder: "fail",
    spoke: "fail",
  });
  expect([live.claim, live.problems, live.warnings]).toEqual([{ implementation: "p" }, [], []]);
  expect(live.byId.wrongOrder.transcript.at(-1)).toMatchObject({ operation: "receive", answer: { result: 1 } });
  const replayed = await outcomesOf(suite, { impl: `replay:${record}` });
  expect([replayed.outcomes, replayed.claim]).toEqual([live.outcomes, live.claim]);
});

test("a silence may be longer than the timeout, and a script is run as a program", async () => {
  const suite = suiteOf("json-lines", { long: [{ silence: "500ms" }] });
  expect((await outcomesOf(suite, { impl: PEER, timeout: "300ms" })).outcomes).toEqual({ long: "pass" });
});

test("steps that cannot be meant are refused by name", async () => {
  const suite = suiteOf("json-lines", {
    a: [{ send: 1, sendText: "1", receive: 1 }],
    b: [{ send: 1, where: 1 }, { receive: 1 }],
    c: [{ silence: "soon" }],
    d: [{ where: { $regex: "(" }, receive: 1 }],
    e: [{ exit: "0" }],
  });
  const { message } = await run(suite, { impl: PEER }).catch((error) => error);
  for (const part of ['"send" or "sendText"', '"where" chooses', "not a duration", "$regex", "an exit status"])
    expect(message).toContain(part);
});

test.each([
  ["json-lines", { impl: "exec:cat" }, "Give the command that starts it"],
  ["json-lines", { impl: PEER, ready: "/up" }, "`ready` is for"],
  [undefined, { impl: "cat", claim: { implementation: "p" } }, "`claim` is for"],
])("under %s, %j is refused", async (protocol, options, message) => {
  const suite = suiteOf(protocol, { a: [{ operation: "receive", expect: { ok: true } }] });
  await expect(run(suite, options)).rejects.toThrow(message);
});

test("agree compares two peers, and probe tells a wrong framing", async () => {
  const suite = suiteOf("json-lines", { a: [{ sendText: "a", receive: { $type: "object" } }] });
  const other = ["sh", "-c", 'read line; echo \'{"text":"b"}\'; cat'];
  const implementations = { one: PEER, other: { command: other } };
  expect((await agree(suite, { implementations })).exitCode).toBe(1);
  expect((await probe(suite, { impl: PEER })).exitCode).toBe(0);
  const { exitCode, observations } = await probe(suite, { impl: "cat" });
  expect([exitCode, observations.at(-1).name]).toEqual([1, "no usable answer"]);
});

test("`where` takes the oldest queued message that matches, however many it passes over", async () => {
  const messages = [{ id: 1, n: 1 }, { id: "1" }, [1], 1, { id: { a: null } }, { id: 1, n: 2 }, { id: 2, n: 1 }, "x"];
  const taken = [
    [{ id: 1, n: 2 }, 5],
    [{ id: { a: null } }, 4],
    [{ n: 1 }, 0],
    [{ n: 1 }, 6],
    [1, 3],
    [{ id: { $exact: "1" } }, 1],
    [{ $type: "string" }, 7],
  ];
  const steps = [
    say(...messages),
    ...taken.map(([where, index]) => ({ where, receive: { $exact: messages[index] } })),
    { where: { id: 1 }, silence: "1ms" },
    { sendText: '{"raw":"{\\"id\\":1.0}\\n"}', where: { id: 1 }, receive: { $exact: { id: 1 } } },
    { receive: [1] },
  ];
  expect((await outcomesOf(suiteOf("json-lines", { a: steps }), { impl: PEER })).outcomes).toEqual({ a: "pass" });
});

test("`within` and `skipIf` work on a peer's waits", async () => {
  const [cases, expected] = split({
    inTime: ["pass", [{ ...say(1), receive: 1, within: "1m" }]],
    noMessage: ["fail", [{ receive: 1, within: "20ms" }]],
    endsInstead: [
      "fail",
      [
        { ...say(1), receive: 1 },
        { send: { exit: 0 }, receive: 1, within: "1m" },
      ],
    ],
    noExit: ["fail", [{ exit: 0, within: "20ms" }]],
    notClosed: ["fail", [{ closed: true, within: "20ms" }]],
    closes: ["pass", [{ send: { exit: 0 }, closed: true, within: "1m" }]],
    declines: ["unavailable", [{ ...say({ error: 1 }), receive: { result: 1 }, skipIf: { error: 1 } }]],
  });
  expect((await outcomesOf(suiteOf("json-lines", cases), { impl: PEER })).outcomes).toEqual(expected);
});
