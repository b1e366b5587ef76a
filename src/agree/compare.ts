import { messageOf, UsageError } from "../base/errors.ts";
import { preview } from "../base/text.ts";
import type { Call, ErrorReason, Reply } from "../model/adapter.ts";
import type { CaseInfo } from "../model/case.ts";
import type { AnswerGroup, NotComparedCause } from "./result.ts";
import type { AnswerComparer, Exchange } from "./same-answer.ts";

/** What one implementation made of one input. Exchanges are keyed so that the same call has the same key on every response. */
export type Response = { name: string } & (
  | { kind: "answered"; exchanges: ReadonlyMap<string, Exchange> }
  | { kind: "errored"; reason: ErrorReason; call?: Call }
  | { kind: "silent"; cause: NotComparedCause }
);

export type Answered = Response & { kind: "answered" };
export type Errored = Response & { kind: "errored" };

export type AnswerComparison = { responses: readonly Response[] } & (
  | { kind: "not-compared"; cause: NotComparedCause }
  | { kind: "agreed"; answered: Answered[]; partly: boolean }
  | { kind: "differing"; groups: Answered[][]; errorGroups: Errored[][]; partly: boolean }
);

export type Differing = AnswerComparison & { kind: "differing" };

export function responseOfError(name: string, reason: ErrorReason, call?: Call): Response {
  return reason.kind === "not-run"
    ? { name, kind: "silent", cause: "not-run" }
    : { name, kind: "errored", reason, call };
}

export function responseOfReply(name: string, call: Call, reply: Reply): Response {
  if (reply.kind === "error") return responseOfError(name, reply.reason, call);
  if (reply.kind === "unavailable") return { name, kind: "silent", cause: "unavailable" };
  return { name, kind: "answered", exchanges: new Map([["", { call, envelope: reply.envelope, place: 0 }]]) };
}

/** Each item joins the first group with all of whose members it is alike, since likeness need not be transitive. */
function partition<T>(items: readonly T[], alike: (a: T, b: T) => boolean): T[][] {
  const groups: T[][] = [];
  for (const item of items) {
    const group = groups.find((members) => members.every((member) => alike(member, item)));
    if (group) group.push(item);
    else groups.push([item]);
  }
  return groups.sort((a, b) => b.length - a.length);
}

function differsAt(key: string, a: Answered, b: Answered, comparer: AnswerComparer, testCase?: CaseInfo): boolean {
  const [mine, theirs] = [a.exchanges.get(key), b.exchanges.get(key)];
  if (!mine || !theirs) return false;
  try {
    return !comparer.same(mine, theirs, testCase);
  } catch (error) {
    throw new UsageError(
      `The format could not compare the answers of ${a.name} and ${b.name} to ${preview(mine.call.input)}: ${messageOf(error)}. Fix its \`sameAnswer\`.`,
    );
  }
}

function sharesACall(a: Answered, b: Answered): boolean {
  return a !== b && [...a.exchanges.keys()].some((key) => b.exchanges.has(key));
}

/** An error says more than a refusal does. */
function causeOf(responses: readonly Response[]): NotComparedCause {
  const errored = responses.find((response) => response.kind === "errored");
  return errored?.reason.kind ?? responses.find((response) => response.kind === "silent")?.cause ?? "unavailable";
}

/** An input is compared when two answered the same call, or when one answered and another had an error. */
export function compare(
  responses: readonly Response[],
  comparer: AnswerComparer,
  testCase?: CaseInfo,
): AnswerComparison {
  const errored = responses.filter((response) => response.kind === "errored");
  const answering = responses.filter((response) => response.kind === "answered");
  const answered = answering.filter((one) => errored.length > 0 || answering.some((other) => sharesACall(one, other)));
  if (answered.length === 0) return { responses, kind: "not-compared", cause: causeOf(responses) };
  const partly =
    answered.length < responses.length || new Set(answered.map(({ exchanges }) => exchanges.size)).size > 1;
  const groups = partition(
    answered,
    (a, b) => ![...a.exchanges.keys()].some((key) => differsAt(key, a, b, comparer, testCase)),
  );
  if (groups.length === 1 && errored.length === 0) return { responses, kind: "agreed", answered, partly };
  const errorGroups = partition(errored, (a, b) => a.reason.kind === b.reason.kind);
  return { responses, kind: "differing", groups, errorGroups, partly };
}

/** Equal for inputs that split the implementations the same way: the same groups, which accept, reject or break alike. */
export function signatureOf({ groups, errorGroups }: Differing): string {
  const names = (responses: readonly Response[]): string[] => responses.map(({ name }) => name);
  return JSON.stringify([
    groups.map((group) => [names(group), [...(group[0]?.exchanges.values() ?? [])].map(({ envelope }) => envelope.ok)]),
    errorGroups.map((responses) => [names(responses), responses[0]?.reason.kind]),
  ]);
}

/** The calls on which the groups differ, with their keys, and each group's answers to them. */
export function describeDifference(
  { groups, errorGroups }: Differing,
  comparer: AnswerComparer,
  testCase?: CaseInfo,
): { keys: string[]; calls: Call[]; groups: AnswerGroup[] } {
  const responses = groups.flat();
  const callAt = new Map<string, Call>();
  for (const { exchanges } of responses)
    for (const [key, { call }] of exchanges) if (!callAt.has(key)) callAt.set(key, call);
  const differing = [...callAt.keys()].filter((key) =>
    responses.some((a, index) => responses.slice(index + 1).some((b) => differsAt(key, a, b, comparer, testCase))),
  );
  const keys = differing.length > 0 ? differing : [...callAt.keys()];
  const described: AnswerGroup[] = [
    ...groups.map((group) => {
      const given = keys.map((key) => group.find(({ exchanges }) => exchanges.has(key))?.exchanges.get(key));
      return {
        implementations: group.map(({ name }) => name),
        answers: given.map((exchange) => exchange?.envelope),
        compared: given.map((exchange) => exchange && comparer.shaped(exchange, testCase)),
      };
    }),
    ...errorGroups.map((alike) => ({
      implementations: alike.map(({ name }) => name),
      answers: [],
      error: alike[0]?.reason,
    })),
  ];
  return { keys, calls: keys.map((key) => callAt.get(key) as Call), groups: described };
}
