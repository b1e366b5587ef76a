import * as z from "zod";
import { FAILURE_KINDS } from "./test-api.ts";

const text = z.string().optional();
const names = z.array(z.string()).optional();
const count = z.int().nonnegative();
const identity = { name: text, location: z.string() };
const logs = z.array(z.object({ location: z.string(), text: z.string() })).optional();
const failure = z.object({ kind: z.enum(FAILURE_KINDS), message: z.string(), actual: text, expected: text, logs });
const gates = z.object({ profile: names, capabilities: names, rules: names });
const ok = (value: z.ZodType): z.ZodType => z.object({ status: z.literal("ok"), value });

/** By the type of the step. */
export const TESTING_STEPS: Record<string, z.ZodType> = {
  test_result: z.object({
    result: ok(
      z.discriminatedUnion("status", [
        z.object({ ...identity, status: z.literal("pass"), error: z.never().optional() }),
        z.object({ ...identity, status: z.literal("fail"), error: failure.optional() }),
      ]),
    ),
    extra: z.object({ output: text, text, gates: gates.optional(), compared: z.object({}).optional() }).optional(),
  }),
  testing_boundary: z.object({ result: ok(z.object({ tests: count, failed: count })) }),
};
