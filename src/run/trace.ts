import { setImmediate as nextTurn } from "node:timers/promises";
import { wrapCalls } from "../adapters/calls.ts";
import { hideReason } from "../adapters/secrets/hidden.ts";
import type { Secrets } from "../adapters/secrets/secrets.ts";
import { startDeadline } from "../base/deadline.ts";
import { printable, printableJson } from "../base/text.ts";
import { type Adapter, type Caller, CLAIM_OPERATION, type Reply } from "../model/adapter.ts";
import { isOwnCall } from "../model/own-calls.ts";
import type { Streams } from "../model/reporter.ts";
import { printToStderr } from "../report/terminal.ts";

const CLEAR_PROGRESS = "\r\u001b[2K";
const LONGEST_LOG_WAIT_MS = 3000;

/** For `--trace`: prints each request, each reply and all that the implementation prints, as they happen. */
export class Trace {
  readonly #io: Streams;
  readonly #secrets: Secrets;
  readonly #decoder = new TextDecoder();
  /** A secret may be split between two chunks, so only whole lines are shown. */
  #unfinishedLine = "";
  /** The next request of its case may make part of a reply secret, and of what was printed while the reply was made. */
  readonly #waiting: (() => void)[] = [];
  #isLogWaiting = false;
  /** Without a time limit a call may never end, and what a debugger prints must still be seen. */
  readonly #hasNoTimeLimit: boolean;

  constructor(io: Streams, secrets: Secrets, { timeoutMs }: { timeoutMs?: number }) {
    this.#hasNoTimeLimit = timeoutMs === Infinity;
    this.#io = io;
    this.#secrets = secrets;
  }

  readonly printed = (output: Uint8Array | string): void => {
    const text = typeof output === "string" ? output : this.#decoder.decode(output, { stream: true });
    const lines = text.split("\n");
    lines[0] = this.#unfinishedLine + lines[0];
    this.#unfinishedLine = lines.pop() as string;
    for (const line of lines) {
      const show = (): void => this.#print(`  │ ${printable(this.#secrets.hideInLog(line.replace(/\r$/, "")))}`);
      if (this.#isLogWaiting) this.#waiting.push(show);
      else show();
    }
  };

  showReplies(): void {
    this.#isLogWaiting = false;
    for (const show of this.#waiting.splice(0)) show();
  }

  /** The same adapter, traced. Calls that share no state go one at a time; the others are in their case's hands. */
  follow(adapter: Adapter): Adapter {
    const traced = wrapCalls(adapter, (call) => this.#traced(call));
    let previous: Promise<unknown> = Promise.resolve();
    return {
      ...traced,
      call: (...sent) => (previous = previous.then(() => traced.call(...sent))) as Promise<Reply>,
      claim: async () => {
        // A server or a peer is never asked for its claim.
        if (this.#secrets.hasMessages) return adapter.claim();
        this.#print(`→ ${CLAIM_OPERATION}`);
        const claim = await adapter.claim();
        await this.#finishLine();
        this.#print(`← ${CLAIM_OPERATION}  ${claim ? printableJson(this.#secrets.hide(claim)) : "unidentified"}`);
        return claim;
      },
      close: async () => {
        this.showReplies();
        const found = await adapter.close();
        await this.#finishLine();
        return found;
      },
    };
  }

  #traced(call: Caller): Caller {
    const secrets = this.#secrets;
    return async (operation, input, caseId, ...rest) => {
      if (isOwnCall(operation)) return call(operation, input, caseId, ...rest);
      const label = printable(caseId ?? "(no case)");
      secrets.learnFrom(input);
      this.showReplies();
      this.#print(`→ ${label}  ${printable(operation)} ${printableJson(secrets.hide(input ?? {}))}`);
      this.#isLogWaiting = secrets.isLearning || (secrets.hasMessages && operation === "request");
      const mayStall = this.#isLogWaiting && this.#hasNoTimeLimit;
      const cancel = mayStall ? startDeadline(LONGEST_LOG_WAIT_MS, () => this.showReplies()) : undefined;
      const reply = await call(operation, input, caseId, ...rest).finally(cancel);
      await this.#finishLine();
      this.#waiting.push(() => this.#print(`← ${label}  ${this.#describe(reply)}`));
      if (!secrets.hasMessages) this.showReplies();
      return reply;
    };
  }

  #describe(reply: Reply): string {
    if (reply.kind === "answer") return printableJson(this.#secrets.hide(reply.envelope));
    const [kind, reason] = reply.kind === "error" ? [reply.reason.kind, reply.reason] : [reply.kind, reply];
    return printable(`${kind}: ${hideReason(reason, this.#secrets).message}`);
  }

  /** What was printed before a reply comes through another pipe, which may be read after it. */
  async #finishLine(): Promise<void> {
    await nextTurn();
    if (this.#unfinishedLine) this.printed("\n");
  }

  #print(line: string): void {
    printToStderr(this.#io, `${this.#io.stderr.isTTY ? CLEAR_PROGRESS : ""}${line}\n`);
  }
}
