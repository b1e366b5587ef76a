#!/usr/bin/env node
import { version } from "../../package.json";

// Answered before anything else loads, since scripts ask for it and wait.
if (process.argv.length === 3 && (process.argv[2] === "--version" || process.argv[2] === "-v"))
  process.stdout.write(`${version}\n`);
else await (await import("../cli/program.ts")).main(process.argv.slice(2), version);
