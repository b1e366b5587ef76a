import type { Readable, Writable } from "node:stream";
import { startDeadline } from "../../base/deadline.ts";
import { builtFile } from "../../base/paths.ts";
import type { TimeLimit } from "../../documents/deadlines.ts";
import { Child, type Exit } from "../../process/child.ts";
import { DESCRIPTORS, type DocumentRequest, type Ending, type FromHost, onMessages, type Reply } from "./messages.ts";

/** A process that is not busy tells of a timeout, or that it is stopping, well within this. */
const GRACE_MS = 1000;
/** For the cleanups after an interrupt. The command has to write its reports within five seconds. */
const STOPPING_MS = 3000;
const LONGEST_HELD_LINE = 1024 * 1024;

export type ProcessEnding =
  | ({ kind: "end" } & Ending)
  /** Its code kept it busy past a time limit. */
  | { kind: "killed"; limitMs: number }
  | { kind: "died"; exit: Exit }
  | { kind: "interrupted" };

export type Message = Exclude<FromHost, { kind: "limit" | "stopping" | "end" }>;

interface Listeners {
  take(message: Message): void;
  /** Gets what the document's code prints, in whole lines. */
  log(text: string): void;
  signal?: AbortSignal;
}

function inWholeLines(stream: Readable, log: Listeners["log"]): void {
  let held = "";
  stream.setEncoding("utf8").on("close", () => held && log(held));
  stream.on("data", (chunk: string) => {
    const end = chunk.lastIndexOf("\n") + 1 || (held.length > LONGEST_HELD_LINE ? chunk.length : 0);
    if (end > 0) log(held + chunk.slice(0, end));
    held = end > 0 ? chunk.slice(end) : held + chunk;
  });
}

/** The process that runs a document. Nothing else can stop code that never waits. */
export class DocumentProcess {
  /** Resolves once the process, and all that it started, is gone. */
  readonly ended: Promise<ProcessEnding>;
  readonly #child: Child;
  #ending: ProcessEnding | undefined;
  #limit: TimeLimit | undefined;
  #openCalls = 0;
  #cancelKill = (): void => {};

  constructor(request: DocumentRequest, { take, log, signal }: Listeners) {
    const command = [process.execPath, builtFile("document-host.js"), JSON.stringify(request)];
    this.#child = new Child(command, { stdio: ["inherit", "pipe", "pipe", "pipe", "pipe"] });
    const { stdout, stderr, stdio = [] } = this.#child.process;
    for (const stream of [stdout, stderr]) if (stream) inWholeLines(stream, log);
    const messages = stdio[DESCRIPTORS.fromHost] as Readable | undefined;
    if (messages) onMessages<FromHost>(messages, (message) => this.#take(message, take));
    const interrupt = (): void => {
      this.#ending ??= { kind: "interrupted" };
      this.#write({ kind: "stop" });
      this.#killAfter(GRACE_MS);
    };
    signal?.addEventListener("abort", interrupt);
    if (signal?.aborted) interrupt();
    this.ended = this.#child.ended.then(async (exit) => {
      signal?.removeEventListener("abort", interrupt);
      this.#ending ??= { kind: "died", exit };
      this.#cancelKill();
      await this.#child.kill();
      return this.#ending;
    });
  }

  reply(id: number, reply: Reply): void {
    if (reply.kind === "answer" || reply.kind === "no-answer") {
      this.#openCalls--;
      this.#watch();
    }
    this.#write({ ...reply, id });
  }

  #write(message: object): void {
    (this.#child.process.stdio?.[DESCRIPTORS.toHost] as Writable | undefined)?.write(`${JSON.stringify(message)}\n`);
  }

  #take(message: FromHost, passOn: Listeners["take"]): void {
    if (message.kind === "stopping") this.#killAfter(STOPPING_MS);
    else if (message.kind === "end") {
      this.#ending ??= message;
      this.#killAfter(GRACE_MS);
    } else if (message.kind === "limit") {
      this.#limit = message.limit;
      this.#watch();
    } else {
      if (message.kind === "call") {
        this.#openCalls++;
        this.#watch();
      }
      passOn(message);
    }
  }

  /** The wait for the implementation has a limit of its own. */
  #watch(): void {
    if (this.#ending) return;
    const limit = this.#openCalls === 0 ? this.#limit : undefined;
    if (limit) this.#killAfter(Math.max(limit.leftMs, 0) + GRACE_MS, { kind: "killed", limitMs: limit.ms });
    else this.#cancelKill();
  }

  #killAfter(ms: number, ending?: ProcessEnding): void {
    this.#cancelKill();
    this.#cancelKill = startDeadline(ms, () => {
      this.#ending ??= ending;
      void this.#child.kill();
    });
  }
}
