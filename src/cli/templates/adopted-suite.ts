import { relative, sep } from "node:path";
import { groupBy } from "../../base/collections.ts";
import type { JsonObject } from "../../base/json.ts";
import { isFolder } from "../../base/paths.ts";
import { firstOf, preview, printable } from "../../base/text.ts";
import { fileError } from "../../files/read.ts";
import { endingOf, type Layout, type Route, surveyTests } from "./survey.ts";

const MOST_FIELDS = 40;
const MOST_OTHERS = 5;
const LONGEST_SAMPLE = 60;

/** The parts of a draft that depend on the layout. */
interface Draft {
  /** What each test has, as lines of a comment. */
  parts: string[];
  parameters: string;
  map: string;
}

const literal = (text: string): string => JSON.stringify(text);

/** Names and samples are other people's text, and none may end the comment. */
const comment = (text: string): string => `// ${printable(text).replace(/[\n\r\u2028\u2029]/g, " ")}\n`;

const member = (object: string, key: string): string =>
  /^[A-Za-z_$][\w$]*$/.test(key) ? `${object}.${key}` : `${object}[${literal(key)}]`;

function fieldsOf(name: string, records: readonly JsonObject[]): string[] {
  const fields = [...groupBy(records.flatMap(Object.entries), ([key]) => key)].map(([key, entries]) => {
    const share = entries.length < records.length ? ` (in ${entries.length} of ${records.length})` : "";
    return `${member(name, key)}${share}, such as ${preview(entries[0]?.[1], LONGEST_SAMPLE)}`;
  });
  return firstOf(fields, MOST_FIELDS);
}

function mapOf({ holds, key, groupKey }: Route): string {
  if (holds === "test") return "(test, file) => toCase(file, test)";
  const item = groupKey === undefined ? "test" : "group";
  const [each, id] =
    holds === "object"
      ? [`Object.entries(data).map(([name, ${item}])`, "${file}/${name}"]
      : [`${key === undefined ? "data" : member("data", key)}.map((${item}, index)`, "${file}/${index + 1}"];
  if (groupKey === undefined) return `(data, file) => ${each} => toCase(\`${id}\`, test))`;
  const inner = `${member("group", groupKey)}.map((test, place) => toCase(\`${id}/\${place + 1}\`, test, group))`;
  return `(data, file) =>\n      ${each} =>\n        ${inner},\n      )`;
}

function draftFor(layout: Layout, ending: string): Draft {
  if (layout.kind === "data") {
    const { route, tests, groups } = layout;
    const parameters = groups.length > 0 ? "id, test, group" : "id, test";
    return { parts: [...fieldsOf("test", tests), ...fieldsOf("group", groups)], parameters, map: mapOf(route) };
  }
  const own = `read.text() or read.bytes(), the ${ending.replace("/", "")} file`;
  if (layout.kind === "files")
    return { parts: [own, "id, its path"], parameters: "id, read", map: "(_, file, read) => toCase(file, read)" };
  const id = `file.slice(0, -${ending.length})`;
  const isByFolder = ending.startsWith("/");
  const nameOf = (other: string): string => (isByFolder ? literal(other.slice(1)) : `stem + ${literal(other)}`);
  const parts = [own, ...layout.endings.slice(1).map((other) => `read.text(${nameOf(other)}), if read.exists says so`)];
  return isByFolder
    ? { parts, parameters: "id, read", map: `(_, file, read) => toCase(${id}, read)` }
    : { parts, parameters: "id, read, stem", map: `(_, file, read) => toCase(${id}, read, ${id}.split("/").at(-1))` };
}

/** The text of a suite module in `destination` for the tests in `folder`. It refuses to load until it is finished. */
export async function adoptedSuiteFile(folder: string, destination: string): Promise<string> {
  if (!isFolder(folder)) throw fileError(folder, "is not a folder. Give --adopt the folder that holds the tests.");
  const { layout, fitting, others } = await surveyTests(folder);
  const ending = (layout.kind === "pairs" ? layout.endings[0] : endingOf(fitting[0] ?? "")) ?? "";
  const { parts, parameters, map } = draftFor(layout, ending);
  const path = relative(destination, folder).split(sep).join("/");
  const leftover = `TODO: these files have a different layout. Map them too, or leave them out with "!PATH": ${firstOf(others, MOST_OTHERS).join(", ")}`;
  return `// The manual's page "Adopting a suite" has finished examples.
throw new Error("this suite is a draft. Finish each TODO in it, and delete this line.");

// A test has:
${parts.map((part) => comment(`  ${part}`)).join("")}function toCase(${parameters}) {
  return {
    id,
    operation: undefined, // TODO: the name of what the adapter is to do, such as "parse"
    input: {}, // TODO: what the implementation is given, and nothing of the expected answer
    expect: undefined, // TODO: { ok: true, result: { $exact: VALUE } }, or { ok: false } for a rejection
  };
}

${others.length > 0 ? comment(leftover) : ""}export default {
${path ? `  path: ${literal(path)},\n` : ""}  cases: {
    files: [${literal(ending.startsWith("/") ? `*/**${ending}` : `**/*${ending}`)}],
${layout.kind === "data" ? "" : '    as: "bytes",\n'}    map: ${map},
  },
};
`;
}
