import type { Hash } from "node:crypto";
import { listOf } from "../base/collections.ts";
import { canonical } from "../base/json.ts";
import { type CaseInfo, infoOf, storedDetail } from "./case.ts";
import type { CaseRecord, CodeDigests } from "./report.ts";

const HASH_LENGTH = 32;

/** Loaded on first use, since most runs hash nothing and would only wait for it. */
function sha256(): Hash {
  return process.getBuiltinModule("node:crypto").createHash("sha256");
}

/** Leaves out the case's place, note, revisions and earlier ids, and the default level: none of them changes what it demands. */
export function hashCase(testCase: CaseInfo): string {
  const { id, gates, tags, skip, operation, input, expect, script } = testCase;
  const detail = storedDetail(testCase);
  const level = testCase.level === "must" ? undefined : testCase.level;
  const content = canonical({ id, gates, tags, skip, level, operation, input, expect, detail, script });
  return sha256().update(content).digest("hex").slice(0, HASH_LENGTH);
}

/** Sorted, so that moving a case to another file leaves the digest unchanged. */
export function digestOf(hashes: readonly string[]): string {
  const digest = sha256();
  for (const hash of hashes.toSorted()) digest.update(hash);
  return `sha256:${digest.digest("hex")}`;
}

/** Of the texts alone, so that neither the suite's place nor the line endings of a checkout change it. */
export function digestOfCode(texts: readonly string[]): string {
  return digestOf(texts.map((text) => sha256().update(text.replaceAll("\r\n", "\n")).digest("hex")));
}

/** What `--digest` takes: it covers the cases, the code and its data, and is the digest itself for a suite without code. */
export function pinOf(digest: string, { code, data }: CodeDigests): string {
  if (code === undefined) return digest;
  return `sha256:${sha256()
    .update([digest, code, ...listOf(data)].join(" "))
    .digest("hex")}`;
}

/** Reports of earlier releases do not state `data`. */
export function isSameCode(one: CodeDigests, other: CodeDigests): boolean {
  return one.code === other.code && (one.data === other.data || one.data === undefined || other.data === undefined);
}

export function toCaseRecord(testCase: CaseInfo, index: number, hash: string): CaseRecord {
  const { id, ...info } = infoOf(testCase);
  return { id, hash, index, ...info };
}
