import * as z from "zod";
import { amount, fields, name, names, text } from "./common.ts";

const implementation = fields({
  command: z.union([name, z.array(text).min(1)]).describe("Any target of --impl, or the words of a command"),
  env: z.record(z.string(), z.union([text, z.boolean().transform(String)])).optional(),
  cwd: name.optional(),
  known: name.optional().describe("This implementation's known failures"),
});

export const configSchema = fields({
  $schema: z.string().optional(),
  suite: name.optional(),
  format: name.optional(),
  set: z
    .record(z.string(), z.union([text, z.boolean().transform(String)]))
    .optional()
    .describe("Format options"),
  impl: names.optional().describe("The default is every named implementation"),
  implementations: z
    .record(z.string().regex(/^[\w.-]+$/), z.union([implementation, name.transform((command) => ({ command }))]))
    .optional(),
  filter: names.optional(),
  rule: names.optional(),
  profile: names.optional(),
  tag: names.optional(),
  shard: name.optional().describe("I/N"),
  noSkip: z.boolean().optional(),
  known: name.optional(),
  timeout: name.optional().describe("For each call: 500ms, 2s; a bare number is seconds"),
  maxAnswer: name.optional().describe("The largest answer, such as 64MiB"),
  jobs: amount.optional(),
  header: names.optional().describe("For HTTP: 'Name: value'"),
  record: name.optional(),
  reporter: names.optional().describe("NAME or NAME=FILE"),
});
