import * as z from "zod";
import { isRecord, type JsonObject } from "../base/json.ts";
import { limits } from "../base/limits.ts";
import type { Problem } from "../base/problem.ts";
import { readJsonLines } from "../files/json-file.ts";
import { fileError } from "../files/read.ts";
import { type Call, type ErrorReason, failureFrom, type Reply } from "../model/adapter.ts";
import type { Result } from "../model/result.ts";
import { resultSchema } from "../model/schemas/report-file.ts";
import { toLine, toReply } from "./wire.ts";

// JSON Lines: the claim, a line for each call and for each kept verdict, and last the problems of the run, so that a replay is as red as the run was.

const VERSION = 1;

export interface RecordedCall extends Call {
  caseId?: string;
  reply: Reply;
  /** Where a public text was hidden in its place: tells this input from one with another text there. */
  inputHash?: string;
}

/** The result of a case that its calls would not give again, since secrets were hidden in them. */
export interface KeptVerdict {
  stamp: string;
  result: Result;
  /** Its calls do give it, but only in a replay that has some value for each secret in its inputs. */
  isSpare?: true;
}

export interface Recording {
  claim?: JsonObject;
  calls: RecordedCall[];
  verdicts: KeptVerdict[];
  problems: Problem[];
}

/** zod would copy an object, and lose the order of its keys. */
const object = z.custom<JsonObject>(isRecord);
const call = {
  case: z.string().optional(),
  operation: z.string(),
  input: z.unknown().optional(),
  inputHash: z.string().optional(),
};
const firstLine = z.object({ concordat: z.unknown(), recording: z.literal(true), claim: object.optional() });
const laterLine = z.union([
  z.object({ ...call, reply: object }),
  z.object({
    ...call,
    failed: z.object({
      kind: z.enum(["threw", "crash", "timeout", "protocol", "limit"]),
      message: z.string(),
      cause: z.custom<ErrorReason["cause"]>(isRecord).optional(),
      stderr: z.string().optional(),
    }),
  }),
  z.object({
    stamp: z.string(),
    isSpare: z.literal(true).optional(),
    result: z.custom<Result>((value) => resultSchema.safeParse(value).success),
  }),
  z.object({ problems: z.array(z.object({ kind: z.string(), message: z.string() })) }),
]);

export function claimLine(claim: JsonObject | undefined): string {
  return toLine({ concordat: VERSION, recording: true, claim });
}

export function callLine({ caseId, operation, input, inputHash, reply }: RecordedCall): string {
  const outcome =
    reply.kind === "error"
      ? { failed: reply.reason }
      : { reply: reply.kind === "answer" ? reply.envelope : { unavailable: reply.message } };
  return toLine({ case: caseId, operation, input, inputHash, ...outcome });
}

export function verdictLine(verdict: KeptVerdict): string {
  return toLine(verdict);
}

export function problemsLine(problems: readonly Problem[]): string {
  return toLine({ problems });
}

/** Throws `FileError`. */
export async function readRecording(file: string): Promise<Recording> {
  const calls: RecordedCall[] = [];
  const verdicts: KeptVerdict[] = [];
  let head: z.infer<typeof firstLine> | undefined;
  let problems: Problem[] | undefined;
  const take = (value: unknown, { line }: { line: number }): void => {
    const refuse = (message: string): never => {
      throw fileError(file, message, line);
    };
    if (!head) {
      head = firstLine.safeParse(value).data ?? refuse("is not a recording. Make one with --record FILE.");
      if (head.concordat !== VERSION)
        refuse(`has recording format ${String(head.concordat)}, newer than this Concordat reads. Upgrade Concordat.`);
      return;
    }
    if (problems) refuse("comes after the recording's last line. Record the run again.");
    const entry = laterLine.safeParse(value).data ?? refuse("is not a recorded call. Record the run again.");
    if ("problems" in entry) problems = entry.problems;
    else if ("stamp" in entry) verdicts.push(entry);
    else {
      const reply = "reply" in entry ? toReply(entry.reply) : failureFrom(entry.failed);
      calls.push({
        caseId: entry.case,
        operation: entry.operation,
        input: entry.input,
        inputHash: entry.inputHash,
        reply,
      });
    }
  };
  await readJsonLines(file, take, limits.nesting + 10);
  if (!head) throw fileError(file, "is empty. Make a recording with --record FILE.");
  if (!problems) throw fileError(file, "is cut short: its last line is missing. Record the run again.");
  return { claim: head.claim, calls, verdicts, problems };
}
