import { match } from "../match/match.ts";
import type { Envelope } from "../model/adapter.ts";
import type { Ask, Case, CaseInfo, Gates, Judgement, Mismatch } from "../model/case.ts";
import type { Source } from "../model/errors.ts";

export type Judge = (
  envelope: Envelope,
  testCase: CallCase,
) => Mismatch[] | Judgement | Promise<Mismatch[] | Judgement>;

export const matchesExpect: Judge = (envelope, { expect, input }) => match(envelope, expect, input);

/** A case of one call. The judge is shared among cases, so that a large suite holds no closure for each. */
export class CallCase implements Case {
  readonly id: string;
  readonly source: Source;
  readonly gates: Gates;
  readonly tags: CaseInfo["tags"];
  readonly note: CaseInfo["note"];
  readonly operation: string;
  readonly input: unknown;
  readonly expect: unknown;
  readonly detail: CaseInfo["detail"];
  readonly #judge: Judge;

  constructor(info: CaseInfo & { operation: string }, judge: Judge = matchesExpect) {
    this.id = info.id;
    this.source = info.source;
    this.gates = info.gates;
    this.tags = info.tags;
    this.note = info.note;
    this.operation = info.operation;
    this.input = info.input === undefined ? {} : info.input;
    this.expect = info.expect;
    this.detail = info.detail;
    this.#judge = judge;
  }

  check(ask: Ask): Promise<Mismatch[] | Judgement> {
    return ask(this.operation, this.input).then((envelope) => this.#judge(envelope, this));
  }
}

const NO_GATES: Gates = {};
let lastGates = { key: "", gates: NO_GATES };

/** Leaves out what is empty, so that equal gates hash alike. Neighbouring cases mostly share theirs, and then share the object. */
export function gatesOf(
  profile: readonly string[] = [],
  capabilities: readonly string[] = [],
  rules: readonly string[] = [],
): Gates {
  if (profile.length + capabilities.length + rules.length === 0) return NO_GATES;
  const key = JSON.stringify([profile, capabilities, rules]);
  if (key !== lastGates.key) {
    const entries = Object.entries({ profile, capabilities, rules }).filter(([, names]) => names.length > 0);
    lastGates = { key, gates: Object.fromEntries(entries.map(([kind, names]) => [kind, [...new Set(names)]])) };
  }
  return lastGates.gates;
}
