import { startDeadline } from "../../../base/deadline.ts";
import { messageOf } from "../../../base/errors.ts";
import { formatDuration } from "../../../base/units.ts";
import { Undecided } from "../../../match/guarded-regex.ts";
import {
  answer,
  type Call,
  END_OPERATION,
  type ErrorReason,
  failure,
  failureFrom,
  type Reply,
} from "../../../model/adapter.ts";
import { describeExit } from "../../../process/child.ts";
import { type Channel, type ChannelOwner, SERVER_SETTLING, SETTLING } from "./channel.ts";
import { Inbox } from "./inbox.ts";
import { OPEN_OPERATION, type PeerCall, readPeerCall } from "./peer-call.ts";

/** Gives the reply to the open call, once there is one. */
type Outcome = () => Reply | undefined;

const NOT_OUR_PROCESS: Reply = {
  kind: "unavailable",
  message: "the case waits for the process to exit, and Concordat does not start this implementation",
};

function result(value: unknown): Reply {
  return answer({ ok: true, result: value });
}

/** The steps of one case, on one channel. The peer's end may be what the case expects, so that is no fault until a step needs it. */
export class Conversation<Carrier extends Channel = Channel> {
  readonly channel: Carrier;
  readonly inbox: Inbox;
  /** A step has got the program's exit status, to judge it. */
  hasTakenExit = false;
  /** Its crash would make the case's pass untrue: it is a server, or a client whose end passed a `silence`. */
  #reliesOnProgram: boolean;
  /** Only the program's staying alive shows that it took a message after which no step waits. */
  #hasLastWord = false;
  /** A step has waited for the peer's end, so a later `silence` asks only whether a message is left. */
  #hasTakenEnd = false;
  /** A client's requests in the order of their `receive`, with undefined in place of those that were answered. */
  readonly #requests: unknown[] = [];
  #open: { outcome: Outcome; done(reply: Reply): void } | undefined;
  #cancelWait: (() => void) | undefined;

  /** A program that `outlivesCase` has crashed if it ends with a status that no step expects. */
  constructor(connect: (owner: ChannelOwner) => Carrier, maxBytes: number, outlivesCase = false) {
    this.#reliesOnProgram = outlivesCase;
    this.inbox = new Inbox(maxBytes);
    this.channel = connect({ inbox: this.inbox, changed: () => this.#look() });
  }

  /** Throws where the call holds what cannot be sent. */
  take(call: Call, done: (reply: Reply) => void): void {
    this.#open = { outcome: this.#begin(call), done };
    void Promise.resolve().then(() => this.#look());
  }

  /** Why a wait has found nothing, where the peer has written something that is no message. */
  get misframing(): ErrorReason | undefined {
    const { unfinished } = this.channel;
    return this.inbox.broken ?? (unfinished === undefined ? undefined : { kind: "protocol", message: unfinished });
  }

  explainSilence(timeout: ErrorReason): ErrorReason {
    return this.misframing ?? { ...timeout, message: this.#explainWait(timeout.message) };
  }

  /** The open call gets no reply. */
  abandon(): void {
    this.#cancelWait?.();
    this.#open = undefined;
  }

  /** The other side may itself be waiting for us. */
  #explainWait(what: string): string {
    const hint = this.#requests.some(Boolean) ? "a request that a step received has no reply" : this.channel.hint;
    return this.inbox.explain(hint ? `${what}; ${hint}` : what);
  }

  #begin(call: Call): Outcome {
    if (call.operation === END_OPERATION) return this.#end();
    if (call.operation === OPEN_OPERATION && this.channel.open) return this.channel.open(call.input ?? null);
    if (call.operation !== "close") this.#hasLastWord = call.operation === "send";
    const read = readPeerCall(call);
    const refusal = read.ok ? this.#write(read.value) : read.error;
    return read.ok && !refusal ? this.#outcomeOf(read.value) : () => refusal;
  }

  /** The error of a step that needs the peer, when it is gone. */
  #gone(): Reply | undefined {
    const { gone, client, program } = this.channel;
    if (this.inbox.broken || !gone) return this.inbox.broken && failureFrom(this.inbox.broken);
    const idly = client && program && !this.inbox.hasHeard ? ", having made no request" : "";
    return failureFrom({ ...gone, message: this.inbox.explain(gone.message + idly) });
  }

  /** How the program ended, if that was badly and no step has judged it. */
  get crash(): ErrorReason | undefined {
    const exit = this.channel.program?.exit;
    return !exit || this.hasTakenExit || (exit.kind === "code" && exit.code === 0) ? undefined : describeExit(exit);
  }

  #write({ operation, input: { message, text, close } }: PeerCall): Reply | undefined {
    const outgoing = message === undefined ? text !== undefined && { text } : { message };
    const closes = close || operation === "close";
    if ((outgoing || closes) && !this.channel.write) throw new TypeError("a client is sent only replies");
    if (outgoing && this.channel.gone) return this.#gone();
    if (outgoing) this.channel.write?.(outgoing);
    if (closes) this.channel.close?.();
    return undefined;
  }

  #outcomeOf({ operation, input }: PeerCall): Outcome {
    const { where, ms, reply, to } = input;
    if (operation === "receive")
      return this.#upTo(ms, "no such message came", this.#receive(where, reply, ms !== undefined));
    this.#hasTakenEnd ||= operation === "exit" || operation === "closed";
    if (operation === "exit") return this.#upTo(ms, "the process did not exit", () => this.#exit());
    if (operation === "closed") return this.#upTo(ms, "the peer did not close", () => this.#closed());
    if (operation === "silence") return this.#silence(where, ms ?? 0);
    if (operation === "reply") this.#reply(reply, to);
    return () => answer({ ok: true });
  }

  /** Gives a function that tells whether `wait` has called back. */
  #after(wait: (then: () => void) => () => void): () => boolean {
    let isOver = false;
    this.#cancelWait = wait(() => {
      isOver = true;
      this.#look();
    });
    return () => isOver;
  }

  /** A wait with a time of its own runs out as an answer, which fails the step. */
  #upTo(ms: number | undefined, what: string, outcome: Outcome): Outcome {
    if (ms === undefined) return outcome;
    const isOver = this.#after((then) => startDeadline(ms, then));
    return () => {
      const reply = outcome();
      if (reply || !isOver() || this.channel.isClosing) return reply;
      if (this.misframing) return failureFrom(this.misframing);
      return answer({ ok: false, error: this.#explainWait(`${what} within ${formatDuration(ms)}`) });
    };
  }

  /** It is a client's nature to end when it has made its requests, so one that has made any is not lost but done. */
  get #isClientDone(): boolean {
    const { client, gone, program } = this.channel;
    const hasBegun = this.inbox.hasHeard || this.hasTakenExit;
    return Boolean(client && gone && program?.exit?.kind === "code" && hasBegun && !this.inbox.broken);
  }

  /** The peer has ended the conversation as its protocol allows. A program that only started and ended never began one. */
  get #hasLeftInOrder(): boolean {
    const { gone, closed, isDropped } = this.channel;
    if (!gone || closed === undefined || isDropped || this.crash || this.misframing) return false;
    return this.inbox.hasHeard || gone.cause?.kind === "connection";
  }

  #receive(where: unknown, response: unknown, hasOwnTime: boolean): Outcome {
    const find = this.inbox.search(where);
    return () => {
      const message = find();
      if (!message) {
        if (!this.#isClientDone && !(hasOwnTime && this.#hasLeftInOrder)) return this.#gone();
        const { client, gone } = this.channel;
        const error = this.inbox.explain(`no such ${client ? "request" : "message"} came: ${gone?.message}`);
        return answer({ ok: false, error });
      }
      const value = this.inbox.take(message);
      if (!this.channel.client) return result(value);
      const number = this.#requests.push(value);
      if (response !== undefined) this.#reply(response, number);
      return answer({ ok: true, result: value, number });
    };
  }

  #reply(response: unknown, number = this.#requests.findLastIndex(Boolean) + 1): void {
    const request = this.#requests[number - 1];
    if (!request) throw new TypeError("no request that a step has received is waiting for this reply");
    this.channel.client?.answer(request, response);
    this.#requests[number - 1] = undefined;
  }

  #silence(where: unknown, ms: number): Outcome {
    const { channel } = this;
    const find = this.inbox.search(where);
    const isOver = this.#after((then) => {
      let cancel = (): void => {};
      const count = (): void => void (cancel = startDeadline(ms, then));
      if (this.inbox.hasHeard || !channel.onceLoaded) count();
      else cancel = channel.onceLoaded(count);
      return () => cancel();
    });
    return () => {
      const message = find();
      if (message) return result([message.value]);
      if (this.#isClientDone) {
        this.#reliesOnProgram = true;
        return result([]);
      }
      if (this.#hasTakenEnd && channel.gone && !this.misframing) return result([]);
      const gone = this.#gone();
      // A message that has begun may be the one that breaks the silence.
      if (gone || !isOver() || channel.isClosing || channel.unfinished !== undefined) return gone;
      if (channel.closed === undefined) return result([]);
      return failureFrom({ kind: "crash", message: "the peer closed its output", cause: { kind: "connection" } });
    };
  }

  #exit(): Reply | undefined {
    const { program, client, isClosing } = this.channel;
    if (!program) return NOT_OUR_PROCESS;
    if (this.inbox.broken) return failureFrom(this.inbox.broken);
    if (!program.exit || isClosing) return undefined;
    if (program.exit.kind !== "code") return failureFrom(describeExit(program.exit));
    this.hasTakenExit = true;
    return answer({ ok: true, result: program.exit.code, ...(client && { output: client.output() }) });
  }

  /** A crash closes every connection too, and must not pass for a close that was meant. */
  #closed(): Reply | undefined {
    const { closed, isClosing } = this.channel;
    if (this.inbox.broken || closed === undefined) return this.#gone();
    if (isClosing) return undefined;
    return this.crash ? failureFrom(this.crash) : result(closed);
  }

  /** What a program writes straight after its last reply comes a moment after the last step. */
  #end(): Outcome {
    const { program } = this.channel;
    const wait = this.#reliesOnProgram ? SERVER_SETTLING : SETTLING;
    const isIdle = program ? this.#after((then) => program.onceIdle(wait, then)) : () => true;
    return () => {
      if (this.inbox.broken?.kind === "protocol") return failureFrom(this.inbox.broken);
      if (!isIdle()) return undefined;
      const wasKilled = program?.exit?.kind === "signal";
      const crash = (this.#reliesOnProgram || this.#hasLastWord || wasKilled) && this.crash;
      return crash ? failureFrom(crash) : answer({ ok: true });
    };
  }

  #look(): void {
    const open = this.#open;
    let reply: Reply | undefined;
    try {
      reply = open?.outcome();
    } catch (error) {
      reply = failure(error instanceof Undecided ? "limit" : "protocol", messageOf(error));
    }
    if (!open || !reply) return;
    this.abandon();
    open.done(reply);
  }
}
