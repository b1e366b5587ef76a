import { basename } from "node:path";
import { CASE_CONTENT } from "../adapters/secrets/hidden.ts";
import { Secrets } from "../adapters/secrets/secrets.ts";
import { parseHeaders } from "../adapters/settings.ts";
import { listOf } from "../base/collections.ts";
import { isUsageError, UsageError } from "../base/errors.ts";
import { canonical } from "../base/json.ts";
import { formatSource } from "../base/problem.ts";
import { isSuiteFileName } from "../formats/suite-file.ts";
import { type CaseInfo, infoOf } from "../model/case.ts";
import type { AdapterOptions, SuiteOptions } from "../model/config.ts";
import { digestOf, hashCase } from "../model/digest.ts";
import type { Implementation } from "../model/implementation.ts";
import type { Suite } from "../model/suite.ts";
import { replayedParams } from "./stored-params.ts";

/** The secrets of what a run is given. Those of the config's other implementations count too, since a suite may hold them. */
export function secretsGiven(
  options: AdapterOptions & SuiteOptions,
  implementations: readonly Implementation[],
  inherited: NodeJS.ProcessEnv,
): Secrets {
  const secrets = new Secrets({ declared: listOf(options.secrets), inherited });
  secrets.addNamed(options.set);
  secrets.addHeaders(parseHeaders(options.header));
  for (const named of Object.values(options.implementations ?? {})) {
    if (typeof named === "string") continue;
    secrets.addNamed(named.env, true);
    secrets.addHeaders(parseHeaders(named.header));
  }
  for (const implementation of implementations) secrets.addImplementation(implementation);
  return secrets;
}

/** A module or a parameter may put a secret into a request, and a report's head is written before any request is sent. */
export async function addSuite(secrets: Secrets, suite: Suite): Promise<void> {
  const { cases, files = [], invocation, params, protocol } = suite;
  for (const named of [invocation.set, params?.values, suite.env, suite.hostEnv]) secrets.addNamed(named);
  secrets.takeSuite({
    hasMessages: protocol !== undefined,
    publicFiles: () => [
      invocation.suite,
      ...files.filter((file) => isSuiteFileName(basename(file))),
      ...cases.map(({ source }) => source.file),
    ],
  });
  if (!secrets.readsCalls) return;
  const filler = params && (await import("../formats/native/params.ts"));
  for (const testCase of cases) {
    const content = CASE_CONTENT.map((field) => testCase[field]);
    secrets.learnFrom(filler ? filler.withParamValues(content, params) : content);
  }
}

/** Ids and tags select cases and pair them between reports, so they cannot be hidden. Only code can put a secret there. */
export function refuseSecretNames({ code, cases }: Suite, secrets: Secrets): void {
  if (code === undefined || secrets.count === 0) return;
  for (const { id, tags = [], formerly = [], source } of cases) {
    // A case that is named after its file says no more than the file's name does.
    const found = secrets
      .foundIn([id, ...tags, ...formerly].join("\n"))
      .filter(({ value }) => !source.file.includes(value));
    if (found.length === 0) continue;
    const name = found.find(({ lead }) => lead.endsWith("="))?.lead.slice(0, -1);
    throw new UsageError(
      `${formatSource(source)}: the case "${id}" has ${name ? `the secret ${name}` : "a secret"} in its id or tags, which every report shows. Name the case without it.`,
    );
  }
}

/** A refusal may quote a case, into which a module has put a secret. */
export function throwHidden(error: unknown, secrets: Secrets | undefined): never {
  if (secrets && isUsageError(error)) error.message = secrets.hideInLog(error.message);
  throw error;
}

/** Gives the function whose text for a case stays the same while the case is unchanged, whatever its secrets are. */
export function caseStamper(
  { code, data, invocation, params }: Suite,
  secrets: Secrets,
): (testCase: CaseInfo) => string {
  return (testCase) =>
    digestOf([
      hashCase(secrets.hideAllButPublic(infoOf(testCase))),
      canonical([
        code,
        ...listOf(data),
        secrets.hideNamed(invocation.set ?? {}),
        ...(params ? [replayedParams(params, secrets)] : []),
      ]),
    ]);
}
