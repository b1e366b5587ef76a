import { messageOf } from "../../base/errors.ts";
import { isRecord, type JsonObject, keysOf, type Path, recordOf, valueAt } from "../../base/json.ts";
import { findNonJson } from "../../base/json-value.ts";
import type { ValueProblem } from "../../base/problem.ts";
import { unknownName } from "../../base/suggest.ts";
import { parseDuration } from "../../base/units.ts";
import { checkPattern } from "../../match/check-pattern.ts";
import { type Call, CLAIM_OPERATION, type Envelope } from "../../model/adapter.ts";
import type { Mismatch } from "../../model/case.ts";
import type { ScriptContext, ScriptStream, UserData } from "../../model/script.ts";
import { takesAnyObject } from "../check-suite.ts";
import type { SuiteContext } from "../native/build-context.ts";
import { didNotCome } from "../native/steps.ts";
import type { Protocol } from "../protocols/protocol.ts";
import { withRequestDefaults } from "../protocols/request-defaults.ts";
import { refusingLastPatterns } from "./last-patterns.ts";
import type { ScriptRun } from "./script-run.ts";
import { streamPattern } from "./stream-pattern.ts";
import { whyUnmatchable } from "./values.ts";

const ANYTHING = {};

/** Where a value that a script was given stood, so that a pattern for it is read as a step's is. */
interface Origin {
  key: "response" | "receive" | "head" | "message";
  envelope: Envelope;
  isHeaders?: boolean;
}

/** A script may leave a call's promise alone. That it did is found when it ends, and is no crash of the run. */
function quiet<Given extends unknown[], T>(method: (...given: Given) => Promise<T>): (...given: Given) => Promise<T> {
  return (...given) => {
    const promise = method(...given);
    // A handler that is added at once would hide the awaiting script from the stack of an error.
    queueMicrotask(() => void promise.catch(() => {}));
    return promise;
  };
}

/** The members of `t`. Each makes the call that the step of its name would make. */
export class Conversation {
  readonly t: ScriptContext;
  readonly #run: ScriptRun;
  readonly #suite: SuiteContext;
  readonly #request: JsonObject | undefined;
  readonly #origins = new WeakMap<object, Origin>();
  readonly #repliedTo = new WeakSet<object>();
  /** What `call`, `request` and `open` gave, which is an object whatever the implementation does. */
  readonly #wholeAnswers = new WeakSet<object>();
  #streamCount = 0;

  /** `request` is the suite's, filled in. */
  constructor(run: ScriptRun, suite: SuiteContext, params: JsonObject, request: JsonObject | undefined) {
    this.#run = run;
    this.#suite = suite;
    this.#request = request;
    const act = async (member: string, step: JsonObject): Promise<void> =>
      void (await this.#answer(this.#toCall(member, step)));
    const wait = async (member: string, key: string, field = "result"): Promise<UserData> =>
      this.#toCode((await this.#wait(this.#toCall(member, { [key]: ANYTHING })))[field]);
    const members: ScriptContext = {
      params: this.#toCode(params),
      call: quiet(async (operation, input = {}) =>
        this.#whole(this.#toCode(await run.ask(this.#adapterCall(operation, input)))),
      ),
      request: quiet(async (given) => this.#give("response", await this.#answer(this.#requestCall("request", given)))),
      open: quiet((given) => this.#open(given)),
      send: quiet((send) => act("send", { send })),
      sendText: quiet((sendText) => act("sendText", { sendText })),
      close: quiet(() => act("close", { close: true })),
      receive: quiet(async (where) =>
        this.#give("receive", await this.#wait(this.#toCall("receive", { receive: ANYTHING, where }))),
      ),
      silence: quiet(async (time, where) => await this.#silence(this.#toCall("silence", { silence: time, where }))),
      exit: quiet(() => wait("exit", "exit")),
      output: quiet(async () => {
        this.#protocolWith("output", "output");
        return await wait("output", "exit", "output");
      }),
      closed: quiet(() => wait("closed", "closed")),
      reply: quiet(async (received, reply) => {
        this.#protocolWith("reply", "reply");
        const replyTo = this.#origins.get(received)?.envelope.number;
        if (!this.#origins.has(received))
          run.refuse("t.reply needs the request object that t.receive returned, not a copy");
        if (this.#repliedTo.has(received)) run.refuse("t.reply was given a request that already has its reply");
        this.#repliedTo.add(received);
        await act("reply", { reply, replyTo: replyTo ?? 0 });
      }),
      expect: (value, pattern) => {
        const mismatches = this.#mismatches(value, pattern);
        if (!this.#wholeAnswers.has(value as object) || !takesAnyObject(pattern)) run.judge(mismatches);
      },
      within: quiet(async (time, check) => await run.within(this.#duration("within", time), check)),
      skip: (reason) =>
        typeof reason === "string" && reason !== "" ? run.skip(reason) : run.refuse("t.skip takes the reason, as text"),
    };
    this.t = refusingLastPatterns(members, run);
  }

  #toCode(value: unknown): UserData {
    return this.#suite.judging.values.toCode(value);
  }

  #whole(answer: UserData): UserData {
    this.#wholeAnswers.add(answer);
    return answer;
  }

  #refuseAny(member: string, [problem]: readonly (Pick<ValueProblem, "message"> | undefined)[]): void {
    if (problem) this.#run.refuse(`t.${member}: ${problem.message}`);
  }

  #duration(member: string, time: string | number): number {
    try {
      return parseDuration(time);
    } catch (error) {
      return this.#run.refuse(`t.${member}: ${messageOf(error)}`);
    }
  }

  #sendable<T>(member: string, given: T, at: Path = []): T {
    const value = this.#suite.judging.values.fromCode(given);
    this.#refuseAny(member, [findNonJson(value, "plain", at)]);
    // The script may change its value while the call waits, and after a report has taken note of it.
    return copyOf(value);
  }

  #adapterCall(operation: string, input: unknown): Call {
    const { operations } = this.#suite;
    if (typeof operation !== "string") this.#run.refuse("t.call takes the name of an operation, and then its input");
    if (operations && operation !== CLAIM_OPERATION && !Object.hasOwn(operations, operation))
      this.#run.refuse(`t.call: ${unknownName("operation", operation, Object.keys(operations))}`);
    return { operation, input: this.#sendable("call", input, ["input"]) };
  }

  #protocolWith(member: string, key: string): Protocol {
    const { protocol } = this.#suite;
    if (protocol && key in protocol.fields) return protocol;
    const instead = protocol
      ? "is not for the suite's protocol"
      : "needs a `protocol` in the suite. For an adapter, use t.call";
    return this.#run.refuse(`t.${member} ${instead}`);
  }

  /** The first key of `step` is the one that the member stands for. */
  #toCall(member: string, step: JsonObject): Call & { expect?: unknown } {
    const [key = ""] = Object.keys(step);
    const protocol = this.#protocolWith(member, key);
    if (step[key] === undefined) this.#run.refuse(`t.${member} was given nothing`);
    const problems: ValueProblem[] = [];
    const { replyTo, ...written } = this.#sendable(member, step);
    const fields = this.#suite.checker.checkStep(written, [], problems);
    this.#refuseAny(member, problems);
    const call = protocol.toCall({ ...fields, replyTo }, (path, message) => problems.push({ path, message }));
    this.#refuseAny(member, problems);
    return call;
  }

  #requestCall(member: string, given: unknown): Call {
    this.#protocolWith(member, "request");
    if (!this.#suite.protocol?.hasStreams) this.#run.refuse(`t.${member} is not for the suite's protocol`);
    const request = withRequestDefaults(given, this.#request, (message) => this.#run.refuse(message));
    return this.#toCall(member, { request });
  }

  /** An answer that is not `ok` tells that what was waited for did not come. */
  async #answer(call: Call, onlyWaits = false): Promise<Envelope> {
    const envelope = await this.#run.ask(call, onlyWaits);
    if (!envelope.ok) this.#run.judge([didNotCome(envelope)]);
    return envelope;
  }

  #wait(call: Call): Promise<Envelope> {
    const { waitMs } = this.#run;
    return this.#answer((waitMs !== undefined && this.#suite.protocol?.waitUpTo?.(call, waitMs)) || call, true);
  }

  async #silence(call: Call): Promise<void> {
    const { result } = await this.#answer(call, true);
    const isSilent = Array.isArray(result) && result.length === 0;
    this.#run.judge(
      isSilent
        ? []
        : [{ path: "<root>", expected: [], actual: result, message: "a message came when none was expected" }],
    );
  }

  #give(key: Origin["key"], envelope: Envelope): UserData {
    const value = this.#toCode(envelope.result);
    if (!isRecord(value)) return value;
    this.#origins.set(value, { key, envelope });
    if (isRecord(value.headers)) this.#origins.set(value.headers, { key, envelope, isHeaders: true });
    return key === "response" || key === "head" ? this.#whole(value) : value;
  }

  async #open(given: unknown): Promise<ScriptStream> {
    const { input: request } = this.#requestCall("open", given);
    if (valueAt(request, "take") !== undefined)
      this.#run.refuse("t.open does not use `take`. Remove it, and call receive() for each message");
    const stream = ++this.#streamCount;
    let isClosed = false;
    const head = this.#give("head", await this.#answer({ operation: "open", input: { stream, request } }));
    const callFor = (operation: string, where: unknown, ms?: number): Call => {
      if (isClosed) this.#run.refuse(`the stream is closed, so it has no ${operation}`);
      if (where === undefined) return { operation, input: copyOf({ stream, ms }) };
      this.#refuseAny(operation, checkPattern(where, ["where"]));
      const pattern = streamPattern(where, "where", (message) =>
        this.#run.refuse(`a stream's ${operation}: ${message}`),
      );
      return { operation, input: copyOf({ stream, where: pattern, ms }) };
    };
    const methods: Omit<ScriptStream, "status" | "headers"> = {
      receive: quiet(async (where) => this.#give("message", await this.#wait(callFor("receive", where)))),
      silence: quiet(
        async (time, where) => await this.#silence(callFor("silence", where, this.#duration("silence", time))),
      ),
      close: quiet(async () => {
        isClosed = true;
        await this.#answer({ operation: "close", input: { stream } }, true);
      }),
    };
    const opened = isRecord(head) ? head : {};
    // They are not enumerable, so that `t.expect` sees the status and the headers alone.
    for (const [name, value] of Object.entries(methods)) Object.defineProperty(opened, name, { value });
    return opened as UserData;
  }

  #mismatches(given: unknown, written: unknown): Mismatch[] {
    const { judging, protocol } = this.#suite;
    const { fromCode, match } = judging.values;
    const [value, plain] = [fromCode(given), fromCode(written)];
    const unmatchable = whyUnmatchable(value);
    this.#refuseAny("expect", unmatchable ? [{ message: unmatchable }] : checkPattern(plain, ["pattern"]));
    const origin = isRecord(given) ? this.#origins.get(given) : undefined;
    if (!origin || !protocol) return match(value, plain);
    const { key, envelope, isHeaders } = origin;
    const whole = isHeaders ? { headers: plain } : plain;
    const refuse = (message: string): never => this.#run.refuse(`t.expect: ${message}`);
    const step = { [key]: whole, ...(key === "response" && { request: ANYTHING }) };
    const expect =
      key === "head" || key === "message"
        ? { ok: true, result: streamPattern(whole, key, refuse) }
        : protocol.toCall(step, (_, message) => refuse(message)).expect;
    const mismatches = match(value, valueAt(expect, isHeaders ? "result.headers" : "result"));
    return mismatches.length > 0 ? mismatches : (protocol.undecided?.(envelope, expect) ?? mismatches);
  }
}

/** Without the keys that are undefined, as a recording has it. */
function copyOf<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyOf) as T;
  if (!isRecord(value)) return value;
  return recordOf(keysOf(value).flatMap((key) => (value[key] === undefined ? [] : [[key, copyOf(value[key])]]))) as T;
}
