import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineContract, runWriterConformance } from "concordat/writers";

export const RECORD = "records/a.review";
export const SHOW = ["ledger", "show", "a"];

const writesRecord = { jsonFlag: { flag: "--json" }, reports: ({ document }) => ({ files: [document.path] }) };

/** A record and its review, on a host written in `sh`. The workspace is no repository, which spares the calls of git. */
export const ledger = defineContract({
  name: "ledger",
  host: {
    command: ["sh", "./host.sh"],
    commandOption: "ledgerCommand",
    prefix: ["ledger"],
    refusal: ({ document }) => document.error,
  },
  setup({ dir }) {
    for (const name of ["records", "claims"]) mkdirSync(join(dir, name));
    for (const name of ["README", "settings"]) writeFileSync(join(dir, name), "");
  },
  ignore: ["claims"],
  actions: {
    new: { ...writesRecord, argv: ({ id, fields }) => ({ args: [id], input: JSON.stringify(fields) }) },
    review: {
      ...writesRecord,
      argv: ({ id, verdict }) => ({ args: [id, "--verdict", verdict] }),
      readBack: async ({ params }, read) => (await read(SHOW)).review === params.verdict || "a lacks the review",
    },
    amend: {
      ...writesRecord,
      argv: ({ text, expect }) => ({ args: ["a", text, ...(expect ? ["--expect", expect] : [])] }),
    },
  },
  steps: [
    { id: "new", action: "new", params: { id: "a", fields: { title: "Ship from main", state: "open" } } },
    { id: "review", action: "review", params: ({ output }) => ({ id: output("new").id, verdict: "agree" }) },
    { id: "amend", action: "amend", params: { text: "second" } },
  ],
  isRead: ([, command]) => command === "show",
  holds: {
    record: async ({ record }, read) => (await read(["ledger", "show", record])).review === "" || "it is closed",
  },
  concurrent: {
    action: "amend",
    ids: ["alice", "bob", "carol"],
    digest: async (_, read) => (await read(SHOW)).digest,
    params: ({ id, expect }) => ({ text: id, expect }),
    written: ({ params }) => params.text,
    conflict: ({ document }) => document.conflict,
  },
});

/** `changes` maps a path in the contract, such as `actions.new.argv`, to a new value. There is no race unless one is about it. */
export function ledgerWith(changes: object = {}) {
  const races = Object.keys(changes).some((path) => path.startsWith("concurrent"));
  const set = (owner, [key, ...rest], value) =>
    Object.assign(Array.isArray(owner) ? [...owner] : { ...owner }, {
      [key]: rest.length > 0 ? set(owner?.[key], rest, value) : value,
    });
  return Object.entries(changes).reduce(
    (contract, [path, value]) => set(contract, path.split("."), value),
    races ? ledger : { ...ledger, concurrent: undefined },
  );
}

/**
 * Runs a conforming writer, some of whose methods `change` replaces. `change` is told the workspace's path, which no real
 * writer is.
 */
export function runWriter(change = (_tools) => ({}), { contract: changes, ...options } = {}) {
  const contract = ledgerWith(changes);
  let dir: string;
  const setup = (context) => {
    dir = context.dir;
    return contract.setup(context);
  };
  const factory = (transport, { stateDir }) => {
    const call = async (argv, input?) => JSON.parse((await transport.run(argv, { input })).stdout);
    const write = ({ action, args, input }) => call(["ledger", action, ...args], input);
    const facts = () => call(SHOW);
    return { write, facts: () => "nothing", ...change({ transport, stateDir, call, write, facts, dir }) };
  };
  return runWriterConformance({ ...contract, setup }, factory, options);
}

/** A change to the step `review` alone. */
export const onReview = (misbehave) => (tools) => ({
  write: (step) => (step.id === "review" ? misbehave(step, tools) : tools.write(step)),
});

/** The changes to the contract with which the host runs `script` before it prints a review's document. */
export const afterReview = (script: string) => ({ "host.env": { AFTER_REVIEW: script } });

/** The change that makes the workspace a repository with one commit. */
export const inRepository = {
  async setup(context) {
    await context.git(["init"]);
    await context.git(["commit", "--allow-empty", "-m", "first"]);
    ledger.setup(context);
  },
};
