// Preloaded into a run of the workspace contract: tells on stderr when each command of its host started and ended.
import { subscribe } from "node:diagnostics_channel";

const spans = [];

subscribe("child_process", ({ process: child }) => {
  const started = performance.now();
  child.on("exit", () => child.spawnargs.includes("workspace") && spans.push([started, performance.now()]));
});

process.on("exit", () => process.stderr.write(`host spans ${JSON.stringify(spans)}\n`));
