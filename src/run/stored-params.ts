import type { Secrets } from "../adapters/secrets/secrets.ts";
import { equalityKey, type JsonObject, mapValues } from "../base/json.ts";
import { REDACTED } from "../model/adapter.ts";
import { type Params, RUN_PARAM } from "../model/params.ts";

/** The parameters as a report holds them. One that was set still differs from its default when both are hidden. */
export function storedParams({ defaults, values }: Params, secrets: Secrets): Params {
  const hidden = secrets.hideNamed(values);
  const isSet = (name: string): boolean => equalityKey(values[name]) !== equalityKey(defaults[name]);
  const shown = mapValues(secrets.hideNamed(defaults), (value, name) => {
    if (!isSet(name)) return hidden[name];
    return equalityKey(value) === equalityKey(hidden[name]) ? null : value;
  });
  return { defaults: shown, values: hidden };
}

/** Those that a replay must share with its recording. It needs neither the secret ones nor `run`. */
export function replayedParams({ values }: Params, secrets: Secrets): JsonObject {
  const tried = secrets.hideNamed(mapValues(values, () => "Any Value"));
  return Object.fromEntries(Object.entries(values).filter(([name]) => name !== RUN_PARAM && tried[name] !== REDACTED));
}
