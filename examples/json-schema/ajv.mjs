import Ajv7 from "ajv";
import Ajv2019 from "ajv/dist/2019.js";
import Ajv2020 from "ajv/dist/2020.js";

const CLASSES = {
  "https://json-schema.org/draft/2020-12/schema": Ajv2020,
  "https://json-schema.org/draft/2019-09/schema": Ajv2019,
  "http://json-schema.org/draft-07/schema#": Ajv7,
};

export const metadata = { implementation: "ajv", capabilities: Object.keys(CLASSES) };

export function execute(_operation, { dialect, schema, instance, registry = {} }) {
  const ajv = new CLASSES[dialect]({ strict: false, logger: false });
  for (const [uri, remote] of Object.entries(registry)) ajv.addSchema(remote, uri);
  return { ok: true, result: { valid: ajv.validate(schema, instance) } };
}
