import { defineFormat } from "../../model/format.ts";
import type { CaseDefinition, Reader, UserData } from "../../model/suite-definition.ts";
import { findTests, LAYOUTS } from "./layouts.ts";
import {
  demand,
  hasLoneSurrogate,
  isObject,
  isText,
  LONE_SURROGATES,
  REJECTION,
  stemOf,
  textSubject,
} from "./mapping.ts";

const ATTRIBUTES = "href origin protocol username password host hostname port pathname search hash searchParams".split(
  " ",
);
const KEYS = [...ATTRIBUTES, "input", "base", "failure", "comment", "relativeTo", "inputCanBeRelative"];

function map(items: UserData, file: string, read: Reader): CaseDefinition[] {
  demand(Array.isArray(items), 1, "expected a list of URL tests and comments.");
  const tests = items.filter((item) => !isText(item));
  return tests.map((test, index) => {
    const line = read.lineOf(test);
    demand(isObject(test) && isText(test.input), line, "a test needs `input`, as text.");
    const { input, base = null, failure = false, comment } = test;
    const unknown = Object.keys(test).find((key) => !KEYS.includes(key));
    const listed = ATTRIBUTES.filter((name) => name in test);
    demand(unknown === undefined, line, `"${unknown}" is not a key of a URL test. The keys are ${KEYS.join(", ")}.`);
    demand(base === null || isText(base), line, "`base` must be text or null.");
    demand(
      failure === (listed.length === 0),
      line,
      "a test needs either `failure: true` or attributes such as `href`.",
    );
    demand(
      listed.every((name) => isText(test[name])),
      line,
      "each attribute of a URL must be text.",
    );
    return {
      id: `${stemOf(file)}/${index + 1}`,
      line,
      note: comment,
      requires: file.includes("javascript-only") || hasLoneSurrogate(`${input} ${base}`) ? [LONE_SURROGATES] : [],
      operation: "parse",
      input: { input, base },
      expect: failure ? REJECTION : { ok: true, result: Object.fromEntries(listed.map((name) => [name, test[name]])) },
    };
  });
}

export default defineFormat({
  name: "url",
  async load({ path, mapFiles }) {
    const { folder, files } = findTests(path, LAYOUTS.url);
    return {
      name: "url",
      cases: await mapFiles({ files, as: "data", map }, folder),
      capabilities: [LONE_SURROGATES],
      operations: { parse: [] },
      // It follows from `search`, which every valid test lists.
      mutants: { free: ["result.searchParams"] },
      subject: textSubject("parse", "input", { base: null }),
    };
  },
});
