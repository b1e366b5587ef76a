// A small project whose run is red for one case alone, and the slips that its author could make.
import fc from "fast-check";
import { CASE_KEYS, KINDS } from "./suites.ts";

const FAILING = {
  id: "truncate/long",
  profile: "extended",
  requires: ["max-length"],
  rules: ["R-Truncate"],
  tags: ["slow"],
};
const PASSING = { id: "slug/plain", profile: "core", rules: ["R-Slug"], tags: ["fast"] };

const choices = {
  kind: fc.constantFrom(...KINDS),
  /** The key with which the failing case begins. */
  firstKey: fc.constantFrom(...CASE_KEYS),
  asSteps: fc.boolean(),
  extension: fc.constantFrom("yaml", "json", "jsonl"),
  globs: fc.constantFrom("none", "one", "each"),
  declares: fc.boolean(),
  // A selection that names the failing case notices its loss by itself, so half of the projects have none.
  selection: fc.constantFrom(
    ...Array(5).fill({}),
    { filter: ["slug/*", "truncate/*"] },
    { filter: ["slug/plain", "truncate/long"] },
    { tag: ["fast", "slow"] },
    { rule: ["R-Slug", "R-Truncate"] },
    { profile: ["core", "extended"] },
  ),
};

function projectOf({ kind, firstKey: [key, value], asSteps, extension, globs, declares, selection }, isFixed = false) {
  const [passing, failing] = [`cases/slug.${extension}`, `cases/truncate.${extension}`];
  const caseOf = (heading, step) => ({ ...heading, ...(asSteps ? { steps: [step] } : step) });
  const first = { [key]: value };
  const declared = {
    profiles: ["core", "extended"],
    capabilities: ["max-length", "unicode"],
    operations: kind.protocol ? undefined : { slugify: [], truncate: [] },
  };
  // Through JSON, so that no two cases share a part.
  return JSON.parse(
    JSON.stringify({
      settings: {
        protocol: kind.protocol,
        revisions: ["1.0"],
        cases: { one: [`cases/*.${extension}`], each: [passing, failing] }[globs],
        ...(declares ? declared : {}),
      },
      caseFiles: {
        passing: {
          name: passing,
          cases: [caseOf(PASSING, kind.passing), caseOf({ ...PASSING, id: "slug/accents" }, kind.failing)],
        },
        failing: { name: failing, cases: [caseOf({ ...first, ...FAILING }, isFixed ? kind.passing : kind.failing)] },
      },
      known: [{ id: "slug/accents", status: "fail", reason: "not built" }],
      claim: { profiles: ["core", "extended"], capabilities: ["max-length", "unicode"] },
      result: JSON.stringify(kind.answer.result),
      options: { known: "known.yaml", timeout: "30s", ...selection },
    }),
  );
}

export const projects = fc.record(choices).map((chosen) => projectOf(chosen));

/** For each kind of suite and each key of a case, a project, and the same with its failing case fixed. */
export const PAIRS = [...KINDS.map((kind) => ({ kind })), ...CASE_KEYS.map((firstKey) => ({ firstKey }))].flatMap(
  (fixed, seed) =>
    fc
      .sample(fc.record(choices), { seed, numRuns: 2 })
      .map((chosen) => [false, true].map((isFixed) => projectOf({ ...chosen, ...fixed }, isFixed))),
);

/** One for each kind of suite, in which only the search for stray files can notice that a file is gone. */
export const WITH_ONE_GLOB = KINDS.map((kind, seed) =>
  projectOf({
    ...fc.sample(fc.record(choices), { seed, numRuns: 1 })[0],
    kind,
    extension: "yaml",
    globs: "one",
    selection: {},
  }),
);

/** Whether the failing case has become the passing one, as when an expected "b" turns into "a". */
export function isFixed({ settings, caseFiles }) {
  const { passing } = KINDS.find(({ protocol }) => protocol === settings.protocol) ?? {};
  const [written] = caseFiles.failing.cases;
  const step = written.steps?.[0] ?? written;
  return passing && Object.keys(passing).every((key) => JSON.stringify(step[key]) === JSON.stringify(passing[key]));
}

/** One letter is dropped, doubled, replaced or put in the other case, or two change places. */
const typos = fc.tuple(fc.nat(4), fc.nat(), fc.constantFrom(..."aesx_-. ")).map(([kind, place, letter]) => (text) => {
  const at = place % text.length;
  const [before, here, next = "", after] = [text.slice(0, at), text[at], text[at + 1], text.slice(at + 2)];
  const middle = [next, here + here + next, letter + next, here.toUpperCase() + next, next + here][kind];
  return before + middle + after === text ? `${text}${letter}` : before + middle + after;
});

function partsOf(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) => [[value, key], ...partsOf(part)]);
}

/** A slip in one key, or in one text, anywhere within the part of the project that `partOf` gives. */
const misspelling = (what, partOf) =>
  fc.tuple(fc.nat(), typos).map(([place, typo]) => (project) => {
    const all = partsOf(partOf(project)).filter(([holder, key]) =>
      what === "key" ? !Array.isArray(holder) && holder[key] !== undefined : typeof holder[key] === "string",
    );
    if (all.length === 0) return;
    const [holder, key] = all[place % all.length];
    if (what === "text") holder[key] = typo(holder[key]);
    else {
      holder[typo(key)] = holder[key];
      delete holder[key];
    }
  });

const renaming = (names) =>
  names.map(
    (rename) =>
      ({ caseFiles: { failing } }) =>
        void (failing.name = rename(failing.name)),
  );

export const ENDINGS = [
  ".yml",
  "",
  ".YAML",
  ".JSON",
  ".ndjson",
  ".jsonc",
  ".json5",
  ".ymal",
  ".txt",
  "$&.txt",
  "$&.example",
  "$& ",
];

export const withEnding =
  (ending) =>
  ({ caseFiles: { failing } }) =>
    void (failing.name = failing.name.replace(/\.\w+$/, ending));

const LOSSY_RESULTS = [
  'Promise.resolve({ issues: ["too long"] })',
  '{ issues: Promise.resolve(["too long"]) }',
  'new Map([["issues", ["too long"]]])',
  '{ issues: new Set(["too long"]) }',
  '{ issues: new Error("too long") }',
  '{ issues: ["too long"].values() }',
  '{ issues: (function* () { yield "too long"; })() }',
  '{ issues: () => ["too long"] }',
  '{ issues: Symbol("too long") }',
  "{ issues: /too long/ }",
  "{ issues: 0 / 0 }",
  "{ issues: 1 / 0 }",
  '{ issues: new Date("too long") }',
  '{ issues: new URLSearchParams("too=long") }',
  "{ issues: new ArrayBuffer(8) }",
];

const failingCase = ({ caseFiles }) => caseFiles.failing.cases;

/** By kind. Each changes a project in place. */
export const SLIPS = {
  "a file's name": renaming(
    fc.oneof(
      // A hidden folder is the documented way to leave cases out.
      typos.map((typo) => (name) => typo(name).replace(/^\.(?=.*\/)/, "_")),
      fc
        .constantFrom(
          "known",
          "unknown-fields",
          "report",
          "suite",
          "package",
          "tsconfig",
          "concordat.config",
          "_draft",
          ".truncate",
          "more/truncate",
          "../truncate",
        )
        .map((stem) => (name) => name.replace("truncate", stem)),
    ),
  ),
  "a file's extension": fc.constantFrom(...ENDINGS).map(withEnding),
  "a key": fc.oneof(
    misspelling("key", failingCase),
    misspelling("key", ({ settings }) => settings),
    misspelling("key", ({ known }) => known),
    misspelling("key", ({ claim }) => claim),
    misspelling("key", ({ options }) => options),
  ),
  "a name in a case or a claim": fc.oneof(
    misspelling("text", failingCase),
    misspelling("text", ({ claim }) => claim),
  ),
  "a flag's value": misspelling("text", ({ options }) => options),
  "a glob": misspelling("text", ({ settings }) => settings.cases),
  "an answer's type": fc.constantFrom(...LOSSY_RESULTS).map((result) => (project) => {
    if (!project.settings.protocol) project.result = result;
  }),
  "an output's path": fc
    .tuple(
      fc.constantFrom("json", "tap", "junit", "badge", "record"),
      fc.nat(2),
      fc.constantFrom("", "./", "suite/../"),
    )
    .map(([output, place, prefix]) => (project) => {
      const path = prefix + [`suite/${project.caseFiles.failing.name}`, "suite/suite.yaml", "known.yaml"][place];
      Object.assign(project.options, output === "record" ? { record: path } : { reporter: `${output}=${path}` });
    }),
};

/** JSON is also YAML. */
export function filesOf({ settings, caseFiles, known, claim, result }) {
  const write = ({ name, cases }) => [
    `suite/${name}`,
    caseFiles.passing.name.endsWith("jsonl")
      ? cases.map((one) => JSON.stringify(one)).join("\n")
      : JSON.stringify(cases),
  ];
  return {
    "suite/suite.yaml": JSON.stringify(settings),
    ...Object.fromEntries(Object.values(caseFiles).map(write)),
    "known.yaml": JSON.stringify(known),
    "adapter.mjs": `export const metadata = ${JSON.stringify(claim)}; export const execute = () => ({ ok: true, result: ${result} });`,
  };
}
