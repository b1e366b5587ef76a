import {
  type Adapter,
  type Caller,
  CLAIM_OPERATION,
  type ErrorReason,
  type Findings,
  failure,
  type Problem,
  type Reply,
} from "../model/adapter.ts";
import { UsageError } from "../model/errors.ts";
import { equalityKey, isRecord, type JsonObject } from "../model/json.ts";
import { type Job, Lane } from "./lane.ts";
import { FROM_METADATA } from "./serve-module.ts";
import type { Transport } from "./transport.ts";

export interface SupervisorOptions {
  /** Names the implementation in messages. */
  label: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

/** Giving up is counted in strikes, weighted by the time that a fault wastes. */
const STRIKES = { fault: 1, timeout: 4, failedStart: 7, inARow: 20, inAll: 1000 };
const MOST_PROBLEMS_OF_A_KIND = 10;

export class StartError extends UsageError {
  readonly reason: ErrorReason;
  /** What happened, without the advice. */
  readonly what: string;

  constructor(label: string, reason: ErrorReason) {
    const advice =
      reason.kind === "timeout"
        ? "Flush stdout after each reply, or raise --timeout if it is slow to start."
        : "Check it with `concordat probe`.";
    const evidence = reason.stderr
      ? `\n${reason.stderr
          .split("\n")
          .slice(-12)
          .map((line) => `  │ ${line}`)
          .join("\n")}`
      : "";
    const what = `asked for ${CLAIM_OPERATION}, ${reason.message}.${evidence}`;
    super(`${label} did not start: ${what}\n${advice}`);
    this.what = what;
    this.reason = reason;
  }
}

/** A case waiting for a lane to itself. It gets none when the run is over. */
type Lease = (lane: Lane | undefined) => void;

/** Owns time, restarts and blame for every transport. */
export class Supervisor implements Adapter {
  readonly #options: SupervisorOptions;
  readonly #transport: Transport;
  readonly #lanes: Lane[];
  readonly #findings: Findings = { problems: [], warnings: [] };
  #queue: (Job | Lease)[] = [];
  #next = 0;
  #lastId = 0;
  #strikesInARow = 0;
  #strikesInAll = 0;
  #claim: Promise<JsonObject | undefined> | undefined;
  #abandoned: Reply | undefined;
  #closing: Promise<unknown> | undefined;
  readonly #interrupt = (): void => this.#abandon("the run was interrupted");

  constructor(transport: Transport, options: SupervisorOptions) {
    this.#options = options;
    this.#transport = transport;
    const owner = {
      transport,
      timeoutMs: options.timeoutMs,
      nextId: () => ++this.#lastId,
      wake: () => this.#dispatch(),
      answered: () => void (this.#strikesInARow = 0),
      faulted: (reason: ErrorReason, starting: boolean) => this.#strike(reason, starting),
      problem: (kind: string, message: string) => note(this.#findings.problems, kind, message),
      logged: () =>
        note(
          this.#findings.warnings,
          "log-lines",
          "the adapter printed lines on stdout that are not replies. They were ignored; log to stderr instead.",
        ),
    };
    this.#lanes = Array.from({ length: transport.lanes }, () => new Lane(owner));
    if (options.signal?.aborted) this.#interrupt();
    options.signal?.addEventListener("abort", this.#interrupt);
  }

  claim(): Promise<JsonObject | undefined> {
    this.#claim ??= this.#start();
    return this.#claim;
  }

  readonly call: Caller = (operation, input, caseId) =>
    new Promise((settle) => {
      if (this.#abandoned) return settle(this.#abandoned);
      this.#queue.push({ call: { operation, input }, caseId, settle, sentAt: 0 });
      this.#dispatch();
    });

  async exclusive<T>(work: (call: Caller) => Promise<T>): Promise<T> {
    const lane = await new Promise<Lane | undefined>((grant) => {
      if (this.#abandoned) return grant(undefined);
      this.#queue.push(grant);
      this.#dispatch();
    });
    if (!lane) return work(this.call);
    const { losses } = lane;
    let previous: Promise<unknown> = Promise.resolve();
    const sendNow = (job: Job): void => {
      if (this.#abandoned) job.settle(this.#abandoned);
      else if (lane.losses !== losses) job.settle(failure("crash", "the process ended between two calls of this case"));
      else lane.send(job);
    };
    try {
      return await work((operation, input, caseId) => {
        const reply = previous.then(
          () =>
            new Promise<Reply>((settle) =>
              sendNow({ call: { operation, input }, caseId, settle, stateful: true, sentAt: 0 }),
            ),
        );
        previous = reply;
        return reply;
      });
    } finally {
      lane.leased = false;
      this.#dispatch();
    }
  }

  async close(): Promise<Findings> {
    if (this.#next < this.#queue.length) this.#abandon("the adapter was closed");
    this.#abandoned ??= failure("not-run", "the adapter was closed");
    this.#closing ??= Promise.all(this.#lanes.map((lane) => lane.close()));
    await this.#closing;
    this.#options.signal?.removeEventListener("abort", this.#interrupt);
    return this.#findings;
  }

  async #start(): Promise<JsonObject | undefined> {
    if (this.#abandoned) return undefined;
    const greeted = this.#transport.longLived ? this.#lanes : this.#lanes.slice(0, 1);
    const [reply] = await Promise.all(greeted.map((lane) => lane.greet()));
    const isForgiven = this.#options.signal?.aborted || this.#transport.forgivesGreeting?.();
    if (reply?.kind === "error" && reply.reason.kind !== "threw" && !isForgiven) {
      this.#abandon("the adapter did not start");
      throw new StartError(this.#options.label, reply.reason);
    }
    const claim = claimIn(reply);
    if (claim && reply?.kind === "answer" && reply.envelope[FROM_METADATA]) await this.#compareClaims(claim);
    return claim;
  }

  async #compareClaims(metadata: JsonObject): Promise<void> {
    const said = claimIn(await this.call(CLAIM_OPERATION, {}));
    if (!said || !["implementation", "version", "profiles", "capabilities"].some((key) => key in said)) return;
    const inAnyOrder = (value: unknown): string =>
      equalityKey(Array.isArray(value) ? value.map(equalityKey).sort() : value);
    const differing = Object.keys({ ...metadata, ...said }).filter(
      (key) => inAnyOrder(metadata[key]) !== inAnyOrder(said[key]),
    );
    if (differing.length === 0) return;
    note(
      this.#findings.warnings,
      "claim-differs",
      `the module's metadata and its answer to ${CLAIM_OPERATION} differ in ${differing.join(", ")}. The metadata is used.`,
    );
  }

  #dispatch(): void {
    if (this.#abandoned) return;
    for (const lane of this.#lanes) lane.advance(this.#next < this.#queue.length);
    for (let entry = this.#queue[this.#next]; entry; entry = this.#queue[this.#next]) {
      let lane: Lane | undefined;
      for (const candidate of this.#lanes) {
        if (candidate.hasRoom && !candidate.leased && candidate.load < (lane?.load ?? Infinity)) lane = candidate;
      }
      if (!lane || (typeof entry === "function" && lane.load > 0)) break;
      this.#next++;
      if (typeof entry === "function") {
        lane.leased = true;
        entry(lane);
      } else lane.send(entry);
    }
    if (this.#next > 0 && this.#next * 2 >= this.#queue.length) {
      this.#queue = this.#queue.slice(this.#next);
      this.#next = 0;
    }
  }

  #strike(reason: ErrorReason, starting: boolean): void {
    const strikes = starting ? STRIKES.failedStart : reason.kind === "timeout" ? STRIKES.timeout : STRIKES.fault;
    this.#strikesInARow += strikes;
    this.#strikesInAll += strikes;
    if (this.#strikesInARow < STRIKES.inARow && this.#strikesInAll < STRIKES.inAll) return;
    const what = `the adapter ${starting ? "would not start again" : "kept failing"}`;
    note(
      this.#findings.problems,
      "gave-up",
      `${what} (last: ${reason.message}), so the remaining cases were not run. Mend that, or leave its cases out with --filter.`,
    );
    this.#abandon(what);
  }

  #abandon(why: string): void {
    if (this.#abandoned) return;
    const reply = failure("not-run", why);
    this.#abandoned = reply;
    this.#closing = Promise.all(this.#lanes.map((lane) => lane.close(reply)));
    for (const entry of this.#queue.splice(this.#next))
      typeof entry === "function" ? entry(undefined) : entry.settle(reply);
  }
}

function claimIn(reply: Reply | undefined): JsonObject | undefined {
  return reply?.kind === "answer" && reply.envelope.ok && isRecord(reply.envelope.result)
    ? reply.envelope.result
    : undefined;
}

function note(list: Problem[], kind: string, message: string): void {
  const alike = list.filter((entry) => entry.kind === kind);
  if (alike.length < MOST_PROBLEMS_OF_A_KIND && !alike.some((entry) => entry.message === message))
    list.push({ kind, message });
}
