import { getOwn, isRecord, type JsonObject, mapValues } from "../../base/json.ts";
import { findNonJson } from "../../base/json-value.ts";
import { misspelledMember, unknownName } from "../../base/suggest.ts";
import type { Texts } from "../../model/agreement-hooks.ts";
import type { AdapterModule } from "../../model/transport-hooks.ts";
import { claimFrom, DECLINED, type Hook, type HookCall } from "./calls.ts";
import type { FixtureHost } from "./hosts.ts";
import { encodeValue, FUNCTION, isCallable, withUndefined } from "./values.ts";

type Hooks = JsonObject & Partial<Record<Hook, (...parameters: unknown[]) => unknown>>;
type PendingHosts = Readonly<Record<string, Promise<FixtureHost>>>;

const HOOKS = Object.keys(DECLINED) as Hook[];

/** The reason for the skip when a hook is not there. */
const MISSING: Readonly<Record<Hook, string>> = {
  ...DECLINED,
  foldProject: "no project entry",
  generate: "no generator",
};

function has(value: unknown, name: string): boolean {
  return typeof (value as JsonObject | undefined)?.[name] === "function";
}

function hasHooks(value: unknown): value is Hooks {
  return HOOKS.some((hook) => has(value, hook));
}

async function withEnvironment<T>(variables: Readonly<Record<string, string>>, work: () => T): Promise<T> {
  const before = mapValues(variables, (_, name) => process.env[name]);
  Object.assign(process.env, variables);
  try {
    return await work();
  } finally {
    for (const [name, value] of Object.entries(before)) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}

function hostNamed(name: string | undefined, hosts: PendingHosts): Promise<FixtureHost> | undefined {
  if (name === undefined) return undefined;
  return getOwn(hosts, name) ?? Promise.reject(new Error(unknownName("host", name, Object.keys(hosts))));
}

async function parametersOf({ operation, input }: HookCall, hosts: PendingHosts): Promise<unknown[]> {
  const toMap = (files: Texts): Map<string, string> => new Map(Object.entries(files));
  switch (operation) {
    case "foldProject":
      return [toMap(input.files), await hostNamed(input.host, hosts), input.mode];
    case "rules":
      return [toMap(input.files), await hostNamed(input.host, hosts), input.phase];
    case "generate":
      return [withUndefined(input.namespace), await hostNamed(input.host, hosts)];
    default:
      return [input.source, input.export];
  }
}

/** A `Map` has no keys of its own, and would be taken for an empty object. */
function isKeyed(value: unknown): value is JsonObject {
  return isRecord(value) && !(value instanceof Map);
}

/** A function's record may hold a whole syntax tree, with links in every direction. Data that only looks like one is kept. */
function encodeExport(value: unknown): unknown {
  return isCallable(value) && findNonJson(value, "plain") ? FUNCTION : encodeValue(value);
}

function encodeVerdict(verdict: unknown): unknown {
  if (!isRecord(verdict) || !isKeyed(verdict.exports)) return verdict;
  return { ...verdict, exports: mapValues(verdict.exports, encodeExport) };
}

/** Only folded values are encoded. Whatever is malformed passes through, for the check to name. */
function toResult(hook: Hook, returned: unknown, hooks: Hooks): unknown {
  if (hook === "rules") return { findings: returned };
  if (hook === "generate") return { source: returned };
  if (!isRecord(returned)) return returned;
  if (hook === "foldExport" && "value" in returned) return { ...returned, value: encodeValue(returned.value) };
  if (hook !== "foldProject" || !isKeyed(returned.verdicts)) return returned;
  const { verdicts, tentative, taintedBy, counters } = returned;
  const provenance = hooks.provenance === true ? (returned.provenance ?? {}) : undefined;
  return { verdicts: mapValues(verdicts, encodeVerdict), tentative, taintedBy, counters, provenance };
}

async function callHook(hooks: Hooks, call: HookCall, hosts: PendingHosts): Promise<unknown> {
  const hook = call.operation;
  if (!HOOKS.includes(hook)) return { unavailable: unknownName("hook", hook, HOOKS) };
  const missing = (hook === "generate" ? [hook, "foldProject"] : [hook]).find((needed) => !has(hooks, needed));
  if (missing) return { unavailable: MISSING[hook] + misspelledMember(hooks, missing, HOOKS) };
  const parameters = await parametersOf(call, hosts);
  const variables = (call.operation === "foldProject" && call.input.env) || {};
  // Encoding runs getters, which may read the environment too.
  return withEnvironment(variables, async () => {
    const returned = await hooks[hook]?.(...parameters);
    return returned === "unavailable"
      ? { unavailable: DECLINED[hook] }
      : { ok: true, result: toResult(hook, returned, hooks) };
  });
}

function explainNoHooks(exported: unknown): string {
  const named = Object.entries(exported as JsonObject).find(([, value]) => hasHooks(value))?.[0];
  const next = named ? `Add #${named} to the file's name.` : "Write `export default { name, shape, foldExport }`.";
  const adapter = (exported as JsonObject).default ?? exported;
  const hint = HOOKS.map((hook) => misspelledMember(adapter, hook, HOOKS)).find(Boolean);
  return `The adapter has none of the hooks ${HOOKS.join(", ")}${hint ?? "."} ${next}`;
}

/** `exported` is a module, or one of its exports. One that has `execute` in place of hooks takes the calls as they are. */
export function serveHooks(exported: unknown, hosts: PendingHosts): AdapterModule {
  const candidates = [(exported as JsonObject).default, exported];
  const hooks = candidates.find(hasHooks);
  if (hooks) {
    return {
      metadata: claimFrom(hooks),
      execute: (operation, input) => callHook(hooks, { operation, input } as HookCall, hosts),
    };
  }
  const plain = candidates.find((candidate) => has(candidate, "execute"));
  if (!plain) throw new Error(explainNoHooks(exported));
  return plain as AdapterModule;
}
