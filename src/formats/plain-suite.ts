import * as plain from "../model/schemas/plain.ts";
import { PROTOCOL_NAMES } from "./protocols/registry.ts";
import type { formatKeys, loadingKeys, SuiteFileSettings } from "./suite-schema.ts";

const variables = plain.recordOf(plain.text);

/** Keys that say how the suite is loaded. */
export const LOADING_KEYS: plain.PlainReaders<typeof loadingKeys> = {
  $schema: plain.text,
  format: plain.name,
  path: plain.name,
  upstream: plain.never,
  set: variables,
};

/** Keys that only some formats read, through their `suiteFile`. */
export const FORMAT_KEYS: plain.PlainReaders<typeof formatKeys> = {
  cases: plain.either(plain.names, plain.listOf(plain.object)),
  before: plain.never,
  params: plain.object,
  request: plain.object,
  assertions: plain.never,
  masks: plain.never,
  projections: plain.never,
  comparisons: plain.never,
  hosts: plain.never,
};

export const plainSuiteFile = plain.fields<SuiteFileSettings>({
  ...LOADING_KEYS,
  ...FORMAT_KEYS,
  name: plain.name,
  version: plain.name,
  profiles: plain.recordOf(plain.fields({ implies: plain.names })),
  capabilities: plain.names,
  skips: plain.recordOf(plain.names),
  operations: plain.recordOf(plain.names),
  env: variables,
  fresh: plain.flag,
  protocol: plain.oneOf(PROTOCOL_NAMES),
  spec: plain.fields({ files: plain.names, uncovered: plain.name, requirements: plain.name, numbered: plain.flag }),
});
