// The forms that a built case takes: one call, steps, or a script.
import type { Ask, Case, StepInfo } from "../../model/case.ts";
import type { Script } from "../../model/script.ts";
import type { SuiteContext } from "./build-context.ts";
import { withParamsAsWritten } from "./params.ts";
import { partsOf, runSteps, type Step } from "./steps.ts";
import { substitute } from "./substitute.ts";

/** A case, but for its calls. */
export type Heading = Omit<Case, "check">;

function baselinesOf(steps: readonly Step[]): Case["baselines"] {
  if (!steps.some(({ baselines }) => baselines)) return undefined;
  return steps.flatMap(({ baselines = [] }, place) => baselines.map((baseline) => ({ ...baseline, place })));
}

/** For a step that is one plain call. */
export function withCall(heading: Heading, step: Step): Heading & { operation: string } {
  const { operation, input, expect, isTemplate, detail } = step;
  return Object.assign(heading, {
    operation,
    input: isTemplate ? substitute(input, "data") : input,
    expect: isTemplate ? substitute(expect, "pattern") : expect,
    detail: heading.detail ? { ...heading.detail, ...detail } : detail,
    baselines: step.baselines && baselinesOf([step]),
  });
}

export function withSteps(heading: Heading, steps: readonly Step[]): Heading {
  const shown = steps.map(
    ({ name, phase, opens, operation, input, expect, within, skipIf, detail, params }): StepInfo => {
      const info = { name, phase, opens, operation, input, expect, within, skipIf, ...detail };
      return params ? (withParamsAsWritten(info) as StepInfo) : info;
    },
  );
  const hasLines = steps.some(({ line }) => line !== undefined);
  return {
    ...heading,
    steps: shown,
    stepLines: hasLines ? steps.map(({ line }) => line ?? heading.source.line ?? 1) : undefined,
    baselines: baselinesOf(steps),
    stateful: true,
  };
}

/** Whether all that a step sends and expects is known when the suite loads, and one answer decides it. */
export function isPlainCall({ uses, params, within, skipIf }: Step): boolean {
  return !uses && !params && within === undefined && skipIf === undefined;
}

export function stepsCase(heading: Heading, steps: readonly Step[]): Case {
  return {
    ...withSteps(heading, steps),
    partsOf: partsOf(steps),
    check: (ask) => runSteps(steps, new Map(), ask),
  };
}

let scripts: Promise<typeof import("../script/run-script.ts")> | undefined;

/** `steps` are those that run before and after the script. */
export function scriptCase(heading: Heading, script: Script, steps: readonly Step[], suite: SuiteContext): Case {
  const { source, timeoutMs, detail } = heading;
  const request = suite.protocol?.hasStreams && suite.request;
  const check = async (ask: Ask): ReturnType<Case["check"]> =>
    (await (scripts ??= import("../script/run-script.ts"))).runScript({ script, steps, source, timeoutMs, suite }, ask);
  return {
    ...(steps.length > 0 ? withSteps(heading, steps) : heading),
    detail: request ? { ...detail, request: withParamsAsWritten(request) } : detail,
    script: String(script).replaceAll("\r\n", "\n"),
    stateful: true,
    check,
  };
}
