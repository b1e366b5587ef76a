// A lease is a ref that points at a JSON blob. Each change to one is also a line of the ledger.
import { randomUUID } from "node:crypto";
import { describeKind, findRecord, loadKind, saveRecord } from "./kinds.mjs";
import { openLedger } from "./ledger.mjs";
import { git, now, Refusal, resolveRef } from "./store.mjs";

const LEASE_MS = 60 * 60 * 1000;

const expiry = () => new Date(Date.now() + LEASE_MS).toISOString();

async function openItem({ kind: file, id }) {
  const kind = await loadKind(file);
  const { data } = findRecord(kind, id);
  const ref = `refs/chant/lease/work/${id}`;
  const blob = resolveRef(ref);
  return { kind, data, ref, blob, lease: blob ? JSON.parse(git(["cat-file", "blob", blob])) : undefined };
}

async function openHeldItem(params) {
  const item = await openItem(params);
  const { holder, token, expiresAt } = item.lease ?? {};
  if (holder === params.holder && token === params.token && expiresAt > now()) return item;
  throw new Refusal("lease-not-held", `${params.holder} holds no lease on ${params.id} with that token`);
}

function changeLease({ kind, ref, blob }, event, lease, outcome) {
  if (event === "release") git(["update-ref", "-d", ref, blob]);
  else git(["update-ref", ref, git(["hash-object", "-w", "--stdin"], { input: JSON.stringify(lease) }), blob]);
  const history = openLedger().append({ event, lease, outcome });
  return { kind: describeKind(kind), event, ref, lease, history };
}

export async function claim(params) {
  const item = await openItem(params);
  if (item.lease?.expiresAt > now()) throw new Refusal("lease-held", `${item.lease.holder} holds ${params.id}`);
  return changeLease(item, "claim", {
    item: params.id,
    holder: params.holder,
    token: randomUUID(),
    expiresAt: expiry(),
  });
}

export async function renew(params) {
  const item = await openHeldItem(params);
  return changeLease(item, "renew", { ...item.lease, expiresAt: expiry() });
}

export async function release(params) {
  const item = await openHeldItem(params);
  return changeLease(item, "release", item.lease, params.outcome);
}

export async function evidence(params) {
  const { kind, data } = await openHeldItem(params);
  const entry = { ...params.from, by: params.holder };
  if (!data.acceptance.some(({ id }) => id === entry.criterion))
    throw new Refusal("criterion-unknown", `${params.id} has no criterion ${entry.criterion}`);
  const { id, ...saved } = saveRecord(kind, { ...data, evidence: [...data.evidence, entry] });
  return { ...saved, item: id, evidence: entry };
}

export async function history(params) {
  findRecord(await loadKind(params.kind), params.id);
  const claims = new Map();
  for (const { event, lease, outcome, at } of openLedger().entries) {
    if (lease?.item !== params.id) continue;
    if (event === "claim") claims.set(lease.token, { ...lease, renewals: 0, release: null });
    else if (event === "renew") claims.get(lease.token).renewals++;
    else claims.get(lease.token).release = { outcome, at };
  }
  return { item: params.id, claims: [...claims.values()] };
}
