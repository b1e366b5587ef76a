import { isUsageError, UsageError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import { builtFile } from "../../base/paths.ts";
import { preview } from "../../base/text.ts";
import type { Adapter, Reply, RunProblems } from "../../model/adapter.ts";
import type { AdapterSettings, Implementation } from "../../model/implementation.ts";
import type { OpenImplementation } from "../../model/suite.ts";
import type { Contract } from "../contract.ts";
import { type Attempted, threw } from "../problem.ts";
import type { Recorder } from "../recorder.ts";
import type { Workspace } from "../workspace.ts";
import type { WriteStep } from "../writer.ts";
import { nameOf, type Returned, timedOut, type WriterDriver, type WriterMethod } from "./driver.ts";
import { FACTORY_NAME } from "./factory.ts";
import { serveHost } from "./host-server.ts";

const OPTIONAL_METHODS: readonly WriterMethod[] = ["holds", "close"];

/** Amnesia needs a process that we can end. */
const WRITER_TARGETS: readonly string[] = ["module", "command", "stdio", "exec"];

/** Runs a module or a command as a writer. Each `open` but the first starts a new process, and `close` ends it. */
export class SupervisedWriter implements WriterDriver {
  readonly openName: string;
  isLost = false;
  hints: readonly string[] = [];
  readonly #isModule: boolean;
  readonly #openProcess: () => Promise<Adapter>;
  readonly #signal: AbortSignal | undefined;
  readonly #writing = new Set<WriteStep>();
  readonly #runProblems: RunProblems = { problems: [], warnings: [] };
  #process: Promise<Adapter> | undefined;
  #openInput: JsonObject = {};
  #timeoutMs = 0;

  /** Throws `UsageError`. */
  constructor({ name, target }: Implementation, settings: AdapterSettings, open: OpenImplementation) {
    if (!WRITER_TARGETS.includes(target.kind))
      throw new UsageError(
        `${name}: a writer is a module or a command, such as --impl ./writer.ts or --impl 'python3 writer.py'.`,
      );
    this.#isModule = target.kind === "module";
    this.openName = this.#isModule ? FACTORY_NAME : "writer.open";
    const bridge = { file: builtFile("writer-bridge.js"), options: target };
    this.#openProcess = () => open({ bridge }, { ...settings, stateful: true });
    this.#signal = settings.signal;
  }

  /** Starts a process unless there is one, and gives its claim. Throws `UsageError`. */
  async start(): Promise<JsonObject | undefined> {
    this.#process ??= this.#openProcess();
    return (await this.#process).claim();
  }

  prepare(): void {
    // `open` waits for the same start, and reports its failure.
    this.start().catch(() => {});
  }

  /** Gives the writer a host to call. This comes before the first `call`. */
  async connect(contract: Contract, recorder: Recorder, workspace: Workspace, timeoutMs: number): Promise<this> {
    await serveHost(contract, recorder, workspace, this.#writing);
    const host = [process.execPath, builtFile("writer-host.js"), workspace.addressFile];
    this.#openInput = { stateDir: workspace.stateDir, host };
    this.#timeoutMs = timeoutMs;
    return this;
  }

  async call(method: WriterMethod, step?: WriteStep): Promise<Returned> {
    this.#signal?.throwIfAborted();
    const attempt = await (method === "open" ? this.#open() : this.#send(method, step));
    if (method === "close") await this.stop();
    this.#signal?.throwIfAborted();
    return attempt;
  }

  /** Ends the process, and tells what went wrong, with it and with earlier ones, that no method is to blame for. */
  async stop(): Promise<RunProblems> {
    const ending = this.#process?.then(
      (process) => process.close(),
      () => undefined,
    );
    this.#process = undefined;
    this.isLost = false;
    const found = await ending;
    for (const list of ["problems", "warnings"] as const) {
      const all = [...this.#runProblems[list], ...(found?.[list] ?? [])];
      this.#runProblems[list] = [...new Map(all.map((problem) => [problem.message, problem])).values()];
    }
    return this.#runProblems;
  }

  async #open(): Promise<Attempted<unknown>> {
    if (this.isLost) await this.stop();
    let opened: Attempted<unknown>;
    try {
      await this.start();
      opened = await this.#send("open");
    } catch (error) {
      if (!isUsageError(error)) throw error;
      opened = { ok: false, error: { kind: "crash", message: error.message } };
    }
    if (!opened.ok) await this.stop();
    else if (this.#isModule) this.hints = opened.value as string[];
    this.isLost = !opened.ok;
    return opened;
  }

  async #send(method: WriterMethod, step?: WriteStep): Promise<Returned> {
    if (!this.#process) {
      const message = `${nameOf(this, method)} was not called: the writer would not start again`;
      return { ok: false, error: { kind: "not-run", message } };
    }
    if (step) this.#writing.add(step);
    const input = method === "open" ? this.#openInput : (step ?? {});
    const reply = await (await this.#process).call(`writer.${method}`, input, undefined, this.#timeoutMs);
    if (step) this.#writing.delete(step);
    return this.#read(method, reply);
  }

  #read(method: WriterMethod, reply: Reply): Returned {
    const subject = nameOf(this, method);
    const isOptional = OPTIONAL_METHODS.includes(method);
    if (reply.kind === "unavailable") {
      const lacking = this.#isModule ? reply.message : `the writer does not answer writer.${method}`;
      if (isOptional) return { ok: true, value: undefined, lacking };
      const message = `${subject} is unavailable (${reply.message}), but a writer must answer writer.${method}`;
      return { ok: false, error: { kind: "protocol", message } };
    }
    if (reply.kind === "answer") {
      const { ok, result, error } = reply.envelope;
      if (ok) return { ok, value: result };
      const advice = isOptional ? `. A writer without writer.${method} answers "unavailable"` : "";
      return { ok, error: { kind: "threw", message: `${subject} answered ok: false, ${preview(error)}${advice}` } };
    }
    const { reason } = reply;
    if (reason.kind === "threw") return { ok: false, error: { ...reason, ...threw(subject, reason.message) } };
    this.isLost = true;
    if (reason.kind === "timeout") return { ok: false, error: { ...reason, ...timedOut(subject, this.#timeoutMs) } };
    return { ok: false, error: { ...reason, message: `${subject} gave no answer: ${reason.message}` } };
  }
}
