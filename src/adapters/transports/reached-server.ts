import { setTimeout as pause } from "node:timers/promises";
import { withTimeout } from "../../base/deadline.ts";
import { mapValues } from "../../base/json.ts";
import { formatDuration } from "../../base/units.ts";
import { answer, type ErrorReason } from "../../model/adapter.ts";
import { Child, describeExit, type IdleWait, unstarted } from "../../process/child.ts";
import { environmentWith } from "../../process/command.ts";
import { findFreePort } from "../../process/free-port.ts";
import { connectionFailed } from "./server/exchange.ts";
import type { Connection, ConnectionEvents, Product, Transport, TransportOptions } from "./transport.ts";

const START_MS = 30_000;
/** A server that somebody else starts is mostly up already, or else its address is wrong. */
const RUNNING_SERVER_START_MS = 5000;
const POLL_MS = 10;
const STOP_GRACE_MS = 1000;

export interface ServerSettings extends TransportOptions {
  product: Product;
  /** For the address of a command that we start, where the config gives none. */
  scheme: string;
  startTimeoutMs: number;
}

interface Readiness {
  /** Tries one of the addresses at which the server may turn up. */
  isReadyAt(url: URL): Promise<boolean>;
  /** Whether the connection tells of an exit by itself just now. */
  tellsOfExit?(): boolean;
}

/** A server behind a port, whether we start it or it runs already: its process, and the wait until it is ready. */
export class ReachedServer {
  /** Undefined for one that we did not start. */
  child: Child | undefined;
  /** Known once it is ready. */
  url: URL | undefined;
  whyNotReady = "it did not answer";
  readonly #settings: ServerSettings;
  readonly #events: ConnectionEvents;
  readonly #stopping = new AbortController();

  constructor(settings: ServerSettings, events: ConnectionEvents) {
    this.#settings = settings;
    this.#events = events;
  }

  /** Aborts when we stop the server. */
  get stopped(): AbortSignal {
    return this.#stopping.signal;
  }

  /** Answers the call `id` once the server is ready. */
  handshake(id: number, readiness: Readiness): void {
    this.#start(readiness).then(
      () => this.url && this.#events.reply(id, answer({ ok: true })),
      (error) => this.#events.fault(describeExit(unstarted(error))),
    );
  }

  /** For a connection that failed before the server was ready. Waiting fixes no unknown name and no bad certificate. */
  noteRefusal(url: URL, error: NodeJS.ErrnoException): void {
    const { code, syscall } = error;
    if (!this.child) this.whyNotReady = `nothing listens at ${url.host}`;
    const mayYetListen = this.child && (syscall === "connect" || code === "EADDRNOTAVAIL");
    if (!mayYetListen && code !== "ECONNREFUSED" && code !== "ECONNRESET") this.#events.fault(connectionFailed(error));
  }

  explainSlowStart(timeout: ErrorReason): ErrorReason {
    const within = formatDuration(this.#settings.startTimeoutMs);
    return { ...timeout, message: `it was not ready within ${within}: ${this.whyNotReady}` };
  }

  /** For a server that no longer listens. If it is dying, its exit is the better reason, and is told first. */
  async reportGone(reason: ErrorReason): Promise<void> {
    if (this.child) await withTimeout(STOP_GRACE_MS, this.child.ended);
    if (!this.stopped.aborted) this.#events.fault(reason);
  }

  /** Waits until a server of ours is idle, or its exit has been told. */
  async settle(wait: IdleWait): Promise<void> {
    const { child } = this;
    if (child) await new Promise<void>((resolve) => child.onceIdle(wait, resolve));
    if (child?.hasExited) await child.ended;
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.child?.stop(STOP_GRACE_MS);
  }

  async #start(readiness: Readiness): Promise<void> {
    const { product } = this.#settings;
    const urls = "address" in product ? [new URL(product.address)] : await this.#launch(product.command);
    void this.child?.ended.then((exit) => {
      if (!this.stopped.aborted && !readiness.tellsOfExit?.()) this.#events.fault(describeExit(exit));
    });
    for (; !this.stopped.aborted; await pause(POLL_MS))
      for (const url of urls)
        if (!this.stopped.aborted && (await readiness.isReadyAt(url))) return void (this.url = url);
  }

  /** The server's input stays open, since some stop at the end of it. */
  async #launch(command: readonly string[]): Promise<URL[]> {
    const { env = {}, cwd, address, scheme } = this.#settings;
    const { port, hosts } = await findFreePort();
    if (this.stopped.aborted) return [];
    const fill = (text: string): string => text.replaceAll("{port}", String(port));
    const child = (this.child = new Child(command.map(fill), {
      env: environmentWith({ ...mapValues(env, fill), PORT: String(port) }),
      cwd,
    }));
    child.process.stdout?.on("data", (chunk: Buffer) => child.note(chunk));
    this.whyNotReady = `nothing listens on port ${port}, which it is given as {port} and as PORT`;
    const written = address === undefined ? hosts.map((host) => `${scheme}://${host}:{port}`) : [address];
    return written.map((one) => new URL(fill(one)));
  }
}

/** Each server gets one call at a time, so that a fault has one case to blame. With `--jobs`, a command is started that many times. */
export function serverTransportOf(
  given: Omit<ServerSettings, "startTimeoutMs"> & TransportOptions,
  pauseOf: Transport["pauseOf"],
  connect: (settings: ServerSettings, events: ConnectionEvents) => Connection,
): Transport {
  const isBorrowed = "address" in given.product;
  const { jobs = 1, startTimeoutMs = isBorrowed && !given.ready ? RUNNING_SERVER_START_MS : START_MS } = given;
  return {
    workers: jobs,
    depth: 1,
    longLived: true,
    isBorrowed,
    startTimeoutMs,
    pauseOf,
    connect: (events) => connect({ ...given, startTimeoutMs }, events),
  };
}
