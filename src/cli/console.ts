import { Writable } from "node:stream";
import { setImmediate } from "node:timers";
import type { Io } from "./command.ts";

type HideInConsole = NonNullable<Io["hideInConsole"]>;

/** A suite's code runs in this process, and what it logs must neither land in a report on stdout nor show a secret. */
export function takeOverConsole(): HideInConsole {
  let secretsSoFar: Parameters<HideInConsole>[0] | undefined;
  const unwritten: string[] = [];
  const flush = (): void => {
    for (const text of unwritten.splice(0)) process.stderr.write(secretsSoFar?.().hideInLog(text) ?? text);
  };
  const stdout = new Writable({
    decodeStrings: false,
    write(text: string, _, done) {
      unwritten.push(text);
      // A script may log a response, and only its next request shows that a part of that is a token.
      if (secretsSoFar?.().hasMessages) setImmediate(flush);
      else flush();
      done();
    },
  });
  process.on("exit", flush);
  Object.assign(console, new console.Console({ stdout, colorMode: process.stderr.hasColors?.() ?? false }));
  return (given) => void (secretsSoFar = given);
}
