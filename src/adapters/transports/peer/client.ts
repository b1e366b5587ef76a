import { UsageError } from "../../../base/errors.ts";
import { type JsonObject, mapValues } from "../../../base/json.ts";
import { decodeUtf8 } from "../../../base/utf8.ts";
import { answer, type Call, type ErrorReason, failureFrom, type Reply } from "../../../model/adapter.ts";
import { Child, describeExit, unstarted } from "../../../process/child.ts";
import { environmentWith } from "../../../process/command.ts";
import { overLimit, toLine } from "../../wire.ts";
import { mentions } from "../placeholders.ts";
import { addJson } from "../server/answer.ts";
import type { Connection, ConnectionEvents, Product, Transport, TransportOptions } from "../transport.ts";
import { type Channel, type ChannelOwner, LONGEST_LOADING_MS, loadWatcher, STOP_GRACE_MS } from "./channel.ts";
import { ClientServer } from "./client-server.ts";
import { Conversation } from "./conversation.ts";
import { OPEN_OPERATION, pauseOf } from "./peer-call.ts";

interface ClientSettings extends TransportOptions {
  command: readonly string[];
  loadingMs: number;
}

/** A client's process, and the server that we play for it. */
class ClientChannel implements Channel {
  program: Child | undefined;
  gone: ErrorReason | undefined = { kind: "protocol", message: "no client is running" };
  onceLoaded: Channel["onceLoaded"];
  readonly client: Channel["client"];
  readonly #server: ClientServer;
  readonly #owner: ChannelOwner;
  readonly #settings: ClientSettings;
  readonly #output: Buffer[] = [];
  #isStopped = false;

  constructor(owner: ChannelOwner, settings: ClientSettings) {
    this.#owner = owner;
    this.#settings = settings;
    this.#server = new ClientServer(owner, settings.maxAnswerBytes);
    this.client = { answer: (...given) => this.#server.answer(...given), output: () => this.#readOutput() };
  }

  get isClosing(): boolean {
    return !this.gone && this.program?.hasExited === true;
  }

  get unfinished(): string | undefined {
    return this.#server.unfinished;
  }

  /** Answers once the client has loaded, so that a slow start is charged to no step. */
  open(input: unknown): () => Reply | undefined {
    if (this.program && this.program.exit?.kind !== "unstarted") throw new TypeError("a case starts one client");
    const line = toLine(input);
    let reply: Reply | undefined;
    this.#start(line)
      .catch((error) => failureFrom(describeExit(unstarted(error))))
      .then((started) => {
        reply = started;
        this.#owner.changed();
      });
    return () => (this.#owner.inbox.hasHeard ? answer({ ok: true }) : reply);
  }

  /** The server goes last, so that a client which retries makes no connection to whatever gets the port next. */
  async stop(graceMs = 0): Promise<void> {
    this.#isStopped = true;
    await (graceMs > 0 ? this.program?.stop(graceMs) : this.program?.kill());
    this.#server.close();
  }

  async #start(line: string): Promise<Reply | undefined> {
    const { command, env = {}, cwd, loadingMs } = this.#settings;
    const url = await this.#server.listen();
    if (this.#isStopped) return void this.#server.close();
    const fill = (text: string): string => text.replaceAll("{url}", url);
    const program = new Child(command.map(fill), { env: environmentWith(mapValues(env, fill)), cwd });
    this.program = program;
    this.gone = undefined;
    this.onceLoaded = loadWatcher(program, loadingMs);
    program.process.stdin?.end(line);
    this.#keepOutput(program);
    void program.ended.then(async (exit) => {
      await this.#server.drain();
      if (this.program === program) this.gone = describeExit(exit);
      this.#owner.changed();
    });
    await new Promise<void>((resolve) => program.onceIdle({ mostMs: loadingMs }, resolve));
    return program.exit?.kind === "unstarted" ? failureFrom(describeExit(program.exit)) : answer({ ok: true });
  }

  #keepOutput({ process }: Child): void {
    const { maxAnswerBytes } = this.#settings;
    let bytes = 0;
    process.stdout?.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= maxAnswerBytes) return void this.#output.push(chunk);
      this.#owner.inbox.broken ??= overLimit(maxAnswerBytes);
      this.#owner.changed();
    });
  }

  /** Bytes that are not UTF-8 have no text, and are shown as they came. */
  #readOutput(): JsonObject {
    const bytes = Buffer.concat(this.#output);
    const text = decodeUtf8(bytes);
    return text === undefined ? { base64: bytes.toString("base64") } : addJson({ text }, text);
  }
}

/** One client for one case. */
class ClientPeer implements Connection {
  readonly #events: ConnectionEvents;
  readonly #conversation: Conversation<ClientChannel>;

  constructor(settings: ClientSettings, events: ConnectionEvents) {
    this.#events = events;
    this.#conversation = new Conversation((owner) => new ClientChannel(owner, settings), settings.maxAnswerBytes);
  }

  /** Nothing starts before a case gives its input. */
  handshake(id: number): void {
    queueMicrotask(() => this.#events.reply(id, answer({ ok: true })));
  }

  send(id: number, call: Call): void {
    this.#conversation.take(call, (reply) => this.#events.reply(id, reply));
  }

  evidence(): string {
    return this.#conversation.channel.program?.tail ?? "";
  }

  explainSilence(timeout: ErrorReason): ErrorReason {
    return this.#conversation.explainSilence(timeout);
  }

  finish(): Promise<void> {
    return this.#conversation.channel.stop(STOP_GRACE_MS);
  }

  kill(): Promise<void> {
    this.#conversation.abandon();
    return this.#conversation.channel.stop();
  }
}

/** For `protocol: http-client`. Throws `UsageError` for a command that would not learn where we listen. */
export function httpClients(product: Product, options: TransportOptions): Transport {
  if (!("command" in product) || !mentions("{url}", product.command, options))
    throw new UsageError(
      "A client must be told where to connect. Put {url} in its command, as in --impl 'node client.mjs {url}'.",
    );
  const { jobs = 1, startTimeoutMs: loadingMs = LONGEST_LOADING_MS } = options;
  return {
    workers: jobs,
    depth: 1,
    longLived: true,
    isAlwaysFresh: true,
    pauseOf: (call) => (call.operation === OPEN_OPERATION ? loadingMs : pauseOf(call)),
    connect: (events) => new ClientPeer({ ...options, command: product.command, loadingMs }, events),
  };
}
