import { compareStrings } from "../base/text.ts";

/** What SemVer 2.0.0 orders a version by. Build metadata is not part of that. */
export interface SemVer {
  core: string[];
  preRelease: string[];
}

/** With the `v` that Git's tags and Go's modules put before a version. */
const VERSION = /^v?(\d+\.\d+\.\d+)(?:-([\dA-Za-z.-]+))?(?:\+[\dA-Za-z.-]+)?$/;

export function parseSemVer(version: string): SemVer | undefined {
  const [, core, preRelease] = VERSION.exec(version) ?? [];
  if (core === undefined) return undefined;
  const parsed = { core: core.split("."), preRelease: preRelease?.split(".") ?? [] };
  return [...parsed.core, ...parsed.preRelease].some((field) => /^(0\d+)?$/.test(field)) ? undefined : parsed;
}

/** Numbers come before words. They have no leading zero and no limit, so the longer one is the larger. */
function compareField(a: string, b: string): number {
  const [isNumberA, isNumberB] = [/^\d+$/.test(a), /^\d+$/.test(b)];
  if (isNumberA !== isNumberB) return isNumberA ? -1 : 1;
  return (isNumberA && a.length - b.length) || compareStrings(a, b);
}

function compareFields(a: readonly string[], b: readonly string[]): number {
  const at = a.findIndex((field, nth) => nth < b.length && field !== b[nth]);
  return at < 0 ? a.length - b.length : compareField(a[at] as string, b[at] as string);
}

export function compareSemVer(a: SemVer, b: SemVer): number {
  const isFinal = ({ preRelease }: SemVer): number => Number(preRelease.length === 0);
  return compareFields(a.core, b.core) || isFinal(a) - isFinal(b) || compareFields(a.preRelease, b.preRelease);
}
