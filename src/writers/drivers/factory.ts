import { misspelledMember } from "../../base/suggest.ts";
import type { Writer, WriterFactory, WriterTransport, WriteStep } from "../writer.ts";
import type { WriterMethod } from "./driver.ts";

export const FACTORY_NAME = "the factory";

const REQUIRED = ["write", "facts"] as const;
const OPTIONAL = ["holds", "close"] as const;
const METHODS = [...REQUIRED, ...OPTIONAL];

/** The methods of the writer that a factory last made. */
export interface WriterMethods {
  call(method: WriterMethod, step?: WriteStep): unknown;
  /** Why the writer has no such method, or undefined if it has. */
  lacks(method: WriterMethod): string | undefined;
  hints(): string[];
}

export function methodsOf(factory: WriterFactory, transport: WriterTransport, stateDir: string): WriterMethods {
  let writer: Writer;
  const hintFor = (method: string): string => misspelledMember(writer, method, METHODS);
  const lacks: WriterMethods["lacks"] = (method) =>
    method === "open" || writer?.[method] != null ? undefined : `the writer has no ${method}()${hintFor(method)}`;
  const open = async (): Promise<void> => {
    writer = await factory(transport, { stateDir });
    const missing = REQUIRED.filter((method) => typeof writer?.[method] !== "function");
    if (missing.length > 0)
      throw new Error(`it must return an object with the methods write and facts${missing.map(hintFor).join("")}`);
    const wrong = OPTIONAL.find((method) => !lacks(method) && typeof writer[method] !== "function");
    if (wrong) throw new Error(`the writer's ${wrong} must be a method, as in ${wrong}() { … }`);
  };
  const calls: Record<WriterMethod, (step?: WriteStep) => unknown> = {
    open,
    write: (step) => writer.write(step as WriteStep),
    facts: () => writer.facts(),
    holds: () => writer.holds?.(),
    close: async () => void (await writer.close?.()),
  };
  return {
    call: (method, step) => calls[method](step),
    lacks,
    hints: () => OPTIONAL.flatMap((method) => (hintFor(method) && lacks(method)) || []),
  };
}

/** What a call of the host gave. */
export interface HostOutput {
  status: number | null;
  stdout: Buffer;
  stderr: Buffer;
}

/** The transport that a factory is given. Nothing that it hands out is a part of our record. */
export function transportOver(run: (argv: string[], input?: string) => Promise<HostOutput>): WriterTransport {
  return {
    async run(words, options) {
      const argv = Array.isArray(words) ? words.map(String) : [String(words)];
      const sent = options?.input == null ? {} : { input: String(options.input) };
      const { status, stdout, stderr } = await run([...argv], sent.input);
      return { argv, ...sent, status, stdout: stdout.toString(), stderr: stderr.toString() };
    },
  };
}
