import { startDeadline } from "../../../base/deadline.ts";
import { messageOf } from "../../../base/errors.ts";
import { formatDuration } from "../../../base/units.ts";
import { answer, failure, failureFrom, type Reply } from "../../../model/adapter.ts";
import { Inbox } from "../peer/inbox.ts";
import { addBody, addJson, unreadable } from "./answer.ts";
import { EventReader } from "./event-stream.ts";
import type { HttpOutcome } from "./exchange.ts";
import { FollowedRequest } from "./redirects.ts";
import type { HttpRequest, Site } from "./request.ts";
import { type ResponseReader, refuseCompressedEvents } from "./response-reader.ts";

type Loss = Extract<HttpOutcome, { reason: unknown }>;

/** Where the outcome of a call goes. */
export interface Outcomes {
  reply(reply: Reply): void;
  fail(outcome: Loss): void;
}

/** A response that is read while other requests are made. Its messages are its events, or else its whole body. */
export class OpenStream {
  readonly request: FollowedRequest;
  readonly #inbox: Inbox;
  readonly #maxBytes: number;
  readonly #events = new EventReader();
  #opening: Outcomes | undefined;
  #hasEnded = false;
  #loss: Loss | undefined;
  #look: (() => void) | undefined;
  #cancelWait: (() => void) | undefined;

  constructor(site: Site, request: HttpRequest, maxBytes: number, opening: Outcomes) {
    this.#maxBytes = maxBytes;
    this.#inbox = new Inbox(maxBytes);
    this.#opening = opening;
    this.request = new FollowedRequest(site, request, maxBytes, {
      progress: (reader) => this.#read(reader),
      done: (outcome) => this.#end(outcome),
    });
  }

  close(): void {
    this.request.cancel();
    this.#cancelWait?.();
    this.#look = undefined;
  }

  whatIsMissing(): string {
    return this.#inbox.explain("the stream gave no such message");
  }

  /** Without `ms`, only the limit for a call ends the wait. */
  receive(where: unknown, ms: number | undefined, done: Outcomes): void {
    const missing = (what: string): Reply => answer({ ok: false, error: this.#inbox.explain(what) });
    const find = this.#inbox.search(where);
    this.#wait(ms, done, (isOver) => {
      const message = find();
      if (message) return answer({ ok: true, result: this.#inbox.take(message) });
      if (this.#inbox.broken) return failureFrom(this.#inbox.broken);
      if (this.#hasEnded) return missing("the response ended without such a message");
      return isOver ? missing(`no message within ${formatDuration(ms ?? 0)}`) : undefined;
    });
  }

  /** A response that has ended properly is silent for good. */
  silence(where: unknown, ms: number, done: Outcomes): void {
    const find = this.#inbox.search(where);
    this.#wait(ms, done, (isOver) => {
      const message = find();
      if (message) return answer({ ok: true, result: [message.value] });
      if (this.#inbox.broken) return failureFrom(this.#inbox.broken);
      // A body that has begun may be the message that breaks the silence.
      const { part, body } = this.request.reader;
      const isPending = part === "body" && body.length > 0;
      return this.#hasEnded || (isOver && !isPending) ? answer({ ok: true, result: [] }) : undefined;
    });
  }

  #wait(ms: number | undefined, done: Outcomes, outcome: (isOver: boolean) => Reply | undefined): void {
    let isOver = false;
    this.#look = () => {
      let reply: Reply | undefined;
      try {
        reply = outcome(isOver);
      } catch (undecided) {
        reply = failure("limit", messageOf(undecided));
      }
      if (!reply) return;
      this.#look = undefined;
      this.#cancelWait?.();
      // The server may have died, which is then this call's fault and not the next case's.
      if (reply.kind === "error" && this.#loss) done.fail(this.#loss);
      else done.reply(reply);
    };
    if (ms !== undefined)
      this.#cancelWait = startDeadline(ms, () => {
        isOver = true;
        this.#look?.();
      });
    queueMicrotask(() => this.#look?.());
  }

  #read({ head, part, body }: ResponseReader): void {
    if (!head) return;
    if (part === "events") {
      refuseCompressedEvents(head);
      this.#events.read(body);
      this.#add(() => {
        for (const event of this.#events.events.splice(0))
          this.#inbox.add(addJson({ ...event }, event.data), event.data.length);
      });
    }
    const opening = this.#opening;
    this.#opening = undefined;
    opening?.reply(answer({ ok: true, result: { ...head, ...this.request.placeOf(head) } }));
    this.#look?.();
  }

  #end(outcome: HttpOutcome): void {
    if (this.#opening && outcome.kind !== "response") return this.#opening.fail(outcome);
    if (outcome.kind === "broken") this.#loss = outcome;
    if (outcome.kind !== "response") this.#inbox.broken ??= outcome.reason;
    else if (this.request.reader.part !== "events") {
      const { response } = outcome;
      this.#add(() => this.#inbox.add(addBody({}, response, this.#maxBytes), response.body?.length ?? 0));
    }
    this.#hasEnded = true;
    this.#look?.();
  }

  #add(decode: () => void): void {
    try {
      decode();
    } catch (error) {
      const reply = unreadable(error);
      if (reply.kind === "error") this.#inbox.broken ??= reply.reason;
    }
    if (this.#inbox.broken) this.request.cancel();
  }
}
