import * as z from "zod";
import { LEVELS } from "../rule.ts";

const count = z.int().nonnegative();
const strings = z.array(z.string());
const anything = z.unknown().optional();
const problem = z.object({ kind: z.string(), message: z.string() });
const emptyClaim = z.enum(["all", "none"]);
const level = z.enum(LEVELS);
const source = z.object({ file: z.string(), line: count.optional(), column: count.optional() });
const counts = z.object({ total: count, pass: count, fail: count, error: count, skip: count, known: count });

export const stepRecords = z.array(
  z.object({
    name: z.string().optional(),
    phase: z.enum(["before", "finally"]).optional(),
    opens: z.literal(true).optional(),
    operation: z.string(),
    input: anything,
    expect: anything,
    assertion: z.string().optional(),
    masks: strings.optional(),
    project: z.string().optional(),
    within: z.number().optional(),
    skipIf: anything,
  }),
);

const caseRecord = z.object({
  id: z.string(),
  hash: z.string(),
  index: count,
  source,
  gates: z.object({ profile: strings.optional(), capabilities: strings.optional(), rules: strings.optional() }),
  tags: strings.optional(),
  note: z.string().optional(),
  skip: z.string().optional(),
  level: level.optional(),
  since: z.string().optional(),
  until: z.string().optional(),
  formerly: strings.optional(),
  sequence: z.object({ id: z.string() }).optional(),
  steps: stepRecords.optional(),
  script: z.string().optional(),
  stepLines: z.array(count).optional(),
  operation: z.string().optional(),
  input: anything,
  expect: anything,
  detail: z.looseObject({}).optional(),
  redacted: z.literal(true).optional(),
});

const skipReason = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["profile", "capability"]), message: z.string(), missing: strings }),
  z.object({ kind: z.enum(["unavailable", "set-aside", "revision"]), message: z.string() }),
]);

const errorReason = z.object({
  kind: z.enum(["threw", "crash", "timeout", "protocol", "limit", "not-run"]),
  message: z.string(),
  cause: z.looseObject({ kind: z.string() }).optional(),
  stderr: z.string().optional(),
});

const transcriptEntry = z.object({
  number: count,
  operation: z.string(),
  input: anything,
  answer: anything,
  unanswered: z.string().optional(),
});

export const resultSchema = z.object({
  id: z.string(),
  status: z.enum(["pass", "fail", "error", "skip"]),
  reason: z.union([skipReason, errorReason]).optional(),
  answer: anything,
  mismatches: z
    .array(z.object({ path: z.string(), expected: anything, actual: anything, message: z.string().optional() }))
    .optional(),
  ms: z
    .union([
      z.number(),
      z.custom((value) => value instanceof Object && !Number.isNaN(Number(value))).meta({ type: "number" }),
    ])
    .optional(),
  step: count.optional(),
  source: source.optional(),
  transcript: z.array(transcriptEntry).optional(),
  stderr: z.string().optional(),
  cut: z.literal(true).optional(),
  redacted: z.literal(true).optional(),
  known: z.string().optional(),
  stale: z.literal(true).optional(),
});

const run = z.object({
  name: z.string(),
  target: z.string().optional(),
  claim: z.looseObject({}),
  params: z.looseObject({}).optional(),
  problems: z.array(problem),
  warnings: z.array(problem),
  summary: counts.extend({ levels: z.object({ must: counts, should: counts, may: counts }).optional() }),
  tolerated: count.optional(),
  verdicts: z.array(
    z.object({
      kind: z.enum(["profile", "capability"]),
      name: z.string(),
      verdict: z.enum(["upheld", "broken", "incomplete", "untested"]),
    }),
  ),
  results: z.array(resultSchema),
});

const profileRule = z.object({
  implies: strings.optional(),
  needs: z
    .object({ capabilities: strings.optional(), profiles: strings.optional(), anotherProfile: z.boolean().optional() })
    .optional(),
});

const rule = z.object({
  id: z.string(),
  source: source.optional(),
  text: z.string().optional(),
  level: level.optional(),
  url: z.string().optional(),
});

export const reportSchema = z.object({
  concordat: z.literal(1),
  created: z.iso.datetime({ offset: true, error: "expected a time such as 2026-01-31T12:00:00Z" }).optional(),
  runnerVersion: z.string().optional(),
  complete: z.boolean(),
  suite: z.object({
    name: z.string(),
    version: z.string().optional(),
    revision: z.string().optional(),
    revisions: strings.optional(),
    format: z.string(),
    digest: z.string(),
    code: z.string().optional(),
    data: z.string().optional(),
    pin: z.string().optional(),
    upstream: z.object({ git: z.string(), commit: z.string() }).optional(),
    params: z.looseObject({}).optional(),
    total: count,
  }),
  selection: z.object({
    filters: strings,
    shard: z
      .object({ index: z.int().positive(), count: z.int().positive() })
      .refine((shard) => shard.index <= shard.count, "the index is above the count")
      .nullable(),
    excludes: strings.optional(),
    rules: strings.optional(),
    profiles: strings.optional(),
    tags: strings.optional(),
  }),
  invocation: z.object({
    suite: z.string(),
    format: z.string().optional(),
    set: z.record(z.string(), z.string()).optional(),
    params: z.looseObject({}).optional(),
    origins: strings.optional(),
    noSkip: z.literal(true).optional(),
    require: level.optional(),
    revision: z.string().optional(),
    timeout: z.number().optional(),
    startTimeout: z.number().optional(),
    maxAnswer: count.optional(),
    jobs: count.optional(),
    headers: strings.optional(),
    known: strings.optional(),
    config: z.string().optional(),
    rerun: z.array(z.string()).optional(),
  }),
  requirements: z.object({
    profiles: z.record(z.string(), profileRule).optional(),
    capabilities: strings.optional(),
    emptyClaim: z.union([emptyClaim, z.object({ profiles: emptyClaim, capabilities: emptyClaim })]).optional(),
    claim: anything,
    openProfiles: z.boolean().optional(),
    groups: z.array(z.object({ profile: strings, capabilities: strings, cases: count })),
  }),
  rules: z.array(rule).optional(),
  cases: z.array(caseRecord),
  runs: z.array(run).min(1),
});
