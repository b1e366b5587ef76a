import { getOwn, isRecord, mapValues, withPlainNumbers } from "../../base/json.ts";
import { unknownName } from "../../base/suggest.ts";
import { runAssertion } from "../../match/assertion-outcome.ts";
import { maskPattern, maskStrings } from "../../match/masks.ts";
import { match, matchTagged } from "../../match/match.ts";
import { resolveShaping, type Shaping, type ShapingTables } from "../../match/shaping.ts";
import type { Envelope } from "../../model/adapter.ts";
import type { CaseInfo, Mismatch, StepInfo } from "../../model/case.ts";
import { toTagged } from "../../model/extended-values.ts";
import type { CallFields } from "../../model/schemas/case-file.ts";
import type { Assertion, CaseSettings, Mask } from "../../model/suite-definition.ts";
import { BUILT_IN_MASKS, BUILT_IN_PROJECTIONS } from "../commands/shaping.ts";
import type { Protocol } from "../protocols/protocol.ts";
import { forSuiteCode } from "../suite-code.ts";

const EQUALS = "envelope_equals";
const REJECTS = "envelope_error";
const ENVELOPE_KEYS = ["ok", "result", "error", "error_details"];

export type CallJudge = (
  envelope: Envelope,
  call: { input: unknown; expect: unknown },
) => Mismatch[] | Promise<Mismatch[]>;

/** How a call is judged, as its case's `detail` says it and the digest covers it. */
export type JudgingDetail = Pick<StepInfo, "assertion" | "masks" | "project">;

/** How values are matched, and how they pass to the suite's own code and back. */
export interface ValueRules {
  match(actual: unknown, pattern: unknown, input?: unknown): Mismatch[];
  toCode<T>(value: T): T;
  fromCode<T>(value: T): T;
}

const JSON_VALUES: ValueRules = { match, toCode: withPlainNumbers, fromCode: (value) => value };

const EXTENDED_VALUES: ValueRules = {
  match: matchTagged,
  toCode: (value) => forSuiteCode(value, "extended"),
  fromCode: <T>(value: T) => toTagged(value) as T,
};

/** `result?.x` is nothing on a rejection and `error?.x` on a success, so nothing passes only the kind of answer that was expected. */
function outcomeOfNothing({ ok }: Envelope, expect: unknown): Mismatch[] {
  const expected = !(isRecord(expect) && expect.ok === false);
  const advice = expected ? "; to accept a rejection, return true or expect {ok: false}" : "";
  return ok === expected
    ? []
    : [{ path: "ok", expected, actual: ok, message: `the assertion returned nothing${advice}` }];
}

/** A list that tells `onRead` when anything in it is looked at. */
function watched<Item>(items: Item[], onRead: () => void): Item[] {
  return new Proxy(items, {
    get(_, key) {
      onRead();
      return Reflect.get(items, key);
    },
  });
}

/**
 * The assertion gets copies, so it cannot change what the report shows. What it never looks at would be ignored, and so counts
 * as it stands: the mismatches that `match` gave it, and an `expect` that is a pattern for the envelope.
 */
function custom(name: string, assertion: Assertion, { match, toCode, fromCode }: ValueRules): CallJudge {
  return async (envelope, call) => {
    const { input, expect } = toCode({ input: call.input, expect: call.expect });
    const unread = new Set<Mismatch[]>();
    let isExpectUnread = isRecord(expect) && ENVELOPE_KEYS.some((key) => key in expect);
    const context = {
      input,
      get expect(): unknown {
        isExpectUnread = false;
        return expect;
      },
      match(actual: unknown, pattern: unknown): Mismatch[] {
        const found = match(fromCode(actual), fromCode(pattern), call.input);
        if (found.length === 0) return found;
        unread.add(found);
        return watched(toCode(found), () => unread.delete(found));
      },
    };
    const run = (): ReturnType<Assertion> => assertion(toCode(envelope), context);
    const mismatches = fromCode(await runAssertion(name, run, outcomeOfNothing(envelope, expect)));
    if (mismatches.length > 0) return mismatches;
    return [...unread, isExpectUnread ? match(envelope, call.expect, call.input) : []].flat();
  };
}

function shaped(judge: CallJudge, { masks, project }: Shaping): CallJudge {
  return (envelope, { input, expect }) => {
    const projected = envelope.ok ? project(envelope.result) : undefined;
    if (projected?.ok === false) return [{ path: "result", actual: envelope.result, message: projected.error }];
    const answer = projected ? { ...envelope, result: projected.value } : envelope;
    if (masks.length === 0) return judge(answer, { input, expect });
    return judge(maskStrings(answer, masks) as Envelope, { input, expect: maskPattern(expect, masks) });
  };
}

function describeMask({ pattern, replace }: Mask): string {
  return `${pattern} -> ${replace}`;
}

/** The assertions, masks and projections that a suite's calls may name. */
export class Judging {
  readonly values: ValueRules;
  readonly #judges = new Map<string, CallJudge>();
  readonly #equals: CallJudge;
  readonly #tables: ShapingTables;
  readonly #ownMasks: Readonly<Record<string, Mask>>;

  constructor(
    { assertions = {}, masks = {}, projections = {}, values }: CaseSettings,
    undecided?: Protocol["undecided"],
  ) {
    const rules = values ? EXTENDED_VALUES : JSON_VALUES;
    this.values = rules;
    this.#equals = (envelope, { input, expect = {} }) => {
      const mismatches = rules.match(envelope, expect, input);
      return (mismatches.length === 0 && undecided?.(envelope, expect)) || mismatches;
    };
    this.#judges.set(EQUALS, this.#equals);
    this.#judges.set(REJECTS, (envelope, call) =>
      envelope.ok ? match(envelope, { ok: false }) : this.#equals(envelope, call),
    );
    for (const [name, assertion] of Object.entries(assertions)) this.#judges.set(name, custom(name, assertion, rules));
    const own = mapValues(projections, (project) => (result: unknown) => rules.fromCode(project(rules.toCode(result))));
    this.#ownMasks = masks;
    this.#tables = { masks: { ...BUILT_IN_MASKS, ...masks }, projections: { ...BUILT_IN_PROJECTIONS, ...own } };
  }

  /** Puts together what a call names, and tells `flag` of each name that is unknown. */
  judgeFor({ assertion, masks, project }: CallFields, flag: (field: string, message: string) => void): CallJudge {
    const judge = this.#judges.get(assertion ?? EQUALS);
    if (!judge) flag("assertion", unknownName("assertion", String(assertion), this.#judges.keys()));
    if (!masks && !project) return judge ?? this.#equals;
    return shaped(
      judge ?? this.#equals,
      resolveShaping({ masks: masks ?? [], project: project ?? undefined }, this.#tables, flag),
    );
  }

  /** A mask of the suite's own stands here by its content, so that the digest follows it. */
  detailOf({ assertion, masks, project }: CallFields): JudgingDetail | undefined {
    const named = assertion === EQUALS ? undefined : (assertion ?? undefined);
    if (!named && !masks && !project) return undefined;
    const described = masks?.map((name) => {
      const mask = getOwn(this.#ownMasks, name);
      return mask ? describeMask(mask) : name;
    });
    return { assertion: named, masks: described, project: project ?? undefined };
  }

  /** An answer after the projection and the masks of the call that it answers. A result that the projection cannot read stays. */
  shapeAnswer(envelope: Envelope, testCase: CaseInfo, place: number): Envelope {
    return this.shape(envelope, testCase.steps?.[place] ?? testCase.detail ?? {});
  }

  shape(envelope: Envelope, detail: JudgingDetail): Envelope {
    const described = Object.values(this.#ownMasks).map((mask) => [describeMask(mask), mask]);
    const tables = { ...this.#tables, masks: { ...BUILT_IN_MASKS, ...Object.fromEntries(described) } };
    const { masks, project } = resolveShaping(detail, tables, () => {});
    const projected = envelope.ok && detail.project ? project(envelope.result) : undefined;
    const answer = projected?.ok ? { ...envelope, result: projected.value } : envelope;
    return masks.length > 0 ? (maskStrings(answer, masks) as Envelope) : answer;
  }
}

export function needsExpect({ assertion }: CallFields): boolean {
  return (assertion ?? EQUALS) === EQUALS;
}

/** What is wrong with a call's `expect` as a whole, given its assertion. */
export function expectationProblem(call: CallFields): string | undefined {
  const { assertion, expect } = call;
  if (expect === undefined || (!needsExpect(call) && assertion !== REJECTS)) return undefined;
  if (!isRecord(expect)) return "expect must be a pattern for the whole envelope, such as {ok: true, result: …}";
  return assertion === REJECTS && expect.ok === true ? `${REJECTS} cannot pass with expect.ok true` : undefined;
}
