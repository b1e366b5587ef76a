// Reads across all the kinds.
import { flawsOf, loadKind, recordsOf } from "./kinds.mjs";
import { declaration } from "./store.mjs";

async function allRecords() {
  const kinds = await Promise.all(declaration.read().records.map(loadKind));
  return kinds.flatMap((kind) => recordsOf(kind).map((record) => ({ kind, ...record })));
}

/** Members and records, with an edge to whatever a record constrains. */
export async function graph() {
  const records = await allRecords();
  return {
    nodes: [
      ...declaration.read().members.map(({ name }) => ({ id: `member:${name}`, kind: "member" })),
      ...records.map(({ id, kind }) => ({ id, kind: kind.name })),
    ],
    edges: records.flatMap(({ id, data }) => (data.constrains ?? []).map((to) => ({ from: id, to }))),
  };
}

export async function check() {
  const records = await allRecords();
  const findings = records.flatMap(({ kind, path, data }) => flawsOf(kind, data).map((message) => ({ path, message })));
  return { ok: findings.length === 0, findings };
}
