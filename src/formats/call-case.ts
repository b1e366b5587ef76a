import type { Source } from "../base/problem.ts";
import { match, matchTagged } from "../match/match.ts";
import type { Envelope } from "../model/adapter.ts";
import {
  type Ask,
  type Case,
  type CaseInfo,
  type Gates,
  infoOf,
  type Judgement,
  type Mismatch,
  type OneCall,
} from "../model/case.ts";

export type Judge = (
  envelope: Envelope,
  testCase: CallCase,
) => Mismatch[] | Judgement | Promise<Mismatch[] | Judgement>;

export const matchesExpect: Judge = (envelope, { expect, input }) => match(envelope, expect, input);

export const matchesTagged: Judge = (envelope, { expect, input }) => matchTagged(envelope, expect, input);

/** Fields that most cases lack, and that therefore take no room in them. */
export const RARE_FIELDS = [
  "level",
  "since",
  "until",
  "formerly",
  "timeoutMs",
  "fresh",
  "baselines",
  "unusable",
] as const;

/** A case of one call. The judge is shared among cases, so that a large suite holds no closure for each. */
export class CallCase implements Case {
  readonly id: string;
  readonly source: Source;
  readonly gates: Gates;
  readonly tags: CaseInfo["tags"];
  readonly note: CaseInfo["note"];
  readonly skip: CaseInfo["skip"];
  readonly operation: string;
  readonly input: unknown;
  readonly expect: unknown;
  readonly detail: CaseInfo["detail"];
  declare readonly unusable: Case["unusable"];
  readonly #judge: Judge;

  constructor(info: Omit<Case, "check" | "sequence"> & { operation: string }, judge: Judge = matchesExpect) {
    this.id = info.id;
    this.source = info.source;
    this.gates = info.gates;
    this.tags = info.tags;
    this.note = info.note;
    this.skip = info.skip;
    this.operation = info.operation;
    this.input = info.input === undefined ? {} : info.input;
    this.expect = info.expect;
    this.detail = info.detail;
    for (const key of RARE_FIELDS) if (info[key] !== undefined) Object.assign(this, { [key]: info[key] });
    this.#judge = judge;
  }

  get makesOneCall(): boolean {
    return true;
  }

  /** A program may have replaced the `check` of a case that it loaded. */
  get oneCall(): OneCall | undefined {
    return this.check === CallCase.prototype.check ? this : undefined;
  }

  judge(envelope: Envelope): ReturnType<Judge> {
    return this.#judge(envelope, this);
  }

  check(ask: Ask): Promise<Mismatch[] | Judgement> {
    return ask(this.operation, this.input).then((envelope) => this.judge(envelope));
  }
}

/** A copy of a case of any class, with some fields changed. */
export function changedCase(testCase: Case, changes: Partial<Case>): Case {
  const { stateful, makesOneCall } = testCase;
  return { ...testCase, ...infoOf(testCase), stateful, makesOneCall, check: (ask) => testCase.check(ask), ...changes };
}

type NameList = readonly string[] | null | undefined;

const NO_GATES: Gates = {};
const MOST_SHARED_GATES = 10_000;
const sharedGates = new Map<string, Gates>();

/** Each name follows its length, so that no two lists have one key. */
function keyOf(names: NameList): string {
  let key = "";
  for (const name of names ?? []) key += `${name.length}:${name}`;
  return key;
}

/** Leaves out what is empty, so that equal gates hash alike. Cases with the same gates share the object, to save memory. */
export function gatesOf(profile?: NameList, capabilities?: NameList, rules?: NameList): Gates {
  if (!profile?.length && !capabilities?.length && !rules?.length) return NO_GATES;
  const key = `${keyOf(profile)}|${keyOf(capabilities)}|${keyOf(rules)}`;
  let gates = sharedGates.get(key);
  if (!gates) {
    const entries = Object.entries({ profile, capabilities, rules }).filter(([, names]) => names?.length);
    gates = Object.fromEntries(entries.map(([kind, names]) => [kind, [...new Set(names)]]));
    if (sharedGates.size >= MOST_SHARED_GATES) sharedGates.clear();
    sharedGates.set(key, gates);
  }
  return gates;
}
