import { defineContract, runWriterConformance } from "concordat/writers";
import { expect, test } from "vitest";

const parsing = (transport) => ({
  write: async ({ args }) => JSON.parse((await transport.run(args)).stdout),
  facts: () => "nothing",
});

/** The problems of each step, where the host prints the step's text and each has a schema of its own. */
async function problemsOf(
  steps: [text: string, schema?: object][],
  { schemas = [], factory = parsing, empty = undefined } = {},
) {
  const contract = defineContract({
    name: "printing",
    host: { command: ["printf"], empty },
    setup() {},
    isRead: () => false,
    schemas,
    actions: Object.fromEntries(
      steps.map(([text, schema], n) => [`print${n}`, { words: [], argv: () => ({ args: [text] }), schema }]),
    ),
    steps: steps.map((_, n) => ({ id: String(n), action: `print${n}` })),
  });
  return (await runWriterConformance(contract, factory)).results.map(({ problems }) => problems.join());
}

test("a schema may refer to itself, directly or through a shared one", async () => {
  const tree = (child, $id?) => ({ ...($id && { $id }), required: ["name"], properties: { child: { $ref: child } } });
  const shared = tree("urn:example:node", "urn:example:node");
  const recursive = [
    tree("#"),
    { ...tree("#"), $schema: "http://json-schema.org/draft-07/schema#" },
    tree("urn:example:tree", "urn:example:tree"),
    tree("urn:example:branch", "urn:example:tree"),
    shared,
    { ...shared },
  ];
  const [good, bad] = ['{"name":1,"child":{"name":2}}', '{"name":1,"child":{"name":2,"child":{}}}'];
  const schemas = [shared, { $id: "urn:example:branch", $ref: "urn:example:tree" }];
  const steps = recursive.flatMap((schema) => [good, bad].map((text) => [text, schema]));
  expect(await problemsOf(steps, { schemas })).toEqual(
    recursive.flatMap(() => ["", expect.stringMatching(/\/child\/child must have required property 'name'/)]),
  );
});

test("multipleOf is exact for decimals", async () => {
  const multiples = [
    ["19.99", 0.01],
    ["0", 0.01],
    ["1e21", 0.1],
    ["3e-8", 1e-8],
    ["12", 4],
  ];
  const others = [
    ["19.995", 0.01],
    ["1.0000000001", 1],
    ["1e21", 3],
  ];
  const steps = [...multiples, ...others].map(([text, multipleOf]) => [`[${text}]`, { items: { multipleOf } }]);
  expect(await problemsOf(steps)).toEqual([
    ...multiples.map(() => ""),
    ...others.map(([, divisor]) => expect.stringMatching(new RegExp(`must be multiple of ${divisor}$|is Infinity`))),
  ]);
});

test("a number comes back exact or as the nearest double, and as nothing else", async () => {
  const returned = [9007199254740993n, 9007199254740992, 9007199254740995n];
  const factory = (transport) => ({
    ...parsing(transport),
    write: (step) => transport.run(step.args).then(() => [returned[step.id]]),
  });
  expect(await problemsOf(Array(3).fill(["[9007199254740993]"]), { factory })).toEqual([
    "",
    "",
    expect.stringMatching(/it returned 9007199254740995, .* printed 9007199254740993/),
  ]);
});

test("output that is not UTF-8, or is nested past the limit, is no document", async () => {
  const factory = (transport) => ({ ...parsing(transport), write: (step) => transport.run(step.args).then(() => 1) });
  expect(await problemsOf([['"\\377"'], ["[".repeat(600) + "]".repeat(600)]], { factory })).toEqual([
    expect.stringMatching(/printed bytes that are not UTF-8/),
    expect.stringMatching(/printed JSON that is nested deeper than the limit/),
  ]);
});

test("a host may print nothing, but for an action with a schema only where the contract says what that means", async () => {
  const returned = [null, [], null, { id: 1 }];
  const factory = (transport) => ({
    ...parsing(transport),
    write: (step) => transport.run(step.args).then(() => returned[step.id]),
  });
  const steps = [[""], ["\\n"], ["", { type: "array" }], [""]];
  const madeUp = expect.stringMatching(/it returned {"id":1}, .* printed nothing/);
  expect(await problemsOf(steps, { factory })).toEqual([
    "",
    "",
    expect.stringMatching(/not JSON.*host\.empty/),
    madeUp,
  ]);
  expect(await problemsOf(steps, { factory, empty: [] })).toEqual(["", "", "", madeUp]);
});
