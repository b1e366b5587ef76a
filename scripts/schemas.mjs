// Writes schemas/ from the validators that Concordat itself uses. With --check it only says what is out of date.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createJiti } from "jiti";
import * as z from "zod";

const jiti = createJiti(import.meta.url);
const source = (path) => jiti.import(`../src/${path}.ts`);

/** What a file may hold as it is written. A function, which only a script can hold, is left open. */
function convert(schema) {
  const { $schema: _, ...converted } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return converted;
}

/** An editor shows the fields of a case wherever one may stand. A draft is not run, and may hold anything. */
function withCase(schema, caseSchema, shorthandKeys) {
  const draft = { type: "object", properties: { draft: { const: true } }, required: ["draft"] };
  const call = (field) => ({ properties: { [field]: true }, required: [field] });
  const written = { ...convert(caseSchema), anyOf: ["operation", "steps", ...shorthandKeys].map(call) };
  return { ...schema, $defs: { ...schema.$defs, case: { anyOf: [written, draft] } } };
}

async function generate() {
  const protocols = Object.values((await source("formats/protocols/registry")).PROTOCOLS);
  const { shapeOf } = await source("model/schemas/common");
  const forms = new Map();
  for (const { steps } of protocols) {
    const { fields, opening } = await steps();
    for (const [key, field] of Object.entries({ ...opening?.fields, ...fields }))
      forms.set(key, (forms.get(key) ?? new Set()).add(field));
  }
  const shorthand = Object.fromEntries(
    [...forms].map(([key, fields]) => {
      const [first, ...others] = Object.values(shapeOf({ ...[...fields] }));
      return [key, others.length > 0 ? z.union([first, ...others]).optional() : first];
    }),
  );
  const caseSchema = (await source("model/schemas/case-file")).caseSchemaWith(shorthand);
  const oneCase = { $ref: "#/$defs/case" };
  const suite = convert((await source("formats/suite-schema")).suiteFileSchema);
  const isObject = ({ type }) => type === "object";
  const { items } = suite.properties.cases.anyOf.find((form) => form.items?.anyOf?.some(isObject));
  items.anyOf = items.anyOf.map((form) => (isObject(form) ? oneCase : form));
  return {
    cases: withCase(
      { title: "Concordat case file", anyOf: [{ type: "array", items: oneCase }, oneCase] },
      caseSchema,
      Object.keys(shorthand),
    ),
    suite: withCase({ title: "Concordat suite file", ...suite }, caseSchema, Object.keys(shorthand)),
    config: { title: "Concordat config", ...convert((await source("model/schemas/config-file")).configSchema) },
    known: { title: "Concordat known failures", ...convert((await source("run/known-list")).knownListSchema) },
    report: { title: "Concordat report", ...convert((await source("model/schemas/report-file")).reportSchema) },
  };
}

/** Strict validators object to a list of types, and `anyOf` says the same. */
function withSingleTypes(_key, value) {
  if (!Array.isArray(value?.type)) return value;
  const { type, ...rest } = value;
  return { ...rest, anyOf: type.map((one) => ({ type: one })) };
}

const folder = new URL("../schemas/", import.meta.url);
for (const [name, schema] of Object.entries(await generate())) {
  const file = new URL(`${name}.schema.json`, folder);
  const text = `${JSON.stringify({ $schema: "https://json-schema.org/draft/2020-12/schema", ...schema }, withSingleTypes, 2)}\n`;
  if (!process.argv.includes("--check")) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, text);
  } else if (!existsSync(file) || readFileSync(file, "utf8").replaceAll("\r\n", "\n") !== text) {
    console.error(`schemas/${name}.schema.json is out of date. Run: node scripts/schemas.mjs`);
    process.exitCode = 1;
  }
}
