import { wrapCalls } from "../adapters/calls.ts";
import type { Secrets } from "../adapters/secrets/secrets.ts";
import { isRecord, valueAt } from "../base/json.ts";
import { stepNamedBy } from "../formats/native/steps.ts";
import { mapSubstitutions } from "../formats/native/substitute.ts";
import { PROTOCOLS } from "../formats/protocols/registry.ts";
import type { Adapter, Call } from "../model/adapter.ts";
import type { CaseInfo } from "../model/case.ts";
import type { Suite } from "../model/suite.ts";

/** Stands in a request for the value of its nth `$from`. */
const MARK = /\ue000(\d+)-from\ue000/g;
const markOf = (nth: number): string => `\ue000${nth}-from\ue000`;

/** Equal for calls that ask for the same thing, as each case's login does. */
function kindOf({ operation, input }: Call): string {
  return isRecord(input) && typeof input.path === "string" ? `${operation} ${input.path}` : operation;
}

/** The `$from` paths whose values an input puts in a secret's place. */
function pathsSentAsSecrets(input: unknown, secrets: Secrets): string[] {
  const paths: string[] = [];
  const marked = mapSubstitutions(input, (found) =>
    "$from" in found ? markOf(paths.push(String(found.$from)) - 1) : "",
  );
  const inPlaces = paths.length > 0 ? secrets.inPlacesOf(marked).join() : "";
  return Array.from(inPlaces.matchAll(MARK), ([, nth]) => paths[Number(nth)] as string);
}

/** By kind of call, the parts of its answer that some step sends on as a secret. */
function secretParts(cases: readonly CaseInfo[], secrets: Secrets): Map<string, Set<string>> {
  const parts = new Map<string, Set<string>>();
  for (const { steps = [] } of cases) {
    const named = new Map(steps.flatMap((step) => (step.name === undefined ? [] : [[step.name, step] as const])));
    for (const { input } of named.size > 0 ? steps : [])
      for (const path of pathsSentAsSecrets(input, secrets)) {
        const name = stepNamedBy(path, named);
        if (name === undefined) continue;
        const kind = kindOf(named.get(name) as Call);
        parts.set(kind, (parts.get(kind) ?? new Set()).add(path.slice(name.length + 1)));
      }
  }
  return parts;
}

/** The same adapter, whose every request and response tells its secrets. A token is known on arrival, even if it is never sent. */
export async function learningSecrets(
  adapter: Adapter,
  secrets: Secrets,
  { cases, protocol }: Suite,
): Promise<Adapter> {
  const parts = secretParts(cases, secrets);
  const valueIn = (protocol && (await PROTOCOLS[protocol].steps()).valueIn) || valueAt;
  return wrapCalls(adapter, (call) => async (operation, input, ...rest) => {
    secrets.learnFrom(input);
    const reply = await call(operation, input, ...rest);
    if (reply.kind !== "answer") return reply;
    secrets.learnFrom(reply.envelope);
    for (const path of parts.get(kindOf({ operation, input })) ?? []) secrets.learnValue(valueIn(reply.envelope, path));
    return reply;
  });
}
