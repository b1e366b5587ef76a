import { setImmediate } from "node:timers";
import { withTimeout } from "../../base/deadline.ts";
import { messageOf } from "../../base/errors.ts";
import { isNumber } from "../../base/exact-number.ts";
import { preview } from "../../base/text.ts";
import { formatDuration } from "../../base/units.ts";
import {
  CLAIM_OPERATION,
  type ErrorReason,
  failure,
  failureFrom,
  isOurShortage,
  type Reply,
} from "../../model/adapter.ts";
import { withOutputListener } from "../../process/output-listener.ts";
import type { Connection, ConnectionEvents, Transport } from "../transports/transport.ts";
import { CallClock, type Clock } from "./call-clock.ts";
import { CrashIsolator } from "./crash-isolator.ts";
import { FaultsInARow } from "./giving-up.ts";
import type { Job } from "./job.ts";
import { LostCalls } from "./lost-calls.ts";
import { OpenCalls } from "./open-calls.ts";
import type { ProblemLog } from "./problem-log.ts";

/** A start includes loading a runtime, which a short timeout for calls is not meant to cover. */
const SHORTEST_START_MS = 5000;
const FINISH_GRACE_MS = 1000;
const SHORTAGE_PAUSE_MS = 250;

export interface WorkerFault {
  reason: ErrorReason;
  blamed: "start" | "call" | "nobody";
  unanswered: readonly Job[];
  stderr?: string;
}

export interface WorkerOwner {
  transport: Transport;
  timeoutMs: number;
  startTimeoutMs?: number;
  stateful?: boolean;
  clock: Clock;
  onOutput?(output: Uint8Array | string): void;
  log: ProblemLog;
  /** The worker may have room again. */
  wake(): void;
  /** Whether to wait, since what we are short of may yet be given back. */
  waitsFor(shortage: ErrorReason): boolean;
  faulted(worker: Worker, fault: WorkerFault): void;
}

/** One connection at a time, with its clock. */
export class Worker {
  /** Counts the connections lost, so that a case can tell that its process is gone. */
  losses = 0;
  isReserved = false;
  readonly faults = new FaultsInARow();
  lastAnswerAt = 0;
  readonly #owner: WorkerOwner;
  readonly #sent = new OpenCalls();
  readonly #lost = new LostCalls();
  readonly #isolator: CrashIsolator;
  readonly #clock: CallClock;
  #connection: Connection | undefined;
  #state: "down" | "starting" | "up" | "recovering" | "retiring" | "closed" = "down";
  #recovery: Promise<void> | undefined;
  #cancelPause: (() => void) | undefined;
  #capacity: number;
  #hasServed = false;
  #lastProgress = 0;

  constructor(owner: WorkerOwner) {
    this.#owner = owner;
    this.#clock = new CallClock(owner.clock, (isSilent) => this.#onTimeout(isSilent));
    this.#capacity = owner.transport.depth;
    this.#isolator = new CrashIsolator((kind, message) => owner.log.problem(kind, message));
  }

  get load(): number {
    return this.#sent.size;
  }

  get hasRoom(): boolean {
    if (this.#state !== "up" || this.#isolator.isOn) return false;
    return this.#sent.size === 0 || (this.#sent.size < this.#capacity && !this.#connection?.isBackedUp?.());
  }

  /** Connects and asks for the claim. A reply of kind `threw` is a refusal; any other error means that it did not start. */
  handshake(): Promise<Reply> {
    return new Promise((settle) => {
      this.#state = "starting";
      this.#connect();
      this.send({ call: { operation: CLAIM_OPERATION, input: {} }, settle, sentAt: 0 });
    });
  }

  /** Brings a worker that is down back up, and sends the next call that is to be tried alone. */
  advance(hasWork: boolean): void {
    const isolator = this.#isolator;
    if (this.#state === "down" && (hasWork || isolator.callsToRetry.length > 0)) {
      if (this.#owner.transport.longLived) return void this.handshake();
      this.#connect();
      this.#state = "up";
    }
    if (!isolator.isOn || this.#sent.size > 0 || this.#state === "recovering" || this.#cancelPause) return;
    if (isolator.callsToRetry.length === 0) isolator.end();
    else if (this.#state === "up") this.send(isolator.callsToRetry.shift() as Job);
  }

  send(job: Job): void {
    job.sentAt = this.#owner.clock.now();
    job.isLate = false;
    if (this.#sent.size === 0) this.#lastProgress = job.sentAt;
    this.#capacity = job.isAlone ? 1 : this.#owner.transport.depth;
    const id = this.#sent.add(job);
    const timeoutMs = this.#timeoutOf(job) + (this.#owner.transport.pauseOf?.(job.call) ?? 0);
    this.#clock.sent(id, timeoutMs);
    const connection = this.#connection;
    if (connection?.cancel && !this.#owner.stateful) this.#startOwnDeadline(id, job, timeoutMs);
    try {
      withOutputListener(this.#owner.onOutput, () => {
        if (this.#state === "starting" && connection?.handshake) connection.handshake(id);
        else connection?.send(id, job.call, job.caseId);
      });
    } catch (error) {
      queueMicrotask(() => this.#onReply(id, failure("protocol", `the call could not be sent: ${messageOf(error)}`)));
    }
  }

  /** Tells the connection that the case which had it to itself is over. */
  endCase(): Promise<"kept" | "spent"> | undefined {
    return this.#connection?.endCase?.();
  }

  /** Ends an idle process that has served a call, so that the next call meets a new one. Tells whether it did. */
  retire(): boolean {
    const connection = this.#connection;
    if (!connection || !this.#hasServed || this.#state !== "up" || this.#sent.size > 0) return false;
    this.#state = "retiring";
    this.#recovery = this.#end(connection, true).then(() => {
      if (this.#state !== "closed") this.#state = "down";
      this.#owner.wake();
    });
    return true;
  }

  /** Stops for good. Unanswered calls get `abandoned`; without it the implementation is given time to end by itself. */
  async close(abandoned?: Reply): Promise<void> {
    const jobs = [...this.#takeUnanswered(), ...this.#isolator.callsToRetry.splice(0)];
    const connection = this.#state === "retiring" ? undefined : this.#connection;
    this.#state = "closed";
    this.#cancelPause?.();
    if (abandoned) this.#connection = undefined;
    for (const job of jobs) job.settle(abandoned ?? failure("not-run", "the adapter was closed"));
    await Promise.all([connection && this.#end(connection, !abandoned && jobs.length === 0), this.#recovery]);
  }

  async #end(connection: Connection, isGentle: boolean): Promise<void> {
    if (isGentle && connection.finish) await withTimeout(FINISH_GRACE_MS, connection.finish());
    this.#connection = undefined;
    await connection.kill();
  }

  #timeoutOf(job: Job): number {
    const { timeoutMs, startTimeoutMs, transport } = this.#owner;
    // With no limit for the run, as for a debugger, a case has none of its own either.
    if (this.#state !== "starting") return timeoutMs === Infinity ? timeoutMs : (job.timeoutMs ?? timeoutMs);
    return (
      transport.startTimeoutMs ?? startTimeoutMs ?? Math.max(timeoutMs, transport.longLived ? SHORTEST_START_MS : 0)
    );
  }

  #connect(): void {
    const isCurrent = (): boolean => this.#connection === connection;
    const events: ConnectionEvents = {
      reply: (id, reply) => isCurrent() && this.#onReply(id, reply),
      fault: (reason) => isCurrent() && this.#onFault(reason),
      lost: (id, reason) => {
        if (!isCurrent()) return;
        this.#lost.add(id, reason, this.#sent.lastId);
        this.#blameLost();
      },
      log: () => this.#owner.log.logLines(),
    };
    const connection: Connection = withOutputListener(this.#owner.onOutput, () =>
      this.#owner.transport.connect(events),
    );
    this.#connection = connection;
    this.#hasServed = false;
  }

  #takeUnanswered(): Job[] {
    this.#clock.stop();
    this.#lost.takeBefore(Infinity);
    const jobs = this.#sent.takeAll();
    for (const job of jobs) job.cancelDeadline?.();
    return jobs;
  }

  #timeout(): ErrorReason {
    return { kind: "timeout", message: `no answer within ${formatDuration(this.#clock.timeoutMs)}` };
  }

  /** The calls that were answered meanwhile may have taken the time of those that were not, so those are tried alone. */
  #onTimeout(isSilent: boolean): void {
    if (isSilent) this.#onFault(this.#connection?.explainSilence?.(this.#timeout()) ?? this.#timeout());
    else if (this.#owner.stateful) this.#onFault(this.#timeout());
    else if (!this.#connection?.cancel) for (const job of this.#sent.skipped()) job.isLate = true;
  }

  /** For a request that can be dropped by itself. A server that answers in turn may only have it in its queue. */
  #startOwnDeadline(id: number, job: Job, timeoutMs: number): void {
    job.cancelDeadline = this.#owner.clock.startDeadline(timeoutMs, () => {
      if (!this.#sent.isSkipped(id)) return this.#startOwnDeadline(id, job, timeoutMs);
      this.#connection?.cancel?.(id);
      this.#lost.delete(id);
      this.#onReply(id, failureFrom(this.#timeout()));
    });
  }

  #onReply(given: unknown, reply: Reply): void {
    const id = isNumber(given) ? Number(given) : Number.NaN;
    const job = this.#sent.get(id);
    if (!job) {
      if (this.#state !== "starting") return this.#owner.log.strayReply(preview(given, 40));
      const message = `its reply had the wrong id, ${preview(given, 40)}; copy the id of the request`;
      return this.#onFault({ kind: "protocol", message, cause: { kind: "wrong-id" } });
    }
    const now = this.#owner.clock.now();
    reply.ms = now - Math.max(job.sentAt, this.#lastProgress);
    this.#lastProgress = now;
    this.#clock.answered(id, id === this.#sent.oldestId);
    this.#sent.delete(id);
    job.cancelDeadline?.();
    if (reply.kind !== "error" || !isOurShortage(reply)) this.lastAnswerAt = now;
    else if (this.#state === "up" && this.#owner.waitsFor(reply.reason)) return this.#retryAfterPause(job);
    if (this.#state === "starting") this.#state = "up";
    else {
      this.#hasServed = true;
      this.faults.end();
    }
    if (!job.isLate) this.#settle(job, reply);
    else if (job.stateful) this.#settle(job, failureFrom(this.#timeout()));
    else this.#isolator.retryAlone(job);
    this.#owner.wake();
    if (this.#lost.size > 0) this.#blameLost(reply.kind === "error" ? undefined : id);
  }

  /** A lost call is at fault once the server has outlived it, or when it is the only one. Several are tried alone. */
  #blameLost(answeredId = 0): void {
    for (const [id, reason] of this.#lost.takeBefore(answeredId)) this.#onReply(id, failureFrom(reason));
    const [first, second] = this.#lost.size === this.#sent.size ? this.#lost.takeBefore(Infinity) : [];
    if (second) this.#onFault(second[1]);
    else if (first) this.#onReply(first[0], failureFrom(first[1]));
  }

  #retryAfterPause(job: Job): void {
    this.#isolator.retryAlone(job);
    this.#cancelPause ??= this.#owner.clock.startDeadline(SHORTAGE_PAUSE_MS, () => {
      this.#cancelPause = undefined;
      this.#owner.wake();
    });
  }

  #settle(job: Job, reply: Reply): void {
    const reason = reply.kind === "error" ? reply.reason : undefined;
    this.#isolator.answered(job, reply);
    if (!reason || reason.stderr || !this.#owner.transport.longLived) return job.settle(reply);
    // stderr is another pipe, which may be read later in this same turn of the event loop.
    const connection = this.#connection;
    setImmediate(() => job.settle({ ...failureFrom(reason, connection?.evidence?.()), ms: reply.ms }));
  }

  #onFault(reason: ErrorReason): void {
    if (this.#state === "closed" || this.#state === "retiring")
      return this.#owner.log.lateFault(reason, this.#owner.transport);
    const connection = this.#connection as Connection;
    const isStarting = this.#state === "starting";
    const jobs = this.#takeUnanswered();
    const mayHaveActed = connection.mayHaveActed?.();
    for (const job of jobs) {
      job.stateful ||= mayHaveActed;
      job.neverArrived = mayHaveActed === false;
    }
    const ms = this.#owner.clock.now() - this.#lastProgress;
    this.#connection = undefined;
    this.#state = "recovering";
    this.losses++;
    const isIsolating = !isStarting && !this.#owner.stateful;
    const toBlame = isIsolating ? this.#isolator.faulted(jobs, reason, this.#hasServed) : jobs;
    if (isStarting) this.#isolator.cannotRestart();
    // One that goes down before its first call arrives has not started either.
    const hasStarted = !isStarting && (this.#hasServed || mayHaveActed !== false || toBlame.length > 0);
    this.#recovery = connection.kill().then(() => {
      const stderr = connection.evidence?.();
      for (const job of toBlame) job.settle({ ...failureFrom(reason, stderr), ms });
      if (this.#state !== "closed") this.#state = "down";
      const blamed = !hasStarted ? "start" : toBlame.length > 0 ? "call" : "nobody";
      this.#owner.faulted(this, { reason, stderr, blamed, unanswered: jobs });
      this.#owner.wake();
    });
  }
}
