import { equalityKey } from "../../base/json.ts";
import { parseJson } from "../../base/parse-json.ts";
import { firstOf, plural, preview } from "../../base/text.ts";
import { actionOf, type Contract } from "../contract.ts";
import { type ContractProblem, showCall, violation } from "../problem.ts";
import type { HostCall, WriteStep } from "../writer.ts";

const MOST_SHOWN = 4;

/** A JSON object or list matches any text of the same value. */
function sameText(actual: string, expected: string): boolean {
  if (actual === expected) return true;
  try {
    return /^\s*[{[]/.test(expected) && equalityKey(parseJson(actual)) === equalityKey(parseJson(expected));
  } catch {
    return false;
  }
}

/** Each argv that performs the step. The suite itself uses the first. */
export function commandsFor(contract: Contract, { action, args }: WriteStep): [string[], ...string[][]] {
  const { words = action.split(" "), jsonFlag } = actionOf(contract, action);
  const head = [...(contract.host.prefix ?? []), ...words];
  const plain = [...head, ...args];
  if (!jsonFlag) return [plain];
  return [[...plain, jsonFlag.flag], [...head, jsonFlag.flag, ...args], ...(jsonFlag.required ? [] : [plain])];
}

function sameWords(argv: readonly string[], command: readonly string[]): boolean {
  return command.length === argv.length && command.every((word, index) => sameText(argv[index] ?? "", word));
}

export function isCommandOf(contract: Contract, step: WriteStep, argv: readonly string[]): boolean {
  return commandsFor(contract, step).some((command) => sameWords(argv, command));
}

/** How a call differs from the step's command. */
export function callProblems(
  contract: Contract,
  step: WriteStep,
  { argv, input = "" }: Pick<HostCall, "argv" | "input">,
): ContractProblem[] {
  const [command] = commandsFor(contract, step);
  const messages: string[] = [];
  const { jsonFlag } = actionOf(contract, step.action);
  if (jsonFlag?.required && sameWords(argv, command.slice(0, -1)))
    messages.push(`left ${jsonFlag.flag} out of ${showCall(argv)}, and this action requires it`);
  else if (!isCommandOf(contract, step, argv))
    messages.push(`called ${showCall(argv)}, where the step is ${showCall(command)}`);
  if (!sameText(input, step.input ?? "")) {
    const [sent, wanted] = [input, step.input].map((text) => (text ? preview(text) : "nothing"));
    messages.push(`sent ${sent} on the stdin of ${showCall(argv)}, where the step has ${wanted}`);
  }
  return messages.map((message) => violation(`write() ${message}`));
}

function showCalls(calls: readonly HostCall[]): string {
  const shown = calls.map(({ argv }) => showCall(argv));
  return firstOf(shown, MOST_SHOWN).join(", ");
}

/** The step that a call is for, among several that run at once: by its whole command, or failing that by its stdin. */
export function stepOfCall(contract: Contract, steps: readonly WriteStep[], call: HostCall): WriteStep | undefined {
  return (
    steps.find((step) => callProblems(contract, step, call).length === 0) ??
    steps.find(({ input }) => input !== undefined && sameText(call.input ?? "", input))
  );
}

/** A write is exactly one call, reads included, and it is the step's own. */
export function checkOneCall(contract: Contract, step: WriteStep, calls: readonly HostCall[]): ContractProblem[] {
  const [only] = calls;
  if (only && calls.length === 1) return callProblems(contract, step, only);
  const message = only
    ? `made ${plural(calls.length, "call")}, where exactly one is allowed: ${showCalls(calls)}`
    : `made no call, where the step is ${showCall(commandsFor(contract, step)[0])}`;
  return [violation(`write() ${message}`)];
}
