import { setImmediate } from "node:timers";
import { Secrets } from "../adapters/secrets/secrets.ts";
import type { Stream, Streams } from "../model/reporter.ts";

function directTo(stream: typeof process.stdout | typeof process.stderr): Stream {
  return {
    write: stream.write.bind(stream),
    fd: stream.fd,
    isTTY: stream.isTTY,
    get columns() {
      return stream.columns;
    },
  };
}

/**
 * A suite's code runs in this process, and what it prints must neither land in a report on stdout nor show a secret. So from
 * here on the process's own streams lead to stderr, with secrets hidden. Gives the streams that still write directly.
 */
export function takeOverConsole(): Required<Streams> {
  const [stdout, stderr] = [directTo(process.stdout), directTo(process.stderr)];
  let inherited: Secrets | undefined;
  let secretsSoFar: Parameters<Required<Streams>["hideInConsole"]>[0] = () => {
    inherited ??= new Secrets();
    inherited.addVariables();
    return inherited;
  };
  const decoder = new TextDecoder();
  let unwritten = "";
  const flush = (): void => {
    if (unwritten) stderr.write(secretsSoFar().hideInLog(unwritten));
    unwritten = "";
  };
  process.stdout.write = process.stderr.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    unwritten += typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true });
    // A script may log a response, and only its next request shows that a part of that is a token.
    if (secretsSoFar().hasMessages) setImmediate(flush);
    else flush();
    for (const done of rest) if (typeof done === "function") process.nextTick(done);
    return true;
  };
  process.on("exit", flush);
  return { stdout, stderr, hideInConsole: (given) => void (secretsSoFar = given) };
}
