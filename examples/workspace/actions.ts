// The 17 actions: each one's command line, its output's schema, what that output reports, and how it is read back.
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { ActionDefinition, Data } from "concordat/writers";
import { inClaim, inQuestion, inRecord, inRuns, inSnapshots, inStatus } from "./reads.ts";

const LEDGER = "refs/heads/chant/lifecycle";

export function loadSchema(name: string): object {
  return JSON.parse(readFileSync(new URL(`./schemas/${name}.schema.json`, import.meta.url), "utf8"));
}

/** `--name value` for each of the names that `params` has. An object is passed as JSON. */
function flags(params: Data, ...names: string[]): string[] {
  const asText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
  return names.flatMap((name) => (params[name] === undefined ? [] : [`--${name}`, asText(params[name])]));
}

const withInput = (args: string[], value: unknown) => ({ args, input: JSON.stringify(value) });

type Common = Pick<ActionDefinition, "jsonFlag" | "schema" | "reports">;

const jsonFlag = { flag: "--json" };

function writesRecord(schema: string): Common {
  return { jsonFlag, schema: loadSchema(schema), reports: ({ document }) => ({ files: [document.path] }) };
}

const writesQuestion = writesRecord("points-write");

const writesLease: Common = {
  jsonFlag: { ...jsonFlag, required: true },
  schema: loadSchema("work-lease"),
  reports: ({ document }) => ({ refs: [{ ref: document.ref }, { ref: LEDGER, at: document.history.commit }] }),
};

const writesRun: Common = {
  jsonFlag,
  schema: loadSchema("runs-write"),
  reports: ({ document }) => ({ refs: [{ ref: LEDGER, at: document.ledger.commit }] }),
};

const writesSnapshot: Common = {
  jsonFlag,
  schema: loadSchema("wip-write"),
  reports: ({ document }) => ({
    files: document.paths,
    refs: [{ ref: document.ref, at: (document.checkpoint ?? document).snapshot.commit }],
  }),
};

export const actions: Record<string, ActionDefinition> = {
  "records new": {
    ...writesRecord("records-new"),
    argv: (params) => withInput([params.kind, "--from", "-"], params.fields),
    readBack: inRecord("its schema version", (data, { fields }) => data.schema === fields.schema),
  },
  "records amend": {
    ...writesRecord("records-amend"),
    argv: (params) =>
      withInput([params.id, ...flags(params, "kind"), "--set", "-", ...flags(params, "expect")], params.fields),
    readBack: inRecord("the amended fields", (data, { fields }) => isDeepStrictEqual(data, { ...data, ...fields })),
  },
  "records review": {
    ...writesRecord("records-review"),
    argv: (params) => ({ args: [params.id, ...flags(params, "kind", "verdict", "by", "note", "expect")] }),
    readBack: inRecord("the review", ({ reviews }, { by }) => reviews.some(({ reviewer }: Data) => reviewer === by)),
  },
  "records close": {
    ...writesRecord("records-close"),
    argv: (params) => ({ args: [params.id, ...flags(params, "kind", "expect")] }),
    readBack: inRecord("the seal", ({ state, seal }) => state === "closed" && seal !== undefined),
  },
  "points ask": {
    ...writesQuestion,
    argv(params) {
      const about = flags(params, "subject", "kind");
      return params.candidates === undefined
        ? withInput([params.point, "--inputs", "-", ...about], params.inputs)
        : withInput([params.point, ...flags(params, "inputs"), "--candidates", "-", ...about], params.candidates);
    },
    readBack: inQuestion("what was asked", ({ asked }, { candidates }) => isDeepStrictEqual(asked, candidates)),
  },
  "points answer": {
    ...writesQuestion,
    argv: (params) => ({ args: [params.id, ...flags(params, "answer", "by", "note", "kind")] }),
    readBack: inQuestion("the answer", (question, params) =>
      [question, ...question.retractions].some(({ answer }) => answer === params.answer),
    ),
  },
  "points retract": {
    ...writesQuestion,
    argv: (params) => ({ args: [params.id, ...flags(params, "by", "note", "kind")] }),
    readBack: inQuestion("the retraction", ({ retractions }) => retractions.length > 0),
  },
  "work claim": {
    ...writesLease,
    argv: (params) => ({ args: [params.id, ...flags(params, "holder", "kind")] }),
    readBack: inClaim("the claim", (claim, { holder }) => claim.holder === holder),
  },
  "work renew": {
    ...writesLease,
    argv: (params) => ({ args: [params.id, ...flags(params, "holder", "token", "kind")] }),
    readBack: inClaim("the renewal", ({ renewals }) => renewals > 0),
  },
  "work evidence": {
    ...writesRecord("work-evidence"),
    argv: (params) =>
      withInput(
        [params.id, ...flags(params, "holder", "token"), "--from", "-", ...flags(params, "kind")],
        params.entry,
      ),
    readBack: inRecord("the evidence", ({ evidence }, { entry }) =>
      evidence.some(({ url }: Data) => url === entry.url),
    ),
  },
  "work release": {
    ...writesLease,
    argv: (params) => ({ args: [params.id, ...flags(params, "holder", "token", "outcome", "kind")] }),
    readBack: inClaim("the release", ({ release }, { outcome }) => release?.outcome === outcome),
  },
  "runs start": {
    ...writesRun,
    argv: ({ run }) => withInput(["--from", "-"], run),
    readBack: inRuns("running", "ended"),
  },
  "runs end": {
    ...writesRun,
    argv: ({ id, fields }) => withInput([id, "--from", "-"], fields),
    readBack: inRuns("ended"),
  },
  "runs record": {
    ...writesRun,
    argv: ({ run }) => withInput(["--from", "-"], run),
    readBack: inRuns("ended"),
  },
  "box listing set": {
    jsonFlag,
    schema: loadSchema("box-listing-write"),
    argv: (params) => withInput([params.member, "--from", "-", ...flags(params, "cover")], params.fields),
    reports: ({ document }) => ({ files: document.paths }),
    readBack: inStatus,
  },
  "wip save": {
    ...writesSnapshot,
    argv: (params) => ({ args: flags(params, "label", "by") }),
    readBack: inSnapshots,
  },
  "wip restore": {
    ...writesSnapshot,
    argv: (params) => ({ args: [params.snapshot, ...flags(params, "by")] }),
    readBack: inSnapshots,
  },
};

/** For a writer that builds its own commands from `step.params`. */
export function writeArgv(action: string, params: Data): { args: readonly string[]; input?: string } {
  const definition = actions[action];
  if (!definition) throw new Error(`there is no action "${action}"`);
  // A contract's functions may be async, and none of these is.
  return definition.argv(params) as Awaited<ReturnType<ActionDefinition["argv"]>>;
}
