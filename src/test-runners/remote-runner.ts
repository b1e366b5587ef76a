import { ProblemLog } from "../adapters/supervisor/problem-log.ts";
import { readClaim } from "../adapters/supervisor/read-claim.ts";
import { decodeBody, encodeRequest, toLine } from "../adapters/wire.ts";
import { messageOf } from "../base/errors.ts";
import { type Adapter, type Caller, CLAIM_OPERATION, failure, type Reply } from "../model/adapter.ts";

/** Begins each of our messages, so that the runner can tell them from what a suite's code prints. */
const MARK = "\x1e";

/**
 * A test runner in another process, which holds the implementation. It sends a line of JSON for each command, and
 * answers calls in their order as a `stdio:` adapter does. No call has a time limit, since it may stop in a debugger.
 */
export class RemoteRunner {
  readonly #write: (text: string) => void;
  readonly #openCalls: ((reply: Reply) => void)[] = [];
  readonly #commands: unknown[] = [];
  #wake: (() => void) | undefined;
  #sent = 0;
  #freshProcesses = 0;

  constructor(write: (text: string) => void) {
    this.#write = write;
  }

  receive(line: string): void {
    if (line.startsWith('{"id":')) return this.#openCalls.shift()?.(decodeBody(Buffer.from(line)));
    this.#commands.push(JSON.parse(line));
    this.#wake?.();
  }

  async nextCommand<Command>(): Promise<Command> {
    if (this.#commands.length === 0) await new Promise<void>((wake) => (this.#wake = wake));
    return this.#commands.shift() as Command;
  }

  tell(message: object): void {
    this.#write(MARK + toLine(message));
  }

  adapter(): Adapter {
    const log = new ProblemLog();
    const call = this.#callerIn(null);
    let last: Promise<unknown> = Promise.resolve();
    // A suite that finds its cases by running may begin several at once.
    const inTurn = <T>(work: () => Promise<T>): Promise<T> => {
      const done = last.then(work);
      last = done.catch(() => {});
      return done;
    };
    return {
      call: (...sent) => inTurn(() => call(...sent)),
      claim: async () => readClaim(await call(CLAIM_OPERATION, {}), call, log),
      exclusive: (work, needs) => inTurn(async () => work(needs?.fresh ? await this.#startFresh() : call)),
      close: async () => log.found,
    };
  }

  /** An adapter may set itself up when it is asked for its claim, which every process is. */
  async #startFresh(): Promise<Caller> {
    const call = this.#callerIn(++this.#freshProcesses);
    await call(CLAIM_OPERATION, {});
    return call;
  }

  /**
   * `fresh` numbers the new process that the runner is to start for these calls, and is null for its own. The case's id
   * lets the runner show an exception under the right test. The implementation gets neither.
   */
  #callerIn(fresh: number | null): Caller {
    return async (operation, input, caseId) => {
      let request: string;
      try {
        request = encodeRequest(++this.#sent, { operation, input }).trimEnd();
      } catch (error) {
        return failure("protocol", `the call cannot be sent: ${messageOf(error)}`);
      }
      const place = `"case":${JSON.stringify(caseId ?? null)},"fresh":${fresh}`;
      this.#write(`${MARK}{"kind":"call",${place},"request":${request}}\n`);
      return new Promise((settle) => this.#openCalls.push(settle));
    };
  }
}
