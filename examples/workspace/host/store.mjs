// Files, git and the lock. Paths are relative to the workspace, which is the working directory.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, rmdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const DECLARATION = "chant.workspace.json";
const LOCK = ".git/workspace.lock";
const LOCK_WAIT_MS = 60_000;

export class Refusal extends Error {
  constructor(code, message, details = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

export function git(args, options = {}) {
  return execFileSync("git", args, { encoding: "utf8", stdio: "pipe", ...options }).trimEnd();
}

/** The object that a ref names, or "" when there is no such ref, which is also how `update-ref` spells that. */
export function resolveRef(ref) {
  return git(["for-each-ref", "--format=%(objectname)", ref]);
}

export function readJson(path) {
  return JSON.parse(readFileSync(path, "utf8"));
}

/** Reads take no lock, so a file must appear whole. Call this under the lock. */
export function writeFile(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(".git/workspace.tmp", content);
  renameSync(".git/workspace.tmp", path);
}

export function writeJson(path, value) {
  writeFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

export const declaration = {
  path: DECLARATION,
  read: () => readJson(DECLARATION),
};

export const now = () => new Date().toISOString();

/** One write at a time, across processes: only one of them can make the folder. */
export async function withLock(work) {
  for (const deadline = Date.now() + LOCK_WAIT_MS; ; await sleep(5)) {
    try {
      mkdirSync(LOCK);
      break;
    } catch (error) {
      if (error.code !== "EEXIST") throw new Refusal("no-workspace", "run this at the root of a git repository");
      if (Date.now() > deadline) throw new Refusal("locked", `${LOCK} is held. Remove it if no write is running.`);
    }
  }
  try {
    return await work();
  } finally {
    rmdirSync(LOCK);
  }
}
