import { ProblemLog } from "../adapters/supervisor/problem-log.ts";
import { readClaim } from "../adapters/supervisor/read-claim.ts";
import { decodeBody, encodeRequest, toLine } from "../adapters/wire.ts";
import { messageOf } from "../base/errors.ts";
import { type Adapter, type Caller, CLAIM_OPERATION, failure, type Reply } from "../model/adapter.ts";

/** Begins each of our messages, so that the runner can tell them from what a suite's code prints. */
const MARK = "\x1e";

const CANNOT_BE_FRESH: Reply = {
  kind: "unavailable",
  message: "the case needs a new process, and the implementation runs in that of the test runner",
};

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
    const call = this.#call;
    return {
      call,
      claim: async () => readClaim(await call(CLAIM_OPERATION, {}), call, log),
      exclusive: (work, needs) => work(needs?.fresh ? async () => CANNOT_BE_FRESH : call),
      close: async () => log.found,
    };
  }

  /** The case's id lets the runner show an exception under the right test. The implementation does not get it. */
  readonly #call: Caller = async (operation, input, caseId) => {
    let request: string;
    try {
      request = encodeRequest(++this.#sent, { operation, input }).trimEnd();
    } catch (error) {
      return failure("protocol", `the call cannot be sent: ${messageOf(error)}`);
    }
    this.#write(`${MARK}{"kind":"call","case":${JSON.stringify(caseId ?? null)},"request":${request}}\n`);
    return new Promise((settle) => this.#openCalls.push(settle));
  };
}
