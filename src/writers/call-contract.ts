import { isAbsolute, posix } from "node:path";
import * as z from "zod";
import { messageOf, UsageError } from "../base/errors.ts";
import { isRecord } from "../base/json.ts";
import { describeNonJson } from "../base/json-value.ts";
import { preview } from "../base/text.ts";
import { checkValue, fields } from "../model/schemas/common.ts";
import type { Contract } from "./contract.ts";
import { type Attempted, ContractProblemError, showCall } from "./problem.ts";
import { WatchedCalls } from "./watched-calls.ts";

/** Ends the run, since no verdict on a writer could be trusted. */
export class BrokenContract extends UsageError {
  constructor({ name }: Contract, mistake: string) {
    super(`the contract "${name}" is broken: ${mistake}`);
  }
}

const digest = z.string({ error: "expected a digest, as text" }).min(1, "a digest must not be empty");

const reportedRef = fields({
  ref: z.string().regex(/^(HEAD$|refs\/)/, "expected HEAD, or a full name such as refs/heads/main"),
  // An `at` that is there but undefined comes from a field that the output lacks, and must not mean "anywhere".
  at: z
    .string()
    .regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/, "expected an object's full id")
    .exactOptional(),
});

const reportedFile = z
  .string()
  .refine((path) => !isAbsolute(path), "expected a path relative to the workspace")
  .refine((path) => !posix.normalize(path).startsWith("../"), "expected a path inside the workspace");

const argument = z.string().refine((word) => !word.includes("\0"), "no program can be given a NUL in an argument");

/** What each kind of a contract's functions must return. */
export const RETURNS = {
  params: z.record(z.string(), z.unknown(), { error: "expected an object" }),
  argv: fields({ args: z.array(argument), input: z.string().optional() }),
  reports: fields({ files: z.array(reportedFile).optional(), refs: z.array(reportedRef).optional() }),
  refusal: z.string({ error: "expected the reason as text, or undefined" }).nullish(),
  digest,
  // This is often a part of the host's own document. Both fields are required, so a misspelled one is noticed.
  conflict: z.looseObject({ expected: digest, digest }).nullish(),
  isRead: z.boolean({ error: "expected true or false" }),
  lookup: z.union([z.boolean(), z.string()], { error: "expected true, or a sentence that says what is missing" }),
};

function isMissing(value: unknown): boolean {
  return value === undefined || value === null || value === "";
}

/**
 * Awaits one of the contract's functions, and checks what it returns. A throw or a wrong value may come from a write that
 * failed, so it is a `Mistake`. What no input explains rejects with `BrokenContract` at once.
 */
export async function callContract<T>(
  contract: Contract,
  name: string,
  returns: z.ZodType<T>,
  work: (calls: WatchedCalls) => unknown,
): Promise<Attempted<T>> {
  const calls = new WatchedCalls();
  const requireRightCalls = (): void => {
    if (calls.misuse) throw new BrokenContract(contract, `${name}() ${calls.misuse}`);
  };
  const mistake = (what: string, isWrongType = false): Attempted<T> => ({
    ok: false,
    error: { kind: "mistake", message: `the contract's ${name}() ${what}`, isWrongType },
  });
  let value: unknown;
  try {
    value = await calls.settle(work(calls));
  } catch (error) {
    if (error instanceof BrokenContract) throw error;
    if (error instanceof ContractProblemError) return { ok: false, error: error.problem };
    requireRightCalls();
    if (error instanceof ReferenceError) throw new BrokenContract(contract, `${name}() threw: ${error.message}`);
    return mistake(`threw: ${messageOf(error)}`);
  }
  requireRightCalls();
  // A schema takes a Set, a Map or a generator for an object without fields.
  const opaque = isRecord(value) && describeNonJson(value, "serialisable");
  if (opaque) throw new BrokenContract(contract, `${name}() returned ${opaque}, which is not a plain object`);
  const checked = checkValue(returns, value);
  if (checked.ok) return { ok: true, value: value as T };
  const causes = checked.error.map(({ message }) => message).join("; ");
  const what = `returned ${value === undefined ? "undefined" : preview(value)}: ${causes}`;
  const issues = returns.safeParse(value, { reportInput: true }).error?.issues ?? [];
  if (issues.some(({ code }) => code === "unrecognized_keys") || Object.is(returns, RETURNS.lookup))
    throw new BrokenContract(contract, `${name}() ${what}`);
  // A digest is one value of a document, and all else is something that the function builds.
  const mayBeMissing = ({ input, path }: z.core.$ZodIssue): boolean =>
    isMissing(input) && (path.length > 0 || Object.is(returns, digest));
  return mistake(what, !issues.every(mayBeMissing));
}

/** A writer may make any call, so the contract must have an answer for each. Rejects with `BrokenContract`. */
export async function isRead(contract: Contract, argv: readonly string[]): Promise<boolean> {
  const answer = await callContract(contract, "isRead", RETURNS.isRead, () => contract.isRead([...argv]));
  if (answer.ok) return answer.value;
  throw new BrokenContract(contract, `for the call ${showCall(argv)}, ${answer.error.message}`);
}

export async function writesAmong<Call extends { argv: string[] }>(
  contract: Contract,
  calls: readonly Call[],
): Promise<Call[]> {
  const areReads = await Promise.all(calls.map(({ argv }) => isRead(contract, argv)));
  return calls.filter((_, index) => !areReads[index]);
}
