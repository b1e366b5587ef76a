import * as z from "zod";
import { isRecord, type JsonObject } from "../base/json.ts";
import type { AgreementHooks } from "../model/agreement-hooks.ts";
import { agreementSettings } from "../model/schemas/agreement-settings.ts";
import { auditSettings, regex, spec } from "../model/schemas/audit-settings.ts";
import { code, fields, name, names, text } from "../model/schemas/common.ts";
import type {
  Assertion,
  CaseFiles,
  CommandDefinition,
  Projection,
  RevisionDefinition,
} from "../model/suite-definition.ts";
import type { SuiteDefinition } from "./define-suite.ts";
import { PROTOCOL_NAMES } from "./protocols/registry.ts";

const profileRule = fields({
  implies: names.optional().describe("Profiles that a claim of this one also satisfies"),
  needs: fields({ capabilities: names.optional(), profiles: names.optional(), anotherProfile: z.boolean().optional() })
    .optional()
    .describe("What a claim of this profile must also list"),
});

const caseFiles = fields({
  files: names,
  as: z.enum(["data", "text", "bytes"]).optional(),
  map: code<CaseFiles["map"]>().optional(),
});

const mask = fields({
  pattern: regex,
  replace: text,
});

const variables = z.record(z.string(), z.union([text, z.boolean().transform(String)]));

/** zod would copy an object, and lose the order of its keys. */
const record = z.custom<JsonObject>(isRecord, "expected names and values").meta({ type: "object" });

const revision = z.union(
  [
    fields({ name, spec: z.union([spec, names.transform((files) => ({ files }))]).optional() }),
    name.transform((one): RevisionDefinition => ({ name: one })),
  ],
  { error: "expected a name, or { name, spec }" },
);

/** Keys that say how the suite is loaded. */
export const loadingKeys = {
  $schema: z.string().optional(),
  format: name.optional().describe("The format of the cases, where the layout does not tell"),
  path: name.optional().describe("Where the cases of another format are, relative to this file"),
  upstream: fields({
    git: name.describe("The repository's address, or its path from this file"),
    commit: name.pipe(
      z
        .string()
        .regex(
          /^([\da-f]{40}|[\da-f]{64})$/i,
          "expected a full hash, since a branch, a tag or a short hash can change its meaning. `git rev-parse NAME` in a clone gives it",
        )
        .toLowerCase(),
    ),
  })
    .optional()
    .describe("A commit of a git repository, in which `cases.files` and `path` start"),
  set: variables.optional().describe("Format options"),
};

/** Keys that only some formats read, through their `suiteFile`. */
export const formatKeys = {
  cases: z
    .union(
      [
        names,
        caseFiles,
        z.array(z.union([z.looseObject({}), z.string().min(1)], { error: "expected a case or a glob" })),
      ],
      {
        error: "expected globs, a list of cases, or { files, map }",
      },
    )
    .optional()
    .describe("Globs of the case files, relative to this file, the cases themselves, or both"),
  before: z.array(z.unknown()).optional().describe("Steps that open every case"),
  params: record.optional().describe("Parameters and their defaults, for $param and --set"),
  request: record.optional().describe("Defaults for every request; headers are merged"),
  assertions: z.record(z.string(), code<Assertion>()).optional(),
  masks: z.record(z.string(), mask).optional().describe("Named replacements for volatile text"),
  projections: z.record(z.string(), code<Projection>()).optional(),
  comparisons: z.record(z.string(), code<(...values: never[]) => unknown>()).optional(),
  hosts: z.record(z.string(), z.unknown()).optional(),
};

/** Keys that override what the format says of its suite. */
const overridingKeys = {
  name: name.optional(),
  version: name.optional().describe("The version of the spec that the suite tests"),
  profiles: z
    .union([
      z.record(
        z.string(),
        profileRule.nullable().transform((rule) => rule ?? {}),
      ),
      z.array(name).transform((list) => Object.fromEntries(list.map((profile) => [profile, {}]))),
    ])
    .optional(),
  capabilities: names.optional(),
  emptyClaim: z.enum(["all", "none"]).optional().describe("What a missing or empty list in a claim stands for"),
  claim: z.unknown().optional().describe("A pattern that every claim must match"),
  skips: z.record(z.string(), names).optional().describe("By implementation: exactly the cases that it skips"),
  revisions: z.array(revision).min(1, "must not be empty").optional().describe("The spec's versions, oldest first"),
  protocol: z
    .enum(PROTOCOL_NAMES)
    .optional()
    .describe("What the implementation speaks, in place of the adapter protocol"),
  values: z.literal("extended").optional().describe("Let NaN, the infinities, -0 and bytes cross the wire"),
  env: variables.optional().describe("Variables for every implementation that is started"),
  fresh: z.boolean().optional().describe("Give every case a new process"),
  command: fields({ call: code<CommandDefinition["call"]>(), answer: code<CommandDefinition["answer"]>() }).optional(),
  sameAnswer: code<NonNullable<AgreementHooks["sameAnswer"]>>().optional(),
  ...auditSettings,
  ...agreementSettings,
};

export const suiteFileSchema = fields({ ...overridingKeys, ...loadingKeys, ...formatKeys } satisfies Record<
  keyof SuiteDefinition | "$schema",
  z.ZodType
>);

export type SuiteFileSettings = z.output<typeof suiteFileSchema>;
