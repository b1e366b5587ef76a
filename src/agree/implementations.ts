import type { Problem } from "../base/problem.ts";
import { plural } from "../base/text.ts";
import type { Call } from "../model/adapter.ts";
import type { Gates } from "../model/case.ts";
import { type Claimed, gate, resolveClaim } from "../model/claim.ts";
import type { Suite } from "../model/suite.ts";
import type { RunningImplementation } from "../run/session.ts";
import { type AnswerComparison, compare, type Response, responseOfReply } from "./compare.ts";
import { type Input, tryCallOf } from "./inputs/input.ts";
import type { AnswerComparer } from "./same-answer.ts";

/** An implementation is asked no more once its timeouts add up to this. They are counted, so that no clock decides. */
const TIMEOUT_BUDGET = { ms: 30_000, fewestTimeouts: 3, mostTimeouts: 100 };

interface Member {
  name: string;
  started: RunningImplementation;
  claimed: Claimed;
  timeouts: number;
  isGivenUp: boolean;
}

/** Puts inputs that belong to no case to all the implementations. */
export class Implementations {
  readonly comparer: AnswerComparer;
  readonly problems: Problem[] = [];
  readonly #members: Member[];
  readonly #mostTimeouts: number;

  constructor(all: readonly RunningImplementation[], suite: Suite, comparer: AnswerComparer, timeoutMs: number) {
    this.comparer = comparer;
    const affordable = Math.ceil(TIMEOUT_BUDGET.ms / timeoutMs);
    this.#mostTimeouts = Math.min(Math.max(affordable, TIMEOUT_BUDGET.fewestTimeouts), TIMEOUT_BUDGET.mostTimeouts);
    this.#members = all.map((started) => ({
      name: started.implementation.name,
      started,
      claimed: resolveClaim(started.claim, suite),
      timeouts: 0,
      isGivenUp: false,
    }));
  }

  get timeouts(): number {
    return this.#members.reduce((sum, member) => sum + member.timeouts, 0);
  }

  /** Fewer than two implementations are left to ask. */
  get areTooFew(): boolean {
    return this.#members.filter((member) => !member.isGivenUp).length < 2;
  }

  /** The implementations whose claims let these gates through. */
  claimants(gates: Gates): string[] {
    return this.#members.filter(({ claimed }) => !gate(gates, claimed)).map(({ name }) => name);
  }

  /** Undefined for an input that makes no call. */
  async compareOn(input: Input): Promise<AnswerComparison | undefined> {
    const call = tryCallOf(input);
    if (!call) return undefined;
    const responses = await Promise.all(this.#members.map((member) => this.#askOne(member, call, input.gates)));
    return compare(responses, this.comparer, input.model);
  }

  async #askOne(member: Member, call: Call, gates: Gates): Promise<Response> {
    const { name, claimed, started } = member;
    const cause = member.isGivenUp ? "not-run" : gate(gates, claimed)?.kind;
    if (cause) return { name, kind: "silent", cause };
    const response = responseOfReply(name, call, await started.adapter.call(call.operation, call.input));
    if (response.kind === "errored" && response.reason.kind === "timeout" && ++member.timeouts === this.#mostTimeouts)
      await this.#giveUpOn(member);
    // The supervisor has given up on it and says why, or the run was interrupted.
    if (response.kind === "silent" && response.cause === "not-run" && started.implementation.target.kind !== "replay")
      member.isGivenUp = true;
    return response;
  }

  /** Closing it also ends the calls that still wait behind the one that hung. */
  async #giveUpOn(member: Member): Promise<void> {
    member.isGivenUp = true;
    this.problems.push({
      kind: "gave-up",
      message: `${member.name}: it hung on ${plural(member.timeouts, "input")}, so it was not given the rest. Fix that, or change --timeout.`,
    });
    await member.started.close();
  }
}
