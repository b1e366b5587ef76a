import { join } from "node:path";
import { run } from "concordat";
import { expect, test } from "vitest";
import { folder, isAlive, read } from "../support/cli.ts";
import { outcomesOf, peerFor, suiteOf } from "./peers.ts";

const SOUND = [{ send: { say: [1] } }, { receive: 1 }];
const ANYTHING = { receive: { $type: ["object", "number", "string"] } };
const after = (order: object, step: object = ANYTHING) => [{ send: order }, step];
const LONG_SILENCE = { silence: "1m" };

const FAULTS = {
  "json-lines": {
    exits: ["crash", after({ exit: 0, log: "last words" })],
    killed: ["crash", after({ signal: "SIGKILL" }, { exit: { $type: "integer" } })],
    goneIsNotSilent: ["crash", after({ exit: 0 }, LONG_SILENCE)],
    diesOfItsLastMessage: ["crash", [...SOUND, { send: { exit: 1 } }]],
    endsAtItsLastMessage: ["pass", [...SOUND, { send: { exit: 0 } }]],
    silentUntilItsExit: ["pass", [...after({ exit: 0 }, { exit: 0 }), LONG_SILENCE]],
    diesMidMessage: ["crash", after({ raw: '{"a":', exit: 1 })],
    logs: ["protocol", after({ raw: "listening\n1\n" })],
    logsWithItsLastReply: ["protocol", after({ raw: "1\nDEBUG\n" })],
    logsAfterItsLastReply: ["protocol", after({ say: [1], raw: "DEBUG\n" })],
    garbageIsNotSilence: ["protocol", after({ raw: "oops\n" }, { where: { id: 1 }, ...LONG_SILENCE })],
    notUtf8: ["protocol", after({ raw: '"\xff"\n' })],
    endlessLine: ["limit", after({ flood: "[" })],
    endlessMessages: ["limit", after({ flood: "1\n" }, { where: 2, receive: 2 })],
  },
  "content-length": {
    otherFraming: ["protocol", after({ raw: "{}\n" })],
    bareLineFeeds: ["protocol", after({ raw: "Content-Length: 2\n\n{}" })],
    noLength: ["protocol", after({ raw: "Content-Type: a\r\n\r\n{}" })],
    twoLengths: ["protocol", after({ raw: "Content-Length: 1\r\ncontent-length: 2\r\n\r\n{}" })],
    countsCharacters: ["protocol", after({ raw: 'Content-Length: 3\r\n\r\n"\xc3\xa9"' })],
    endsMidMessage: ["protocol", after({ raw: "Content-Length: 3\r\n\r\n{}", exit: 0 })],
    endlessHeader: ["protocol", after({ flood: "A: b\r\n" })],
    hugeLength: ["limit", after({ raw: "Content-Length: 99999999999\r\n\r\n" })],
  },
};

test.each(Object.entries(FAULTS))(
  "in %s each fault is its own case's error, and leaves no process",
  async (protocol, faults) => {
    const part = (index: number) => Object.fromEntries(Object.entries(faults).map(([id, fault]) => [id, fault[index]]));
    const PIDS = join(folder(), "pids");
    const suite = suiteOf(protocol, { ...part(1), sound: SOUND });
    const options = { ...peerFor(protocol, { env: { PIDS } }), maxAnswer: "64KiB", timeout: "1m", jobs: 2 };
    const { outcomes, problems, byId } = await outcomesOf(suite, options);
    expect([outcomes, problems]).toEqual([{ ...part(0), sound: "pass" }, []]);
    if (byId.exits) expect(byId.exits.reason.stderr).toBe("last words");
    expect(read(PIDS).trim().split("\n").map(Number).filter(isAlive)).toEqual([]);
  },
);

test("a wait that ends with nothing names what did come", async () => {
  // The answer to each first step shows that the peer has written all that it will.
  const then = (order: object, step: object) => [{ send: { say: [0] }, receive: 0 }, { send: order }, step];
  const written = (raw: string) => [{ send: { raw: `Content-Length: 1\r\n\r\n0${raw}` }, receive: 0 }];
  const suite = suiteOf("content-length", {
    hangs: then({}, ANYTHING),
    others: [...written('Content-Length: 8\r\n\r\n{"id":2}'), { where: { id: 1 }, ...ANYTHING }],
    tooLong: [...written("Content-Length: 3\r\n\r\n{}"), ANYTHING],
    begunIsNotSilent: [...written("Content-"), { silence: "10ms" }],
    neverExits: then({}, { exit: 0 }),
  });
  const { outcomes, byId } = await outcomesOf(suite, { ...peerFor("content-length"), timeout: "1s", jobs: 5 });
  expect(outcomes).toEqual({
    hangs: "timeout",
    others: "timeout",
    tooLong: "protocol",
    begunIsNotSilent: "protocol",
    neverExits: "timeout",
  });
  expect(byId.others.reason.message).toContain('1 message queued, ending with {"id":2}');
});

test("a peer that has closed its output is not silent", async () => {
  const suite = suiteOf("json-lines", { a: [{ silence: "100ms" }] });
  expect((await outcomesOf(suite, { impl: "sh -c 'exec >&-; read line'" })).outcomes).toEqual({ a: "crash" });
});

test.runIf(process.platform === "linux")("a peer that is still loading is not silent", async () => {
  const suite = suiteOf("json-lines", { a: [{ silence: "10ms" }] });
  const loads = "for (const end = Date.now() + 300; Date.now() < end; );";
  const options = { impl: `sh -c '${process.execPath} -e "${loads}"; true'`, startTimeout: "1m" };
  expect((await outcomesOf(suite, options)).outcomes).toEqual({ a: "crash" });
});

test("a peer that fails at its start stops the run, with its last output", async () => {
  const suite = suiteOf("json-lines", { a: SOUND });
  await expect(run(suite, { impl: "sh -c 'echo no licence >&2; exit 3'" })).rejects.toThrow(
    /did not start: the process exited with code 3\.\n.*no licence/,
  );
});
