// The kinds of suite and the keys of a case, as the registry and the schemas give them. A new one is covered once it is there.
import { PROTOCOLS } from "../../src/formats/protocols/registry.ts";
import { caseFieldsSchema } from "../../src/model/schemas/case-file.ts";
import { CALL_KEYS } from "../../src/model/schemas/plain-case.ts";

const CALLS = {
  passing: { operation: "slugify", expect: { ok: true } },
  failing: {
    operation: "truncate",
    input: { text: "abcdef" },
    // All that the adapter's wrong answer could turn into, were it sent as JSON with no care.
    expect: {
      ok: true,
      result: { $oneOf: [{}, { issues: {} }, { issues: [] }, { issues: null }].map(($exact) => ({ $exact })) },
    },
  },
  answer: { ok: true, result: { issues: ["too long"] } },
};

/** Each has two steps, and an answer that passes the one and fails the other. */
export const KINDS = [
  { protocol: undefined, ...CALLS },
  ...Object.entries(PROTOCOLS).map(([protocol, { sample }]) => ({ protocol, ...sample })),
];

/** Values that change no verdict. `null` is what generators write for a field that they leave out. */
const HARMLESS = ["must", 30, false, null];
/** The schema of these takes any name, and the suite only one that it knows. A key of a call would change the call. */
const NAMED = {
  ...Object.fromEntries(CALL_KEYS.map((key) => [key, null])),
  since: "1.0",
  until: "1.0",
  skip: false,
  formerly: "old",
};

/** Every key that a file of data can give a case, with a value that its schema accepts. */
export const CASE_KEYS = Object.entries(caseFieldsSchema.shape).flatMap(([key, schema]) => {
  const takesAnything = schema.safeParse(Symbol()).success;
  const value = key in NAMED ? NAMED[key] : HARMLESS.find((one) => schema.safeParse(one).success);
  return value === undefined ? [] : [[key, takesAnything ? undefined : value]];
});
