import { folder, runReport } from "../support/cli.ts";

type Files = Record<string, unknown>;

const under = (prefix: string, files: Files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${prefix}/${name}`, content]));

export const expression = (id: string, fields: object, source = "export const x = 1;") =>
  under(`spec/fixtures/${id}`, {
    "input.ts": source,
    "expect.json": { rules: ["F-A"], export: "x", shape: "accept", fold: "fold", ...fields },
  });

export const project = (id: string, fields: object, sources: Files = { "a.ts": "export const x = 1;" }) =>
  under(`spec/fixtures/${id}`, {
    ...under("project", sources),
    "expect.json": { rules: ["F-A"], project: true, verdicts: { "a.ts": "fold" }, ...fields },
  });

export const roundTrip = (id: string, value: unknown, fields: object = {}) =>
  under(`spec/fixtures/${id}`, { "value.json": value, "expect.json": { rules: ["F-A"], roundtrip: true, ...fields } });

/** A hook adapter that folds everything to 1, but for the members in `overrides`. */
export const hooks = (overrides = "", preamble = "") => `${preamble}
const folds = (exports = { x: 1 }) => ({ verdicts: { "a.ts": { kind: "fold", exports } } });
export default {
  name: "test", specVersion: "1.0",
  shape: () => ({ accepted: true }),
  foldExport: () => ({ ok: true, value: 1 }),
  foldProject: () => folds(),
  ...{ ${overrides} },
};`;

/** Runs the fixtures against the hook adapter, in a folder of their own. */
export function judge(files: Files[], adapter: string, ...args: string[]) {
  const cwd = folder(Object.assign({ "adapter.mjs": adapter }, ...files));
  return runReport([".", "--impl", "adapter.mjs", ...args], { cwd });
}

/** For each case: its status, with the skip's reason, the error's kind or the first mismatch's path. */
export function outcomes({ run }) {
  const detail = ({ status, reason, mismatches }) =>
    status === "skip" ? reason.message : status === "error" ? reason.kind : mismatches?.[0].path;
  return Object.fromEntries(
    run.results.map((result) => [result.id, [result.status, detail(result)].filter(Boolean).join(": ")]),
  );
}
