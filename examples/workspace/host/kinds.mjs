// A kind file describes the records beside it: one JSON file each, named by its id.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { pathToFileURL } from "node:url";
import { declaration, Refusal, writeJson } from "./store.mjs";

export const sha256 = (content) => createHash("sha256").update(content).digest("hex");

export async function loadKind(file) {
  if (!declaration.read().records.includes(file))
    throw new Refusal("kind-unknown", `${file} is not a kind that ${declaration.path} lists`);
  const { recordKind } = await import(pathToFileURL(file));
  return { ...recordKind, file, folder: posix.dirname(file) };
}

function readRecord(path) {
  const bytes = readFileSync(path);
  const data = JSON.parse(bytes);
  return { id: posix.basename(path, ".json"), state: data.state, path, digest: sha256(bytes), data };
}

export function recordsOf(kind) {
  const names = readdirSync(kind.folder).filter((name) => name.endsWith(".json"));
  return names.sort().map((name) => readRecord(posix.join(kind.folder, name)));
}

export function findRecord(kind, id) {
  const record = recordsOf(kind).find((one) => one.id === id);
  if (!record) throw new Refusal("record-not-found", `there is no ${kind.name} ${id}`);
  return record;
}

export function flawsOf(kind, data) {
  return [
    ...(/^\w[\w-]*$/.test(data.id) ? [] : ["the id may hold only letters, digits, _ and -"]),
    ...kind.required.filter((field) => data[field] === undefined).map((field) => `${field} is missing`),
    ...(kind.states.includes(data.state) ? [] : [`state must be one of ${kind.states.join(", ")}`]),
  ];
}

export const describeKind = ({ name, file }) => ({ name, file });

/** Returns what every write of a record prints. */
export function saveRecord(kind, data) {
  const flaws = flawsOf(kind, data);
  if (flaws.length > 0) throw new Refusal("record-invalid", flaws.join("; "));
  const path = posix.join(kind.folder, `${data.id}.json`);
  writeJson(path, data);
  return { kind: describeKind(kind), id: data.id, path, digest: readRecord(path).digest };
}
