#!/usr/bin/env node
const args = process.argv.slice(2);

async function runProgram(): Promise<never> {
  const loading = Promise.all([import("../cli/program.ts"), import("../cli/ending.ts")]);
  const [{ main }, { runAsProcess }] = await loading.catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EMFILE") throw error;
    console.error("concordat: too few files may be open for it to start. Raise ulimit -n.");
    return process.exit(2);
  });
  return runAsProcess((io) => main(args, io));
}

/** Answered before anything else loads, since scripts ask for it and wait. Should the write fail, the program says why. */
async function printVersion(): Promise<void> {
  const { version } = await import("../../package.json");
  process.stdout.once("error", runProgram).write(`${version}\n`);
}

void (args.length === 1 && (args[0] === "--version" || args[0] === "-v") ? printVersion() : runProgram());
