// "The repository is the database, and a tool changes it only through the host's write commands." See README.md.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { defineContract } from "concordat/writers";
import { actions, loadSchema } from "./actions.ts";
import * as sent from "./payloads.ts";
import { claimsOn, findRecord, findRun, isRead, KINDS } from "./reads.ts";

export { writeArgv } from "./actions.ts";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

const byReviewer = { by: sent.REVIEWER, kind: KINDS.answer };
const aboutItem = { subject: "W-001", kind: KINDS.answer };
const onItem = { id: "W-001", holder: sent.HOLDER, kind: KINDS.work };

export default defineContract({
  name: "workspace",
  version: "1",
  host: {
    command: [process.execPath, here("./host/cli.mjs")],
    commandOption: "chantCommand",
    prefix: ["workspace"],
    refusal({ document }) {
      const refusal = document.error ?? document.refused;
      return refusal && `${refusal.code}: ${refusal.message}`;
    },
  },

  async setup({ dir, inputs, git }) {
    cpSync(here("./fixture"), dir, { recursive: true });
    await git(["init"]);
    await git(["add", "--all"]);
    await git(["commit", "--message", "Start the workspace"]);
    const cover = join(inputs, "cover.png");
    writeFileSync(cover, sent.COVER);
    return { cover };
  },
  ignore: ["node_modules"],

  actions,
  schemas: [loadSchema("common")],
  isRead,

  steps: [
    { id: "decision", action: "records new", params: { kind: KINDS.decision, fields: sent.DECISION } },
    {
      id: "amend",
      action: "records amend",
      params: ({ output }) => ({
        id: output("decision").id,
        kind: KINDS.decision,
        fields: { title: "Ship from main, on a tag" },
      }),
    },
    {
      id: "review",
      action: "records review",
      params: ({ output }) => ({
        id: output("decision").id,
        kind: KINDS.decision,
        verdict: "agree",
        by: sent.REVIEWER,
        note: "One branch is enough.",
      }),
    },
    { id: "session", action: "records new", params: { kind: KINDS.session, fields: sent.SESSION } },
    {
      id: "close",
      action: "records close",
      params: ({ output }) => ({ id: output("session").id, kind: KINDS.session }),
    },
    { id: "ask", action: "points ask", params: { ...aboutItem, point: "slice-tier", inputs: sent.TIER_INPUTS } },
    {
      id: "answer",
      action: "points answer",
      params: ({ output }) => ({ ...byReviewer, id: output("ask").id, answer: "medium", note: "About a day." }),
    },
    {
      id: "retract",
      action: "points retract",
      params: ({ output }) => ({ ...byReviewer, id: output("ask").id, note: "It needs a migration too." }),
    },
    {
      id: "reanswer",
      action: "points answer",
      params: ({ output }) => ({ ...byReviewer, id: output("ask").id, answer: "large" }),
    },
    { id: "adhoc", action: "points ask", params: { ...aboutItem, point: "agent-question", ...sent.ADHOC } },
    {
      id: "adhoc-answer",
      action: "points answer",
      params: ({ output }) => ({ ...byReviewer, id: output("adhoc").id, answer: "flag" }),
    },
    { id: "claim", action: "work claim", params: onItem },
    { id: "renew", action: "work renew", params: ({ output }) => ({ ...onItem, token: output("claim").lease.token }) },
    {
      id: "evidence",
      action: "work evidence",
      params: ({ output }) => ({ ...onItem, token: output("claim").lease.token, entry: sent.EVIDENCE }),
    },
    {
      id: "release",
      action: "work release",
      params: ({ output }) => ({ ...onItem, token: output("claim").lease.token, outcome: "done" }),
    },
    { id: "run-start", action: "runs start", params: { run: { id: "writer-run-1", ...sent.RUN_START } } },
    {
      id: "run-end",
      action: "runs end",
      params: ({ output }) => ({ id: output("run-start").run.id, fields: sent.RUN_END }),
    },
    {
      id: "run-record",
      action: "runs record",
      params: { run: { id: "writer-run-2", ...sent.RUN_START, ...sent.RUN_END } },
    },
    {
      id: "listing",
      action: "box listing set",
      params: ({ setup }) => ({ member: "app", fields: sent.LISTING, cover: setup.cover }),
    },
    { id: "checkpoint", action: "wip save", params: { label: "turn:1", by: sent.SUITE } },
    {
      id: "undo",
      action: "wip restore",
      params: ({ output }) => ({ snapshot: output("checkpoint").snapshot.commit, by: sent.SUITE }),
    },
  ],

  holds: {
    record: async ({ record, kind }, read) =>
      (await findRecord(read, kind, record)) !== undefined || `${kind} has no record ${record}`,
    run: async ({ run }, read) => (await findRun(read, run)) !== undefined || `the ledger has no run ${run}`,
    lease: async ({ lease, kind }, read) =>
      (await claimsOn(read, kind, lease)).length > 0 || `${lease} was never claimed`,
  },

  concurrent: {
    action: "records amend",
    ids: ["concurrent-alice", "concurrent-bob", "concurrent-agent"],
    digest: async ({ output }, read) => (await findRecord(read, KINDS.decision, output("decision").id))?.digest,
    params: ({ id, expect }, { output }) => ({
      id: output("decision").id,
      kind: KINDS.decision,
      fields: { question: `Which branch do releases come from, asks ${id}?` },
      expect,
    }),
    written: ({ document }) => document.digest,
    conflict: ({ document }) => (document.error?.code === "record-conflict" ? document.conflict : undefined),
  },
});
