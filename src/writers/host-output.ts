import { NestingError, outlineJson } from "../base/parse-json.ts";
import { clip, preview } from "../base/text.ts";
import { decodeUtf8 } from "../base/utf8.ts";
import { callContract, isRead, RETURNS } from "./call-contract.ts";
import type { ActionDefinition, Contract, Lookup, Printed, Read } from "./contract.ts";
import { type Attempted, type ContractProblem, ContractProblemError, showCall, violation } from "./problem.ts";
import type { FinishedCall, Program } from "./program.ts";
import type { HostCall } from "./writer.ts";

export interface HostDocument extends Printed {
  /** `empty` is JSON output for which the host printed nothing. */
  form: "json" | "text" | "empty";
}

export function describeEnding({ status, stderr }: HostCall): string {
  return `exit status ${status}${stderr.trim() && `, ${clip(stderr.trim(), 300)}`}`;
}

/** A host that was killed has no document, whatever it printed first. A read has no action. */
export function documentOf(
  { host }: Contract,
  call: FinishedCall,
  { output = host.output, schema }: Pick<ActionDefinition, "output" | "schema"> = {},
): Attempted<HostDocument> {
  const subject = `the call ${showCall(call.argv)}`;
  const { failure, stdout } = call;
  if (failure) return { ok: false, error: { ...failure, message: `${subject} did not finish: ${failure.message}` } };
  if (decodeUtf8(call.output.stdout) === undefined)
    return { ok: false, error: { kind: "protocol", message: `${subject} printed bytes that are not UTF-8` } };
  if (output === "text") return { ok: true, value: { form: "text", document: stdout, call } };
  const isEmpty = stdout.trim() === "";
  // Most keywords of a schema say nothing about null, so the default would pass for a document that was never printed.
  if (isEmpty && (!schema || host.empty !== undefined))
    return { ok: true, value: { form: "empty", document: structuredClone(host.empty ?? null), call } };
  try {
    // Contracts and schemas take ordinary numbers, so of our own parser only its limit is wanted.
    const document = JSON.parse(stdout);
    outlineJson(stdout);
    return { ok: true, value: { form: "json", document, call } };
  } catch (error) {
    if (error instanceof NestingError)
      return { ok: false, error: { kind: "limit", message: `${subject} printed JSON that is ${error.message}` } };
    const printed = isEmpty ? "nothing" : preview(stdout, 80);
    const advice = isEmpty ? ". If the host may print nothing, set the contract's host.empty" : "";
    return {
      ok: false,
      error: violation(`${subject} printed ${printed}, which is not JSON (${describeEnding(call)})${advice}`),
    };
  }
}

/** Undefined only when the host did what it was asked. */
export async function refusalOf(contract: Contract, printed: HostDocument): Promise<ContractProblem | undefined> {
  const { host } = contract;
  const { call, form } = printed;
  const byStatus = call.status === 0 ? undefined : describeEnding(call);
  // A host that failed and printed nothing has left no document in which the contract could find that out.
  const asks = host.refusal && !(form === "empty" && byStatus);
  const said = asks && (await callContract(contract, "host.refusal", RETURNS.refusal, () => host.refusal?.(printed)));
  if (said && !said.ok) return said.error;
  // An empty reason, as from a host that wrote nothing to stderr, says neither yes nor no.
  const why = said && said.value !== "" ? said.value : byStatus;
  return why ? violation(`the call ${showCall(call.argv)} was refused: ${why}`) : undefined;
}

/** Why a writer's read gave it nothing to show. It may read in a form that is not the contract's, such as plain text. */
export async function refusalOfRead(contract: Contract, call: FinishedCall): Promise<ContractProblem | undefined> {
  const printed = documentOf(contract, call);
  if (printed.ok) return refusalOf(contract, printed.value);
  return call.status === 0 ? undefined : printed.error;
}

/** Makes each read once, so it serves only for as long as nothing is written. */
export function createRead(contract: Contract, host: Program): Read {
  const calls = new Map<string, Promise<FinishedCall>>();
  return async (argv) => {
    if (argv.some((word) => typeof word !== "string"))
      throw new Error(`read() takes a list of strings, and was given ${preview(argv)}`);
    if (!(await isRead(contract, argv))) throw new Error(`${showCall(argv)} is not a read, by isRead()`);
    const key = JSON.stringify(argv);
    const call = calls.get(key) ?? host(argv);
    calls.set(key, call);
    const printed = documentOf(contract, await call);
    if (!printed.ok) throw new ContractProblemError(printed.error);
    const refusal = await refusalOf(contract, printed.value);
    if (refusal) throw new ContractProblemError(refusal);
    return printed.value.document;
  };
}

/** Asks one of the contract's lookups whether something is in the repository. */
export async function lookUp<T>(
  contract: Contract,
  name: string,
  lookup: Lookup<T>,
  subject: T,
  read: Read,
): Promise<ContractProblem[]> {
  const found = await callContract(contract, name, RETURNS.lookup, (calls) =>
    lookup(subject, calls.watch("read", read)),
  );
  if (!found.ok) return [found.error];
  if (found.value === true) return [];
  return [violation(`it is not in the repository${found.value ? `: ${found.value}` : ""}`)];
}
