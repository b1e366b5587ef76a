import { answer, type Call, type ErrorReason } from "../../../model/adapter.ts";
import { type Child, describeExit } from "../../../process/child.ts";
import { startOnStdio } from "../stdio.ts";
import type { Connection, ConnectionEvents, Transport, TransportOptions } from "../transport.ts";
import {
  type Channel,
  type ChannelOwner,
  LONGEST_LOADING_MS,
  loadWatcher,
  type Outgoing,
  SETTLING,
  STOP_GRACE_MS,
} from "./channel.ts";
import { Conversation } from "./conversation.ts";
import { FramedStream } from "./framed-stream.ts";
import type { Framing } from "./framing.ts";
import { pauseOf } from "./peer-call.ts";

interface StdioSettings {
  framing: Framing;
  maxAnswerBytes: number;
  /** The longest wait for a peer to finish loading. */
  loadingMs: number;
}

class StdioChannel implements Channel {
  readonly program: Child;
  readonly onceLoaded: (then: () => void) => () => void;
  gone: ErrorReason | undefined;
  closed: true | undefined;
  readonly #stream: FramedStream;
  #isSettling = false;

  constructor(program: Child, { inbox, changed }: ChannelOwner, { framing, maxAnswerBytes, loadingMs }: StdioSettings) {
    this.program = program;
    this.onceLoaded = loadWatcher(program, loadingMs);
    this.#stream = new FramedStream(framing, inbox, maxAnswerBytes);
    program.process.stdout
      ?.on("data", (chunk: Buffer) => {
        this.#stream.push(chunk);
        changed();
      })
      .on("end", () => {
        this.closed = true;
        this.#isSettling = true;
        program.onceIdle(SETTLING, () => {
          this.#isSettling = false;
          changed();
        });
      });
    void program.ended.then((exit) => {
      this.gone = describeExit(exit);
      if (exit.kind === "code" && exit.code === 0) this.#stream.end();
      changed();
    });
  }

  get isClosing(): boolean {
    return !this.gone && (this.#isSettling || this.program.hasExited);
  }

  get unfinished(): string | undefined {
    return this.#stream.unfinished;
  }

  get hint(): string | undefined {
    return this.#stream.hint;
  }

  write(outgoing: Outgoing): void {
    this.#stream.write(this.program.process.stdin, outgoing);
  }

  close(): void {
    this.program.process.stdin?.end();
  }
}

/** One process for one case. */
class StdioPeer implements Connection {
  readonly #child: Child;
  readonly #events: ConnectionEvents;
  readonly #loadingMs: number;
  readonly #conversation: Conversation<StdioChannel>;
  #cancelStart: (() => void) | undefined;

  constructor(child: Child, events: ConnectionEvents, settings: StdioSettings) {
    this.#child = child;
    this.#events = events;
    this.#loadingMs = settings.loadingMs;
    this.#conversation = new Conversation((owner) => new StdioChannel(child, owner, settings), settings.maxAnswerBytes);
  }

  /** A peer cannot be asked whether it is up, so it is taken to be when it first writes a message or waits. */
  handshake(id: number): void {
    const { inbox } = this.#conversation;
    const child = this.#child;
    const started = (): void => {
      this.#cancelStart?.();
      const crash = inbox.hasHeard ? undefined : this.#conversation.crash;
      if (crash) this.#events.fault(crash);
      else this.#events.reply(id, answer({ ok: true }));
    };
    const onOutput = (): void => void (inbox.hasHeard && started());
    const cancel = child.onceIdle({ mostMs: this.#loadingMs }, started);
    child.process.stdout?.on("data", onOutput);
    this.#cancelStart = () => {
      cancel();
      child.process.stdout?.off("data", onOutput);
    };
  }

  send(id: number, call: Call): void {
    this.#conversation.take(call, (reply) => this.#events.reply(id, reply));
  }

  evidence(): string {
    return this.#child.tail;
  }

  explainSilence(timeout: ErrorReason): ErrorReason {
    return this.#conversation.explainSilence(timeout);
  }

  finish(): Promise<void> {
    this.#conversation.channel.close();
    return this.#child.stop(STOP_GRACE_MS);
  }

  kill(): Promise<void> {
    this.#cancelStart?.();
    this.#conversation.abandon();
    return this.#child.kill();
  }
}

/** A program that exchanges messages on its standard input and output. */
export function stdioPeers(framing: Framing, command: readonly string[], options: TransportOptions): Transport {
  const { jobs = 1, maxAnswerBytes, startTimeoutMs: loadingMs = LONGEST_LOADING_MS } = options;
  return {
    workers: jobs,
    depth: 1,
    longLived: true,
    isAlwaysFresh: true,
    // A peer that is never idle is taken as loaded, so its start does not time out.
    startTimeoutMs: loadingMs + LONGEST_LOADING_MS,
    pauseOf,
    connect: (events) =>
      new StdioPeer(startOnStdio(command, options).child, events, { framing, maxAnswerBytes, loadingMs }),
  };
}
