import { runSyncWithTimeout, withTimeout } from "../../base/deadline.ts";
import { stringify } from "../../base/json.ts";
import { findNonJson } from "../../base/json-value.ts";
import { parseJson } from "../../base/parse-json.ts";
import { type Attempted, threw } from "../problem.ts";
import type { Recorder } from "../recorder.ts";
import type { Workspace } from "../workspace.ts";
import type { WriterFactory } from "../writer.ts";
import { nameOf, timedOut, type WriterDriver } from "./driver.ts";
import { FACTORY_NAME, methodsOf, transportOver } from "./factory.ts";

/** Values cross as JSON here too, so that the verdicts are those of a writer in its own process. */
function copyAsJson(subject: string, value: unknown): Attempted<unknown> {
  if (value === undefined) return { ok: true, value };
  const nonJson = findNonJson(value, "serialisable", ["result"]);
  if (nonJson)
    return { ok: false, error: { kind: "protocol", message: `${subject} gave no answer: ${nonJson.message}` } };
  return { ok: true, value: parseJson(stringify(value)) };
}

/** Runs a factory's writer in this process. A busy loop is stopped only before a method's first `await`. */
export function inProcessDriver(
  factory: WriterFactory,
  recorder: Recorder,
  { stateDir, signal }: Workspace,
  timeoutMs: number,
): WriterDriver {
  const transport = transportOver(async (argv, input) => (await recorder.record(argv, input)).output);
  const methods = methodsOf(factory, transport, stateDir);
  return {
    openName: FACTORY_NAME,
    get hints() {
      return methods.hints();
    },
    async call(method, step) {
      const subject = nameOf(this, method);
      signal.throwIfAborted();
      const lacking = methods.lacks(method);
      if (lacking) return { ok: true, value: undefined, lacking };
      try {
        // The step is copied, so that the writer cannot change what it is held to.
        const started = runSyncWithTimeout(timeoutMs, () => methods.call(method, structuredClone(step)));
        const ended =
          started.kind === "done" ? await withTimeout(timeoutMs, Promise.resolve(started.value), signal) : started;
        if (ended.kind === "done") return copyAsJson(subject, ended.value);
        return { ok: false, error: timedOut(subject, timeoutMs) };
      } catch (error) {
        signal.throwIfAborted();
        return { ok: false, error: threw(subject, error) };
      }
    },
  };
}
