import { Secrets } from "../adapters/secrets/secrets.ts";
import type { Stream, Streams } from "../model/reporter.ts";

function directTo(stream: typeof process.stdout | typeof process.stderr, beforeWrite: () => void): Stream {
  const write = stream.write.bind(stream);
  return {
    write(text, done) {
      beforeWrite();
      return write(text, done);
    },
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
  let secretsSoFar: Parameters<Required<Streams>["hideInConsole"]>[0] | undefined;
  const decoder = new TextDecoder();
  let held = "";
  const flush = (): void => {
    const text = held;
    held = "";
    if (text) stderr.write((secretsSoFar?.() ?? new Secrets()).hideInLog(text));
  };
  const [stdout, stderr] = [directTo(process.stdout, flush), directTo(process.stderr, flush)];
  process.stdout.write = process.stderr.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    held += typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true });
    // A config declares secrets only once it has loaded, and only a later request shows that a part of a response is a token.
    if (secretsSoFar?.().isLearning === false) flush();
    for (const done of rest) if (typeof done === "function") process.nextTick(done);
    return true;
  };
  process.on("exit", flush);
  return {
    stdout,
    stderr,
    hideInConsole(given) {
      secretsSoFar = given;
      flush();
    },
  };
}
