import { basename } from "node:path";
import { isRecord } from "../base/json.ts";
import { isDataFile, readDataFile } from "./data-file.ts";
import { readHead } from "./read.ts";
import { withReadLog } from "./read-log.ts";

// What Concordat and other tools keep among a suite's files, and which is never a test.

/** How each of our outputs begins. None is so loose that another project's test could begin that way. */
const OUTPUT_MARKS = [
  /^\s*\{\s*"concordat"\s*:\s*\d/,
  /^\{"reportFormat":"CTRF".*"tool":\{"name":"concordat"/,
  /^(\{"schemaVersion":1,"label":|<svg .*aria-label=).*(\d+\/\d+ passed|no result)/,
  /^<!doctype html>.*<meta name="generator" content="Concordat">/s,
  /^<\?xml .*\n<testsuites (name="concordat"|.*\n.*<property name="digest" value="sha256:)/,
  /^TAP version \d+\n1\.\..*\n(#.*\n)?# implementation: /,
  /^# Conformance (to|claim:) .*\bSuite digest: sha256:/s,
  /^\{\n {2}"implementation": .*\n {2}"manifest": .*\n {2}"tiers": /s,
  /^\{\n {2}"compared": \d+,\n {2}"notCompared": \d/,
  /^\{\n {2}"suite": \{[^}]*"total": \d+\n {2}\},\n {2}"coverage": /,
];
/** The rest of our reports. A test of another project may begin like one of these. */
const LOOSE_REPORT_MARK = /^(TAP version \d|<\?xml .*\n<testsuites|(# )?No result|Audit of |Comparing )/;
const RECORDING_MARK = /^\{"concordat":\d+,"recording":/;
/** Of a manifest, and of the results of `agree` and `audit`. */
const RESULT_KEYS = [
  ["manifest", "tiers", "results"],
  ["compared", "disagreements"],
  ["coverage", "mutants", "findings"],
];
const KNOWN_LIST_NAME = /^((.+\.)?known|known-failures)\.\w+$/i;
const KNOWN_ENTRY_KEYS: readonly string[] = ["id", "reason", "flaky", "status", "step", "answer"];

export function isToolFile(path: string): boolean {
  return /^(concordat\.config\.\w+|(package|package-lock|tsconfig|bower)\.json|pnpm-lock\.yaml)$/i.test(basename(path));
}

/** `[]` may be an empty known list or a case file that lost its cases. These names are kept for the first. */
export function isKnownListName(path: string): boolean {
  return KNOWN_LIST_NAME.test(basename(path));
}

function isKnownEntry(item: unknown): boolean {
  return isRecord(item) && "reason" in item && Object.keys(item).every((key) => KNOWN_ENTRY_KEYS.includes(key));
}

/** Among cases in Concordat's own form, what is a report, a recording's head, a badge, a requirement or a known failure. */
export function isOwnRecord(item: unknown): boolean {
  if (!isRecord(item) || "steps" in item || "expect" in item || ("id" in item && "operation" in item)) return false;
  const isBadge = "schemaVersion" in item && "label" in item && "message" in item;
  const isRequirement = "quote" in item && "level" in item;
  const isResult = RESULT_KEYS.some((keys) => keys.every((key) => key in item));
  return (
    "concordat" in item || item.reportFormat === "CTRF" || isResult || isBadge || isRequirement || isKnownEntry(item)
  );
}

export function isOwnOutput(path: string): boolean {
  const head = readHead(path);
  return OUTPUT_MARKS.some((mark) => mark.test(head));
}

/** Whether a command that could judge nothing may write that in this file. It then loses nothing but an older verdict. */
export function mayWithdraw(path: string): boolean {
  const head = readHead(path);
  return head === "" || LOOSE_REPORT_MARK.test(head) || (isOwnOutput(path) && !RECORDING_MARK.test(head));
}

/** Among other people's data, where only a mark of ours, or a name together with the content, can tell. */
export async function isOwnFile(path: string): Promise<boolean> {
  if (isOwnOutput(path)) return true;
  if (!isKnownListName(path) || !isDataFile(path)) return false;
  // In a log of its own, since a file that is only looked at is not the suite's.
  const data = await withReadLog(() => readDataFile(path)).catch(() => undefined);
  return Array.isArray(data?.value) && data.value.every(isKnownEntry);
}
