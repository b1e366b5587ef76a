import type { JsonObject } from "../../base/json.ts";
import type { Source } from "../../base/problem.ts";
import type { Ask, Judgement } from "../../model/case.ts";
import type { Script } from "../../model/script.ts";
import { stepNumber } from "../../model/steps.ts";
import type { SuiteContext } from "../native/build-context.ts";
import { askForFacts } from "../native/params.ts";
import { type Answers, Filling, isPass, runSteps, type Step } from "../native/steps.ts";
import { Conversation } from "./context.ts";
import { ScriptRun } from "./script-run.ts";

const LIMIT_MS = 60_000;

export interface ScriptCase {
  script: Script;
  /** Those that open the case, and then its `finally` steps. */
  steps: readonly Step[];
  source: Source;
  timeoutMs?: number;
  suite: SuiteContext;
}

async function runBetweenSteps(written: ScriptCase, earlier: Answers, ask: Ask): Promise<Judgement> {
  const { script, steps, source, timeoutMs, suite } = written;
  const { params, isUntimed } = await askForFacts(ask, suite.params);
  const limitMs = isUntimed ? Infinity : (timeoutMs ?? LIMIT_MS);
  const filling = new Filling(earlier, params, suite.protocol?.valueIn);
  const request = filling.input(suite.request) as JsonObject | undefined;
  if (filling.mismatches.length > 0) return { mismatches: filling.mismatches };
  const stepCount = stepNumber(steps, steps.length - 1);
  const run = new ScriptRun(ask, { source, root: suite.root, limitMs, stepCount });
  return run.run(() => script(new Conversation(run, suite, params, request).t));
}

/** The script stands where a case's own steps would: after the suite's `before`, and ahead of the case's `finally`. */
export async function runScript(written: ScriptCase, ask: Ask): Promise<Judgement> {
  const { steps } = written;
  const earlier: Answers = new Map();
  if (steps.length === 0) return runBetweenSteps(written, earlier, ask);
  const places = (isLast: boolean): number[] =>
    [...steps.keys()].filter((index) => (steps[index]?.phase === "finally") === isLast);
  const opened = await runSteps(steps, earlier, ask, places(false));
  const judgement = isPass(opened) ? await runBetweenSteps(written, earlier, ask) : opened;
  const closed = await runSteps(steps, earlier, ask, places(true));
  return isPass(judgement) ? closed : judgement;
}
