import { defineContract, runWriterConformance } from "concordat/writers";
import fc from "fast-check";
import { expect, test } from "vitest";

const RUNS = Number(process.env.SLIPS ?? 400);

/** The host is `sh -c`, so each call says what it does. */
const say = (document) => `echo '${JSON.stringify(document)}'`;
const SHOW = `${say({ notes: ["a"] })} # read`;
const WRITE = `: > note; ${say({ id: "a" })}`;

const contractOf = (script: string, { action = {}, ...more } = {}) => ({
  name: "notes",
  host: { command: ["sh", "-c"], refusal: ({ document }) => document.error },
  setup() {},
  actions: {
    add: {
      words: [],
      argv: (params) => ({ args: [params.script], input: "a note" }),
      reports: () => ({ files: ["note"] }),
      ...action,
    },
  },
  steps: [{ id: "add", action: "add", params: () => ({ script }) }],
  isRead: ([words]) => words.endsWith("# read"),
  ...more,
});

const SCHEMA = { type: "object", required: ["id"], additionalProperties: { type: "string", minLength: 1 } };
const found = (id) => async (_, read) => (await read([SHOW])).notes.includes(id) || "it is missing";
const race = (told: string) => ({
  action: "add",
  ids: ["x", "y"],
  digest: () => "1",
  params: ({ id, expect }) => ({
    script: say(id === "y" && expect === "1" ? { error: "conflict", expected: "1", digest: told } : { id }),
  }),
  written: () => "2",
  conflict: ({ document }) => ({ expected: document.expected, digest: document.digest }),
});

/** Each has one fault, which one part of its contract is there to catch, and the problem that shows it. */
const FAULTS = {
  "a missing field": [/must have required property/, () => contractOf(say({}), { action: { schema: SCHEMA } })],
  "an empty field": [/fewer than 1/, () => contractOf(say({ id: "" }), { action: { schema: SCHEMA } })],
  "an unreported file": [/the file log was added/, () => contractOf(`: > log; ${WRITE}`)],
  "a refusal": [/was refused: locked/, () => contractOf(say({ error: "locked" }))],
  "a lost note": [/^read back: .* missing/, () => contractOf(WRITE, { action: { readBack: found("b") } })],
  "a wrong conflict": [/names the digest 3/, () => contractOf(WRITE, { concurrent: race("3") })],
  "no stdin": [/sent nothing/, () => contractOf(WRITE), (call) => ({ write: ({ args }) => call(args) })],
  "a write in facts": [/not a read/, () => contractOf(WRITE), (call) => ({ facts: () => call([say(1)]) })],
  "a held note that is not there": [
    /^holds: .* missing/,
    () => contractOf(WRITE, { holds: { note: found("b") } }),
    () => ({ holds: () => [{ note: "b" }] }),
  ],
};

const misspell = (word: string, at: number): string[] => {
  const index = at % word.length;
  const [head, letter, tail] = [word.slice(0, index), word[index], word.slice(index + 1)];
  const otherCase = letter === letter.toUpperCase() ? letter.toLowerCase() : letter.toUpperCase();
  return [head + tail, head + letter + letter + tail, head + otherCase + tail, `${word}s`];
};
const pick = (choices, n: number) => choices[n % choices.length];

/** Mistakes in the value under one key. */
const MISTAKES = {
  misspelled(owner, key, n) {
    const wrong = pick(misspell(key, n >> 2), n);
    if (wrong === key) return;
    owner[wrong] = owner[key];
    delete owner[key];
  },
  "of another type"(owner, key, n) {
    const value = owner[key];
    owner[key] = pick(
      [[value], { value }, Array.isArray(value) ? value[0] : 1, String(value), Promise.resolve(value)],
      n,
    );
  },
};

const isData = (value) => typeof value === "object" && value !== null;
const copy = (value) =>
  isData(value)
    ? Object.assign(Array.isArray(value) ? [] : {}, ...Object.keys(value).map((key) => ({ [key]: copy(value[key]) })))
    : value;
const placesIn = (owner) =>
  Object.keys(owner).flatMap((key) => [[owner, key], ...(isData(owner[key]) ? placesIn(owner[key]) : [])]);

function withMistake(value, mistake: string, [place, variant]: number[]) {
  const root = { value: copy(value) };
  const places = placesIn(root).slice(mistake === "misspelled" ? 1 : 0);
  if (places.length > 0) MISTAKES[mistake](...pick(places, place), variant);
  return root.value;
}

/** Mistakes in a function, given the right one. */
const IN_FUNCTIONS = {
  "a result that is misspelled":
    (right, numbers) =>
    async (...given) =>
      withMistake(await right(...given), "misspelled", numbers),
  "a result of another type":
    (right, numbers) =>
    async (...given) =>
      withMistake(await right(...given), "of another type", numbers),
  "needless async":
    (right) =>
    async (...given) =>
      right(...given),
  "no return":
    (right) =>
    async (...given) =>
      void (await right(...given)),
  "a throw": () => () => JSON.parse("{"),
};

/** A refusal() that returns nothing says that there was no refusal, which no check can tell from the truth. */
const isMeaningful = (mistake: string, key: string): boolean => mistake === "no return" && key === "refusal";

function mistaken(contract, mistake: string, [which, ...numbers]: number[]) {
  if (mistake in MISTAKES) return withMistake(contract, mistake, numbers);
  const functions = placesIn(contract).filter(
    ([owner, key]) => typeof owner[key] === "function" && !isMeaningful(mistake, key),
  );
  const [owner, key] = pick(functions, which);
  owner[key] = IN_FUNCTIONS[mistake](owner[key], numbers);
  return contract;
}

async function problemsOf(contract, members = (_call) => ({})): Promise<string[]> {
  const factory = (transport) => {
    const call = async (argv, input?) => JSON.parse((await transport.run(argv, { input })).stdout);
    return { write: ({ args, input }) => call(args, input), facts: () => "nothing", ...members(call) };
  };
  try {
    return (await runWriterConformance(defineContract(contract), factory)).problems;
  } catch (error) {
    if (error.name !== "UsageError") throw error;
    return [error.message];
  }
}

test("without a mistake, each fault is all that keeps its writer from conforming", async () => {
  const sound = { action: { schema: SCHEMA, readBack: found("a") }, holds: { note: found("a") } };
  expect(await problemsOf(contractOf(WRITE, sound), () => ({ holds: () => [{ note: "a" }] }))).toEqual([]);
  for (const [problem, contract, members] of Object.values(FAULTS))
    expect(await problemsOf(contract(), members)).toEqual([expect.stringMatching(problem)]);
});

test("no mistake in a contract lets a faulty writer conform", { timeout: 1_200_000 }, async () => {
  const property = fc.asyncProperty(
    fc.constantFrom(...Object.keys(FAULTS)),
    fc.constantFrom(...Object.keys(MISTAKES), ...Object.keys(MISTAKES), ...Object.keys(IN_FUNCTIONS)),
    fc.tuple(...Array(3).fill(fc.noBias(fc.nat(9999)))),
    async (fault, mistake, numbers) => {
      const [, contract, members] = FAULTS[fault];
      const changed = mistaken(contract(), mistake, numbers);
      expect(await problemsOf(changed, members), JSON.stringify(changed)).not.toEqual([]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: RUNS, endOnFailure: true });
});
