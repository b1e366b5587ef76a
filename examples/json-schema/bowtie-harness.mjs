// A harness for Bowtie's own protocol, around @cfworker/json-schema. Run it as --impl 'bowtie:node bowtie-harness.mjs'.
import { createInterface } from "node:readline";
import { execute, metadata } from "./cfworker.mjs";

const HOME = "https://github.com/cfworker/cfworker";
let dialect;

const commands = {
  start: () => ({
    version: 1,
    implementation: {
      name: "cfworker-json-schema",
      language: "javascript",
      dialects: metadata.capabilities,
      homepage: HOME,
      issues: `${HOME}/issues`,
      source: HOME,
    },
  }),
  dialect(request) {
    dialect = request.dialect;
    return { ok: true };
  },
  run({ seq, case: { schema, registry, tests } }) {
    try {
      const results = tests.map(({ instance }) => execute("validate", { dialect, schema, instance, registry }).result);
      return { seq, results };
    } catch (error) {
      return { seq, errored: true, context: { message: error.message, traceback: error.stack } };
    }
  },
  stop: () => process.exit(0),
};

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify(commands[request.cmd](request)));
}
