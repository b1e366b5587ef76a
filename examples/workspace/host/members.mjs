// The members of the workspace, and the listing that a member with a box may have.
import { readFileSync } from "node:fs";
import { sha256 } from "./kinds.mjs";
import { declaration, Refusal, writeFile, writeJson } from "./store.mjs";

export function list() {
  const { name, members, records } = declaration.read();
  return { name, members, kinds: records };
}

export function status({ environment }) {
  return { environment, members: declaration.read().members };
}

function copyCover(member, file) {
  const bytes = readFileSync(file);
  if (bytes.toString("latin1", 0, 4) !== "\x89PNG") throw new Refusal("cover-invalid", `${file} is not a PNG image`);
  const path = `${member.dir}/listing/cover.png`;
  writeFile(path, bytes);
  return { path, sha256: sha256(bytes) };
}

export function setListing({ member: name, from: fields, cover: file }) {
  const declared = declaration.read();
  const member = declared.members.find((one) => one.name === name);
  if (!member?.box) throw new Refusal("box-not-found", `there is no member ${name} with a box`);
  const cover = file === undefined ? undefined : copyCover(member, file);
  member.box.listing = { ...member.box.listing, ...fields, ...(cover && { cover }) };
  writeJson(declaration.path, declared);
  return { member: name, listing: member.box.listing, paths: [declaration.path, ...(cover ? [cover.path] : [])] };
}
