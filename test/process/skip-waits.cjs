// Preloaded into a command, so that a test need not sit out one of its time limits. SKIP_WAITS says whose.
const { existsSync } = require("node:fs");
const timers = require("node:timers");
const threads = require("node:worker_threads");

/** A deadline counts in steps of this length. */
const STEP_MS = 250;

if (!threads.isMainThread) {
  const sleep = timers.promises.setTimeout;
  timers.promises.setTimeout = (ms) => sleep(ms / 20);
} else if (process.env.SKIP_WAITS === "watchdog") {
  threads.Worker = class extends threads.Worker {
    constructor(file, options) {
      super(file, { ...options, execArgv: [...options.execArgv, "--require", __filename] });
    }
  };
} else if (process.env.SKIP_WAITS === "deadlines") {
  // They stand still until the file `ready` is there, and then run out at once.
  const { setTimeout } = timers;
  timers.setTimeout = (callback, ms, ...rest) => {
    if (ms !== STEP_MS) return setTimeout(callback, ms, ...rest);
    const timer = setTimeout(() => (existsSync("ready") ? callback(...rest) : timer.refresh()), 1);
    return timer;
  };
}
require("node:module").syncBuiltinESMExports();
