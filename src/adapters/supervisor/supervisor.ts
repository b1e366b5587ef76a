import type { JsonObject } from "../../base/json.ts";
import {
  type Adapter,
  type Caller,
  type ErrorReason,
  failure,
  failureFrom,
  isOurShortage,
  type Reply,
  type RunProblems,
} from "../../model/adapter.ts";
import type { AdapterSettings } from "../../model/implementation.ts";
import type { Transport } from "../transports/transport.ts";
import { type Clock, SYSTEM_CLOCK } from "./call-clock.ts";
import { describeGivingUp } from "./giving-up.ts";
import type { Job } from "./job.ts";
import { ProblemLog } from "./problem-log.ts";
import { readClaim } from "./read-claim.ts";
import { reservedCaller } from "./reserved-caller.ts";
import { StartError } from "./start-error.ts";
import { Worker, type WorkerFault, type WorkerOwner } from "./worker.ts";

export interface SupervisorOptions
  extends Pick<AdapterSettings, "signal" | "stateful" | "isExpected" | "startTimeoutMs" | "onOutput" | "onWait"> {
  /** Names the implementation in messages. */
  label: string;
  timeoutMs: number;
  /** Hides the secrets in a message. */
  redact<T>(value: T): T;
  /** For a server or a peer, whose handshake only tells that it is ready. */
  product?: { claim?: JsonObject };
  address?: string;
  clock?: Clock;
}

/** A closed socket keeps its port for up to a minute. */
const LONGEST_SHORTAGE_MS = 70_000;
const QUIET_SHORTAGE_MS = 2000;

/** A case waiting for a worker to itself. It gets none when the run is over. */
interface Reservation {
  grant(worker: Worker | undefined): void;
  fresh: boolean;
}

const CANNOT_BE_FRESH: Reply = {
  kind: "unavailable",
  message: "the case needs a new process, and Concordat does not start this implementation",
};

/** Of those that can take a call. */
function lessBusy(best: Worker | undefined, worker: Worker): Worker | undefined {
  return !worker.isReserved && worker.hasRoom && (!best || worker.load < best.load) ? worker : best;
}

/** Owns time, restarts and blame for every transport. */
export class Supervisor implements Adapter {
  readonly #options: SupervisorOptions;
  readonly #transport: Transport;
  readonly #workers: Worker[];
  readonly #log = new ProblemLog();
  #queue: (Job | Reservation)[] = [];
  #next = 0;
  /** The cases that wait for their reserved worker to be up again. */
  readonly #resumers = new Map<Worker, (refusal?: Reply) => void>();
  #hasToldOfWait = false;
  /** It has served no case yet, but asking a module for the rest of its claim may have moved the state that steps start from. */
  #askedForClaim: Worker | undefined;
  #claim: Promise<JsonObject | undefined> | undefined;
  #abandoned: Reply | undefined;
  #closing: Promise<unknown> | undefined;
  /** A fault that ended the one process, and that no call has got yet. */
  #untoldFault: ErrorReason | undefined;
  readonly #interrupt = (): void => this.#abandon("the run was interrupted");

  constructor(transport: Transport, options: SupervisorOptions) {
    this.#options = options;
    this.#transport = transport;
    const owner: WorkerOwner = {
      transport,
      timeoutMs: options.timeoutMs,
      startTimeoutMs: options.startTimeoutMs,
      stateful: options.stateful,
      clock: options.clock ?? SYSTEM_CLOCK,
      // Listening slows every promise, and what we did not start prints nothing here.
      onOutput: transport.isBorrowed ? undefined : options.onOutput,
      log: this.#log,
      wake: () => this.#dispatch(),
      waitsFor: (shortage) => this.#waitsFor(shortage, owner.clock.now()),
      faulted: (worker, fault) => (options.stateful ? this.#endWith(fault) : this.#count(worker, fault)),
    };
    this.#workers = Array.from({ length: options.stateful ? 1 : transport.workers }, () => new Worker(owner));
    if (options.signal?.aborted) this.#interrupt();
    options.signal?.addEventListener("abort", this.#interrupt);
  }

  claim(): Promise<JsonObject | undefined> {
    this.#claim ??= this.#start();
    return this.#claim;
  }

  readonly call: Caller = (operation, input, caseId, timeoutMs) =>
    new Promise((settle) => {
      this.#untoldFault = undefined;
      if (this.#abandoned) return settle(this.#abandoned);
      if (this.#transport.isAlwaysFresh)
        return settle(this.exclusive((call) => call(operation, input, caseId, timeoutMs)));
      const isAlone = !this.#options.stateful && (timeoutMs !== undefined || this.#isExpected(caseId));
      this.#enqueue({ call: { operation, input }, caseId, settle, isAlone, isLate: false, timeoutMs, sentAt: 0 });
    });

  async exclusive<T>(work: (call: Caller) => Promise<T>, needs?: { fresh?: boolean }): Promise<T> {
    const fresh = Boolean(needs?.fresh || this.#transport.isAlwaysFresh);
    if (fresh && this.#transport.isBorrowed) return work(async () => CANNOT_BE_FRESH);
    const worker = await new Promise<Worker | undefined>((grant) => {
      if (this.#abandoned) return grant(undefined);
      this.#enqueue({ grant, fresh });
    });
    if (!worker) return work(this.call);
    const keepsState = this.#transport.isBorrowed ?? false;
    try {
      return await work(reservedCaller({ worker, keepsState, awaitRoom: () => this.#awaitRoom(worker) }));
    } finally {
      if ((await worker.endCase()) === "spent" || fresh) worker.retire();
      worker.isReserved = false;
      this.#dispatch();
    }
  }

  async close(): Promise<RunProblems> {
    if (this.#waiting + this.#resumers.size > 0) this.#abandon("the adapter was closed");
    this.#abandoned ??= failure("not-run", "the adapter was closed");
    this.#closing ??= Promise.all(this.#workers.map((worker) => worker.close()));
    await this.#closing;
    if (this.#untoldFault) this.#log.lateFault(this.#untoldFault, this.#transport);
    this.#options.signal?.removeEventListener("abort", this.#interrupt);
    return this.#log.found;
  }

  async #start(): Promise<JsonObject | undefined> {
    const { label, signal, redact, product, address } = this.#options;
    if (this.#abandoned) return undefined;
    const starting = this.#transport.longLived ? this.#workers : this.#workers.slice(0, 1);
    const replies = await Promise.all(starting.map((worker) => worker.handshake()));
    const reply = replies.find(isOurShortage) ?? (replies[0] as Reply);
    if (
      reply.kind === "error" &&
      reply.reason.kind !== "threw" &&
      !signal?.aborted &&
      !this.#transport.claimIsOptional?.(reply.reason)
    ) {
      this.#abandon("the adapter did not start");
      throw new StartError(label, redact(reply.reason), { isProduct: product !== undefined, address });
    }
    if (product) return product.claim;
    const claim = await readClaim(reply, this.call, this.#log);
    if (!this.#transport.isBorrowed && !this.#options.stateful) this.#askedForClaim = this.#workers[0];
    return claim;
  }

  #isExpected(caseId: string | undefined): boolean {
    return caseId !== undefined && this.#options.isExpected?.(caseId) === true;
  }

  get #waiting(): number {
    return this.#queue.length - this.#next;
  }

  async #awaitRoom(worker: Worker): Promise<Reply | undefined> {
    if (this.#abandoned || worker.hasRoom) return this.#abandoned;
    return new Promise<Reply | undefined>((resume) => {
      this.#resumers.set(worker, resume);
      this.#dispatch();
    }).finally(() => this.#resumers.delete(worker));
  }

  #enqueue(entry: Job | Reservation): void {
    this.#queue.push(entry);
    // An entry that already waits has found no room, and a worker tells when it has some.
    if (this.#waiting === 1) this.#dispatch();
  }

  readonly #advance = (worker: Worker): void => worker.advance(this.#waiting > 0 || this.#resumers.has(worker));

  #dispatch(): void {
    if (this.#abandoned) return;
    this.#workers.forEach(this.#advance);
    if (this.#resumers.size > 0) for (const [worker, resume] of this.#resumers) if (worker.hasRoom) resume();
    for (let entry = this.#queue[this.#next]; entry; entry = this.#queue[this.#next]) {
      const worker = this.#workers.reduce(lessBusy, undefined);
      if (!worker || (("grant" in entry || entry.isAlone) && worker.load > 0)) break;
      const wasAsked = worker === this.#askedForClaim;
      if (wasAsked) this.#askedForClaim = undefined;
      if ("grant" in entry && (entry.fresh || wasAsked) && worker.retire()) continue;
      this.#next++;
      if ("grant" in entry) {
        worker.isReserved = true;
        entry.grant(worker);
      } else worker.send(entry);
    }
    if (this.#next > 0 && this.#next * 2 >= this.#queue.length) {
      this.#queue = this.#queue.slice(this.#next);
      this.#next = 0;
    }
  }

  /** While another worker is busy, its call may be what holds the things that we lack. */
  #waitsFor(shortage: ErrorReason, now: number): boolean {
    const waitedMs = now - Math.max(...this.#workers.map(({ lastAnswerAt }) => lastAnswerAt));
    if (waitedMs >= QUIET_SHORTAGE_MS && !this.#hasToldOfWait) {
      this.#hasToldOfWait = true;
      this.#options.onWait?.(`${this.#options.label}: waiting to go on, since ${shortage.message}.`);
    }
    return waitedMs < LONGEST_SHORTAGE_MS || this.#workers.some(({ load }) => load > 0);
  }

  #count(worker: Worker, { reason, stderr, blamed, unanswered }: WorkerFault): void {
    const isKnown = blamed === "call" && this.#isExpected(unanswered[0]?.caseId);
    if (this.#abandoned || blamed === "nobody" || isKnown) return;
    const kind = blamed === "start" ? "start" : reason.kind === "timeout" ? "timeout" : "crash";
    if (!worker.faults.add(kind)) return;
    const quitter = { isProduct: this.#options.product !== undefined, isBorrowed: this.#transport.isBorrowed ?? false };
    const { why, problem } = describeGivingUp(kind, { ...reason, stderr }, quitter);
    this.#log.problem("gave-up", problem);
    this.#abandon(why);
  }

  #endWith({ reason, stderr, blamed }: WorkerFault): void {
    if (blamed === "nobody" && this.#waiting === 0) this.#untoldFault = reason;
    this.#stop(failureFrom(reason, stderr));
  }

  #abandon(why: string): void {
    this.#stop(failure("not-run", why));
  }

  /** Every call that is open, waiting or still to come gets `reply`. */
  #stop(reply: Reply): void {
    if (this.#abandoned) return;
    this.#abandoned = reply;
    this.#closing = Promise.all(this.#workers.map((worker) => worker.close(reply)));
    for (const resume of this.#resumers.values()) resume(reply);
    for (const entry of this.#queue.splice(this.#next)) "grant" in entry ? entry.grant(undefined) : entry.settle(reply);
  }
}
