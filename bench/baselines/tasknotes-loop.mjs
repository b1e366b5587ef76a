// Parses the fixtures and calls `execute`. It judges nothing and reports nothing.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execute } from "../../examples/tasknotes-model.mjs";

const folder = join(process.argv[2], "conformance/fixtures");
for (const file of readdirSync(folder)) {
  for (const { operation, input } of JSON.parse(readFileSync(join(folder, file), "utf8")))
    await execute(operation, input);
}
