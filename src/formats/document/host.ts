// Runs one document, in the process that run-document.ts has started for it.
import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { performance } from "node:perf_hooks";
import { setTimeout } from "node:timers";
import { Secrets } from "../../adapters/secrets/secrets.ts";
import { stringify } from "../../base/json.ts";
import { parseJson } from "../../base/parse-json.ts";
import { printable } from "../../base/text.ts";
import { postponeDeadlines, watchDeadlines } from "../../documents/deadlines.ts";
import { execute } from "../../documents/execute.ts";
import { Execution } from "../../documents/execution.ts";
import type { JournalEvent, JournalStream } from "../../documents/journal/events.ts";
import { FileStream } from "../../documents/journal/streams.ts";
import { type Scope, scoped } from "../../documents/scope.ts";
import { Implementation } from "../../documents/testing/call.ts";
import { installTestingVocabulary, useTesting } from "../../documents/testing/install.ts";
import { Harness } from "../../documents/testing/test-api.ts";
import { TestFailureError } from "../../documents/testing/verdict.ts";
import type { Envelope } from "../../model/adapter.ts";
import {
  DESCRIPTORS,
  type DocumentRequest,
  type FromHost,
  onMessages,
  type Question,
  type Reply,
  type ToHost,
} from "./messages.ts";

/** A server that the document's code left open keeps the process from ever being idle. */
const LONGEST_LINGER_MS = 250;

/** The write blocks until all is out, so that code which then never returns holds nothing back. */
function send(message: FromHost): void {
  const since = performance.now();
  writeFileSync(DESCRIPTORS.fromHost, `${JSON.stringify(message)}\n`);
  postponeDeadlines(performance.now() - since);
}

class Parent {
  readonly #socket = new Socket({ fd: DESCRIPTORS.toHost, readable: true, writable: false }).unref();
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  #count = 0;

  constructor() {
    onMessages<ToHost>(this.#socket, (message) => {
      if (message.kind !== "stop") return this.#waiting.get(message.id)?.(message);
      send({ kind: "stopping" });
      this.#controller.abort();
    });
  }

  /** The socket keeps the process alive only meanwhile, so that code which waits for nothing is found out. */
  async ask(question: Question): Promise<Reply & { id: number }> {
    const id = ++this.#count;
    this.#socket.ref();
    send({ ...question, id });
    const reply = await new Promise<Reply>((resolve) => this.#waiting.set(id, resolve));
    this.#waiting.delete(id);
    if (this.#waiting.size === 0) this.#socket.unref();
    return { ...reply, id };
  }
}

function describeEvent(event: JournalEvent): string {
  const step = event.type === "close" ? "close" : `${event.description.type} ${event.description.name}`;
  return `[journal] ${printable(step)}: ${event.result.status}`;
}

function journalFor({ journal, verbose }: DocumentRequest): JournalStream | undefined {
  const stream = journal === undefined ? undefined : new FileStream(journal);
  if (!verbose) return stream;
  return {
    name: stream?.name,
    readAll: () => stream?.readAll() ?? [],
    append(event) {
      console.error(describeEvent(event));
      return stream?.append(event);
    },
  };
}

/** An eval block may load a .env file. What it prints may overtake a message, and so is hidden here too. */
function followVariables(scope: Scope, secrets: Secrets): void {
  const tellVariables = (): void => {
    const variables = secrets.addVariables();
    if (Object.keys(variables).length > 0) send({ kind: "variables", variables });
  };
  Execution.around(scope, { evalEnded: tellVariables });
  for (const stream of [process.stdout, process.stderr]) {
    const write = stream.write.bind(stream) as (...args: unknown[]) => boolean;
    stream.write = (chunk: unknown, ...rest: unknown[]): boolean => {
      tellVariables();
      return write(typeof chunk === "string" ? secrets.hideInLog(chunk) : chunk, ...rest);
    };
  }
}

function install(scope: Scope, request: DocumentRequest, parent: Parent): void {
  const { docPath, isTesting, verbose, timeoutMs, hasImplementation } = request;
  const secrets = new Secrets({ publicFiles: () => [docPath] });
  followVariables(scope, secrets);
  const callFrom = (inner: Scope, testId?: number): void => {
    if (!hasImplementation) return;
    Implementation.around(inner, {
      async call({ operation, input }) {
        const reply = await parent.ask({ kind: "call", testId, operation, input: stringify(input) });
        if (reply.kind === "answer") return parseJson(reply.envelope) as Envelope;
        throw new Error(reply.kind === "no-answer" ? reply.message : reply.kind);
      },
    });
  };
  (isTesting ? useTesting : installTestingVocabulary)({ scope, verbose, timeoutMs });
  callFrom(scope);
  Execution.around(scope, { errorRendered: (message) => send({ kind: "error-rendered", message }) });
  Harness.around(scope, {
    async attempt({ run, ...test }) {
      const { kind, id: testId } = await parent.ask({ kind: "found", test });
      if (kind !== "run") return;
      const { result, compared } = await run((inner) => callFrom(inner, testId));
      send({ kind: "outcome", testId, outcome: { result, compared } });
    },
    hideSecrets: secrets.hideInLog,
    closeBoundary: (boundary) => send({ kind: "boundary", boundary }),
  });
}

function untilIdle(): Promise<void> {
  return new Promise((resolve) => {
    setTimeout(resolve, LONGEST_LINGER_MS).unref();
    process.once("beforeExit", () => resolve());
  });
}

export async function hostDocument(request: DocumentRequest): Promise<void> {
  const { docPath, componentDirs, wantsOutput } = request;
  const parent = new Parent();
  watchDeadlines((limit) => send({ kind: "limit", limit }));
  const result = await scoped(async (scope) => {
    install(scope, request, parent);
    const options = { docPath, componentDirs, stream: journalFor(request), signal: parent.signal, scope };
    const execution = execute({ ...options, guardProcess: true, linger: untilIdle });
    if (wantsOutput) for await (const text of execution.output) send({ kind: "output", text });
    return execution.result;
  });
  // The parent has seen every test, and gives the verdict on them itself.
  const error = result.ok || result.error instanceof TestFailureError ? undefined : result.error;
  send({ kind: "end", error: error?.message, isEarly: error !== undefined && error.name !== "LateError" });
}
