// The clock and the connections are the test's own, so nothing here waits.
import { expect, test } from "vitest";
import { Supervisor } from "../../src/adapters/supervisor/supervisor.ts";
import type { ConnectionEvents } from "../../src/adapters/transports/transport.ts";

const TICK_MS = 50;
const OK = { kind: "answer", envelope: { ok: true } };
const CRASH = { kind: "crash", message: "died", cause: { kind: "signal", signal: "SIGSEGV" } };

/** `connection` adds to each connection, and its `send` is told the call's name, the events and the id. */
async function supervised({ transport = {}, connection = {}, ...options } = {}) {
  const timers = new Map<() => void, number>();
  let now = 0;
  const clock = {
    now: () => now,
    startDeadline(ms, expire) {
      timers.set(expire, now + ms);
      return () => timers.delete(expire);
    },
  };
  const sent: string[] = [];
  const ids = new Map<string, number>();
  let events: ConnectionEvents;
  const connect = (given) => {
    events = given;
    return {
      ...connection,
      handshake: (id) =>
        queueMicrotask(() => (connection.isDown?.() ? given.fault(CRASH) : given.reply(id, { ...OK }))),
      send(id, { operation }) {
        sent.push(operation);
        ids.set(operation, id);
        queueMicrotask(() => connection.send?.(operation, given, id));
      },
      kill: async () => {},
    };
  };
  const adapter = new Supervisor(
    { workers: 1, depth: 8, longLived: true, connect, ...transport },
    { label: "x", timeoutMs: 1000, redact: (value) => value, clock, ...options },
  );
  await adapter.claim();
  return {
    adapter,
    sent,
    call: (name, timeoutMs?) =>
      adapter.call(name, {}, name, timeoutMs).then(({ kind, reason }) => reason?.kind ?? kind),
    answer: (name) => events.reply(ids.get(name), { ...OK }),
    crash: () => events.fault(CRASH),
    /** A timeout of 1 s lasts 20 ticks. */
    async pass(ticks: number) {
      for (let tick = 0; tick < ticks; tick++) {
        now += TICK_MS;
        for (const [expire, due] of [...timers]) if (due <= now && timers.delete(expire)) expire();
        await new Promise(setImmediate);
      }
    },
  };
}

const names = (count: number) => Array.from({ length: count }, (_, index) => String(index));
const countOf = (outcomes: string[], wanted: string) => outcomes.filter((outcome) => outcome === wanted).length;

test.each([{}, { cancel() {} }])("time spent queued behind other calls does not count: %o", async (connection) => {
  const { call, answer, pass, sent } = await supervised({ connection });
  const replies = Promise.all(["a", "b", "c"].map((name) => call(name)));
  for (const name of ["a", "b", "c"]) {
    await pass(19);
    answer(name);
  }
  expect([await replies, sent]).toEqual([
    ["answer", "answer", "answer"],
    ["a", "b", "c"],
  ]);
});

test.each([
  [22, "timeout"],
  [1, "answer"],
])("a late answer among prompt ones is timed again alone: after %i ticks it is a %s", async (ticks, outcome) => {
  const { call, answer, pass, sent, adapter } = await supervised();
  const [slow] = ["slow", "b", "c", "d"].map((name) => call(name));
  for (const name of ["b", "c", "d", "slow"]) {
    await pass(10);
    answer(name);
  }
  await pass(ticks);
  answer("slow");
  expect([await slow, sent.join(" ")]).toEqual([outcome, "slow b c d slow"]);
  expect((await adapter.close()).problems.filter(({ kind }) => kind !== "stray-reply")).toEqual([]);
});

test("a call with its own timeout goes alone, under that limit", async () => {
  const { call, answer, pass, sent } = await supervised();
  const [patient, next] = [call("patient", 5000), call("next")];
  await pass(90);
  expect(sent).toEqual(["patient"]);
  answer("patient");
  await pass(22);
  expect([await patient, await next]).toEqual(["answer", "timeout"]);
});

test("a stateful adapter's fault goes to every open and later call, and nothing is sent again", async () => {
  const { call, crash, sent, adapter } = await supervised({ stateful: true });
  const open = Promise.all([call("a"), call("b")]);
  crash();
  expect([...(await open), await call("c"), sent]).toEqual(["crash", "crash", "crash", ["a", "b"]]);
  expect((await adapter.close()).problems).toEqual([]);
});

test("a stateful adapter's fault that no call got is a problem of the run", async () => {
  const { crash, adapter } = await supervised({ stateful: true });
  crash();
  expect((await adapter.close()).problems).toMatchObject([{ kind: "unstable-adapter" }]);
});

test("two late answers among prompt ones are both tried alone", async () => {
  const { call, answer, pass, sent } = await supervised();
  const slow = Promise.all(["a", "b", "c", "d"].map((name) => call(name)).slice(0, 2));
  for (const name of ["c", "d", "a"]) {
    await pass(10);
    answer(name);
  }
  answer("b");
  await pass(50);
  expect([await slow, sent.join(" ")]).toEqual([["timeout", "timeout"], "a b c d a b"]);
});

test("a call that was overtaken gains no time when an earlier one is answered", async () => {
  const { call, answer, pass, sent } = await supervised();
  const replies = Promise.all(["timely", "slow", "prompt"].map((name) => call(name)));
  answer("prompt");
  for (const name of ["timely", "slow"]) {
    await pass(15);
    answer(name);
  }
  await pass(30);
  expect([await replies, sent.join(" ")]).toEqual([["answer", "timeout", "answer"], "timely slow prompt slow"]);
});

test("requests that can be dropped have their own deadlines, and are not sent again", async () => {
  const dropped = [];
  const { call, answer, pass, sent } = await supervised({ connection: { cancel: (id) => dropped.push(id) } });
  const replies = Promise.all(["a", "b", "c"].map((name) => call(name)));
  await pass(10);
  answer("c");
  await pass(10);
  expect([await replies, dropped.length, sent.join(" ")]).toEqual([["timeout", "timeout", "answer"], 2, "a b c"]);
});

test("with no limit for the run, a case has none either", async () => {
  const { call, answer, pass } = await supervised({ timeoutMs: Infinity });
  const reply = call("a", 100);
  await pass(100);
  answer("a");
  expect(await reply).toBe("answer");
});

test.each([
  ["crash", 20, (_, events) => events.fault(CRASH)],
  ["timeout", 5, () => {}],
])("the run gives up when a %s comes %i times in a row", async (kind, count, send) => {
  const { call, pass, adapter } = await supervised({ transport: { depth: 1 }, connection: { send } });
  const replies = Promise.all(names(30).map((name) => call(name)));
  await pass(150);
  expect([countOf(await replies, kind), countOf(await replies, "not-run")]).toEqual([count, 30 - count]);
  expect((await adapter.close()).problems).toMatchObject([{ kind: "gave-up" }]);
});

test("faults with answers between them never make it give up, however many they are", async () => {
  const send = (name, events, id) => (name % 15 ? events.fault(CRASH) : events.reply(id, { ...OK }));
  const { call, adapter } = await supervised({ transport: { depth: 1 }, connection: { send } });
  const outcomes = await Promise.all(names(1500).map((name) => call(name)));
  expect([countOf(outcomes, "crash"), (await adapter.close()).problems]).toEqual([1400, []]);
});

test("one that will not start again is quoted", async () => {
  let isDown = false;
  const send = (_, events) => (isDown = true) && events.fault(CRASH);
  const connection = { send, isDown: () => isDown, evidence: () => "the database is locked" };
  const { call, adapter } = await supervised({ transport: { depth: 1 }, connection });
  expect(await Promise.all([call("a"), call("b")])).toEqual(["crash", "not-run"]);
  expect((await adapter.close()).problems).toEqual([
    { kind: "gave-up", message: expect.stringMatching(/would not start again.*the database is locked/s) },
  ]);
});

test.each([true, false])("requests that never reach a server are not blamed (it stays down: %s)", async (staysDown) => {
  let isDown = false;
  const send = (_, events) => {
    isDown = staysDown;
    events.fault(CRASH);
  };
  const { call, adapter } = await supervised({
    transport: { workers: 4, depth: 1, isBorrowed: true },
    connection: { send, isDown: () => isDown, mayHaveActed: () => false },
  });
  expect(new Set(await Promise.all(names(8).map((name) => call(name))))).toEqual(new Set(["not-run"]));
  expect((await adapter.close()).problems).toEqual([
    { kind: "gave-up", message: expect.stringMatching(/^the server stopped answering.*start it/) },
  ]);
});

test.each([
  [100, "answer"],
  [Infinity, "not-run"],
])("a lack of ports that lasts %d ticks is told once, and ends in an %s", async (ticks, outcome) => {
  const told = [];
  let isShort = true;
  const reason = { kind: "not-run", message: "there are no ports left", cause: { kind: "unstarted" } };
  const send = (_, events, id) => events.reply(id, isShort ? { kind: "error", reason } : { ...OK });
  const { call, pass } = await supervised({ connection: { send }, onWait: (message) => told.push(message) });
  const reply = call("a");
  await pass(Math.min(ticks, 1500));
  isShort = false;
  await pass(10);
  expect([await reply, told]).toEqual([outcome, [expect.stringContaining("no ports left")]]);
});
