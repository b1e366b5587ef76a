// The child process that plans and judges for the Python package's `tests`. It ends with its input.
import { createInterface } from "node:readline";
import { runForRemote } from "../test-runners/remote-run.ts";
import { RemoteRunner } from "../test-runners/remote-runner.ts";

const runner = new RemoteRunner((text) => process.stdout.write(text));
createInterface({ input: process.stdin })
  .on("line", (line) => runner.receive(line))
  .on("close", () => process.exit());
void runForRemote(runner);
