import { version as runnerVersion } from "../../package.json";
import { hideRecord } from "../adapters/secrets/hidden.ts";
import type { Secrets } from "../adapters/secrets/secrets.ts";
import { UsageError } from "../base/errors.ts";
import type { Case } from "../model/case.ts";
import { digestOf, hashCase, pinOf, toCaseRecord } from "../model/digest.ts";
import { REPORT_VERSION, type ReportHead } from "../model/report.ts";
import type { ReportStart } from "../model/reporter.ts";
import { isInScope, scopeOf } from "../model/revision-scope.ts";
import type { Plan } from "./plan.ts";
import { storedParams } from "./stored-params.ts";
import { claimGatesOf } from "./tally.ts";

/** Now, or the time that `SOURCE_DATE_EPOCH` gives for a reproducible build. */
export function creationTime(): string {
  const epoch = process.env.SOURCE_DATE_EPOCH?.trim();
  if (epoch && !/^\d{1,11}$/.test(epoch))
    throw new UsageError(`SOURCE_DATE_EPOCH is "${epoch}". Give it whole seconds since 1970, or unset it.`);
  return new Date(epoch ? Number(epoch) * 1000 : Date.now()).toISOString();
}

/** What reporters learn before the first result. No case is hashed unless one of them asks. */
export function describePlan(
  { suite, cases, indexes, runs }: Plan,
  { created, selection, invocation, rules }: Pick<ReportHead, "created" | "selection" | "invocation" | "rules">,
  secrets: Secrets,
): ReportStart {
  let hashes: string[] | undefined;
  let digest: string | undefined;
  const allHashes = (): string[] => (hashes ??= cases.map(hashCase));
  const { name, version, format, code, data } = suite;
  const scope = scopeOf(suite);
  return {
    head: {
      concordat: REPORT_VERSION,
      created,
      runnerVersion,
      suite: {
        name,
        version,
        ...scope,
        format,
        get digest() {
          digest ??= digestOf(allHashes().filter((_, index) => isInScope(cases[index] as Case, scope)));
          return digest;
        },
        code,
        data,
        get pin() {
          return pinOf(this.digest, suite);
        },
        upstream: suite.upstream,
        params: suite.params && storedParams(suite.params, secrets).defaults,
        total: cases.length,
      },
      selection,
      invocation,
      requirements: claimGatesOf(suite, cases, scope),
      ...(rules && { rules }),
    },
    runNames: runs.map(({ started }) => started.implementation.name),
    caseCount: indexes.length,
    protocol: suite.protocol,
    *cases() {
      for (const index of indexes) {
        const testCase = cases[index] as Case;
        const record = hideRecord(toCaseRecord(testCase, index, allHashes()[index] as string), secrets);
        yield testCase.sequence ? { ...record, sequence: { id: testCase.sequence.id } } : record;
      }
    },
  };
}
