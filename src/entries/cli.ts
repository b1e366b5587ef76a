#!/usr/bin/env node
import { version } from "../../package.json";

const args = process.argv.slice(2);
async function runProgram(): Promise<never> {
  const { main, runAsProcess } = await import("./main.ts").catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EMFILE") throw error;
    console.error("concordat: too few files may be open for it to start. Raise ulimit -n.");
    return process.exit(2);
  });
  return runAsProcess((io) => main(args, io));
}
// Answered before anything else loads, since scripts ask for it and wait. Should the write fail, the program says why.
if (args.length === 1 && (args[0] === "--version" || args[0] === "-v"))
  process.stdout.once("error", runProgram).write(`${version}\n`);
else void runProgram();
