import * as z from "zod";
import { UsageError } from "../base/errors.ts";
import { unknownName } from "../base/suggest.ts";
import { checkValue, fields } from "../model/schemas/common.ts";
import type { Contract } from "./contract.ts";
import { commandWords } from "./define-contract.ts";
import { anchorHost } from "./host-command.ts";
import type { WriterOptions } from "./writer.ts";

export const DEFAULT_TIMEOUT_MS = 120_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface WriterSettings {
  actions: ReadonlySet<string>;
  /** `is` is the writer's own statement, so a wrong one is a problem of the state check and not bad usage. */
  privateState: readonly { path: string; is?: unknown }[];
  command: readonly string[];
  timeoutMs: number;
}

function problemsWith(contract: Contract, options: WriterOptions): string[] {
  const { commandOption } = contract.host;
  const schema = fields({
    actions: z.array(z.string()).min(1, "must not be empty. Leave it out to mean every action.").optional(),
    privateState: z.array(fields({ path: z.string(), is: z.unknown().optional() })).optional(),
    command: commandWords.optional(),
    ...(commandOption && { [commandOption]: commandWords.optional() }),
    timeoutMs: z.number().positive("must be more than 0").optional(),
  });
  const checked = checkValue(schema, options);
  if (!checked.ok) return checked.error.map(({ message }) => message);
  if (commandOption && options.command && options[commandOption])
    return [`command and ${commandOption} are two names of one option. Give only one.`];
  const names = Object.keys(contract.actions);
  const unknown = (options.actions ?? []).filter((name) => !names.includes(name));
  return unknown.map((name) => `actions: ${unknownName("action", name, names)}`);
}

/** Throws `UsageError`. */
export function resolveSettings(contract: Contract, options: WriterOptions): WriterSettings {
  const problems = problemsWith(contract, options);
  if (problems.length > 0) throw new UsageError(["the writer's options are wrong:", ...problems].join("\n  "));
  const { command, commandOption } = contract.host;
  return {
    actions: new Set(options.actions ?? Object.keys(contract.actions)),
    privateState: options.privateState ?? [],
    command: anchorHost(options.command ?? (commandOption && options[commandOption]) ?? command, "."),
    timeoutMs: Math.min(Math.ceil(options.timeoutMs ?? DEFAULT_TIMEOUT_MS), LONGEST_TIMER_MS),
  };
}
