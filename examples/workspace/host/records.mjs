import { describeKind, findRecord, loadKind, recordsOf, saveRecord, sha256 } from "./kinds.mjs";
import { git, now, Refusal } from "./store.mjs";

const VERDICTS = ["agree", "dissent", "abstain"];

export async function list(params) {
  const kind = await loadKind(params.kind);
  const records = recordsOf(kind);
  if (!params.uncommitted) return { kind: describeKind(kind), records };
  const status = git(["--no-optional-locks", "status", "--porcelain", "-z", "-uall", "--", kind.folder]);
  const changed = status.split("\0").map((line) => line.slice("XY ".length));
  return { kind: describeKind(kind), records: records.filter(({ path }) => changed.includes(path)) };
}

export async function create({ kind: file, from: fields }) {
  const kind = await loadKind(file);
  const ids = recordsOf(kind).map(({ id }) => id);
  const highest = Math.max(0, ...ids.map((id) => Number(/\d*$/.exec(id)[0])));
  const id = fields.id ?? `${kind.idPrefix}${String(highest + 1).padStart(kind.idDigits, "0")}`;
  if (ids.includes(id)) throw new Refusal("record-exists", `there already is a ${kind.name} ${id}`);
  return saveRecord(kind, { id, ...fields });
}

/** The lock is held from this comparison until the record is saved, so of writes from one digest only the first passes. */
async function openRecord({ kind: file, id, expect }) {
  const kind = await loadKind(file);
  const { path, digest, data } = findRecord(kind, id);
  if (expect !== undefined && expect !== digest) {
    const conflict = { id, path, expected: expect, digest };
    throw new Refusal("record-conflict", `${id} has changed since it was read. Read it again.`, { conflict });
  }
  if (data.seal) throw new Refusal("record-closed", `${id} is closed, and can no longer change`);
  return { kind, data };
}

export async function amend(params) {
  const { kind, data } = await openRecord(params);
  if ("id" in params.set) throw new Refusal("record-invalid", "a record's id cannot be amended");
  return { ...saveRecord(kind, { ...data, ...params.set }), changed: Object.keys(params.set) };
}

export async function review(params) {
  const { kind, data } = await openRecord(params);
  const { verdict, by, note } = params;
  if (!VERDICTS.includes(verdict)) throw new Refusal("usage", `--verdict must be one of ${VERDICTS.join(", ")}`);
  const review = { reviewer: by, verdict, note, on: now() };
  return { ...saveRecord(kind, { ...data, reviews: [...(data.reviews ?? []), review] }), review };
}

export async function close(params) {
  const { kind, data } = await openRecord(params);
  const closed = { ...data, state: "closed", closed: now() };
  const seal = sha256(JSON.stringify(closed));
  return { ...saveRecord(kind, { ...closed, seal }), seal };
}
