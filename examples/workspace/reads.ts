// The host's read commands, and how the contract uses them to find a fact in the repository.
import { isDeepStrictEqual } from "node:util";
import type { ActionDefinition, Data, Read } from "concordat/writers";

export const KINDS = {
  decision: "decisions/decision.kind.mjs",
  session: "sessions/session.kind.mjs",
  answer: "answers/answer.kind.mjs",
  work: "work/work.kind.mjs",
};

/** Each command that reads, with the words after it that make it a write. */
const READS = new Map([
  ["ls", []],
  ["graph", []],
  ["check", []],
  ["status", []],
  ["records", ["new", "amend", "review", "close", "pin"]],
  ["runs", ["start", "end", "record"]],
  ["points", ["ask", "answer", "retract"]],
  ["wip", ["save", "restore", "push", "fetch"]],
]);

export function isRead([first, command = "", next = ""]: readonly string[]): boolean {
  if (first !== "workspace") return false;
  return command === "work" ? next === "history" : READS.get(command)?.includes(next) === false;
}

const query = (read: Read, ...words: string[]): Promise<Data> => read(["workspace", ...words, "--json"]);

export async function findRecord(read: Read, kind: string, id: string, ...flags: string[]): Promise<Data> {
  const { records } = await query(read, "records", ...flags, "--kind", kind);
  return records.find((record: Data) => record.id === id);
}

export async function findRun(read: Read, id: string): Promise<Data> {
  return (await query(read, "runs")).runs.find((run: Data) => run.id === id);
}

export async function claimsOn(read: Read, kind: string, id: string): Promise<Data[]> {
  return (await query(read, "work", "history", id, "--kind", kind)).claims;
}

type ReadBack = NonNullable<ActionDefinition["readBack"]>;

/** The record is among the uncommitted ones, and `has` finds the write in its data. */
export function inRecord(what: string, has: (data: Data, params: Data) => boolean): ReadBack {
  return async ({ params, document }, read) => {
    const id = params.id ?? document.id;
    const record = await findRecord(read, params.kind, id, "--uncommitted");
    if (!record) return `${params.kind} has no uncommitted record ${id}`;
    return has(record.data, params) || `${record.path} lacks ${what}`;
  };
}

/** The question is an uncommitted record, and `has` finds the write in what `points` shows of it. */
export function inQuestion(what: string, has: (question: Data, params: Data) => boolean): ReadBack {
  return async (write, read) => {
    const isRecord = await inRecord("its point", ({ point }) => point !== undefined)(write, read);
    if (isRecord !== true) return isRecord;
    const id = write.params.id ?? write.document.id;
    const { questions } = await query(read, "points", "--kind", write.params.kind);
    const question = questions.find((one: Data) => one.id === id);
    return (question !== undefined && has(question, write.params)) || `the question ${id} lacks ${what}`;
  };
}

export function inClaim(what: string, has: (claim: Data, params: Data) => boolean): ReadBack {
  return async ({ params, document }, read) => {
    const token = params.token ?? document.lease.token;
    const claim = (await claimsOn(read, params.kind, params.id)).find((one) => one.token === token);
    return (claim !== undefined && has(claim, params)) || `the history of ${params.id} lacks ${what} of ${token}`;
  };
}

export function inRuns(...states: string[]): ReadBack {
  return async ({ params }, read) => {
    const id = params.id ?? params.run.id;
    return states.includes((await findRun(read, id))?.state) || `there is no run ${id} that is ${states.join(" or ")}`;
  };
}

export const inStatus: ReadBack = async ({ params, document }, read) => {
  const { members } = await query(read, "status", "dev");
  const listing = members.find(({ name }: Data) => name === params.member)?.box?.listing;
  return (
    (listing !== undefined && isDeepStrictEqual(listing, document.listing)) || `${params.member} lacks the listing`
  );
};

export const inSnapshots: ReadBack = async ({ document }, read) => {
  const { branches } = await query(read, "wip");
  const commits = branches.flatMap(({ snapshots }: Data) => snapshots.map(({ commit }: Data) => commit));
  return commits.includes(document.snapshot.commit) || `there is no snapshot ${document.snapshot.commit}`;
};
