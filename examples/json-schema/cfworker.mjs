import { Validator } from "@cfworker/json-schema";

const DRAFTS = {
  "https://json-schema.org/draft/2020-12/schema": "2020-12",
  "https://json-schema.org/draft/2019-09/schema": "2019-09",
  "http://json-schema.org/draft-07/schema#": "7",
  "http://json-schema.org/draft-04/schema#": "4",
};

export const metadata = { implementation: "@cfworker/json-schema", capabilities: Object.keys(DRAFTS) };

export function execute(_operation, { dialect, schema, instance, registry = {} }) {
  const validator = new Validator(schema, DRAFTS[dialect]);
  for (const [uri, remote] of Object.entries(registry)) validator.addSchema(remote, uri);
  return { ok: true, result: { valid: validator.validate(instance).valid } };
}
