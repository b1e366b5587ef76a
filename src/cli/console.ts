import { Writable } from "node:stream";
import type { Io } from "./command.ts";

/** A suite's code runs in this process, and what it logs must neither land in a report on stdout nor show a secret. */
export function takeOverConsole(): NonNullable<Io["hideInConsole"]> {
  let hide = (text: string): string => text;
  const stdout = new Writable({
    decodeStrings: false,
    write(text: string, _, done) {
      process.stderr.write(hide(text));
      done();
    },
  });
  Object.assign(console, new console.Console({ stdout, colorMode: process.stderr.hasColors?.() ?? false }));
  return (given) => void (hide = given);
}
