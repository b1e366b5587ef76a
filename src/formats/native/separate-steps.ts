import type { Ask, Case, Judgement, Sequence } from "../../model/case.ts";
import { stepNumber } from "../../model/steps.ts";
import { type Heading, isPlainCall, withCall, withSteps } from "./case-forms.ts";
import { type Answers, runStep, runSteps, type Step } from "./steps.ts";

/** What a `before` step that did not pass makes of the separate steps that rely on it. */
function withoutOpening({ mismatches, error }: Judgement): Judgement {
  return { mismatches, error, declined: "a step under the suite's `before` was declined" };
}

/** A case for each step. The suite's `before` steps belong to the first, and none passes unless they do. */
export function separately(whole: Heading, before: readonly Step[], steps: readonly Step[]): readonly Case[] {
  const parts = steps.map((step, index) => {
    const label = step.name ?? index + 1;
    const own = index === 0 ? [...before, step] : [step];
    const heading: Heading = {
      ...whole,
      id: `${whole.id}/${label}`,
      source: { ...whole.source, line: step.line ?? whole.source.line },
      formerly: whole.formerly?.map((id) => `${id}/${label}`),
      // The digest must change when the steps change their order.
      detail: { ...whole.detail, place: index + 1 },
      stateful: true,
    };
    return { own, info: own.length > 1 || !isPlainCall(step) ? withSteps(heading, own) : withCall(heading, step) };
  });
  const sequence: Sequence = {
    id: whole.id,
    begin() {
      const earlier: Answers = new Map();
      let unopened: Judgement | undefined;
      const open = async (own: readonly Step[], ask: Ask): Promise<Judgement> => {
        const judgement = await runSteps(own, earlier, ask);
        unopened =
          (judgement.step ?? Infinity) < stepNumber(own, before.length) ? withoutOpening(judgement) : undefined;
        return judgement;
      };
      const goOn = async (step: Step, ask: Ask): Promise<Judgement> => {
        if (!unopened) return runStep(step, earlier, ask);
        if (step.phase === "finally") await runStep(step, earlier, ask);
        return unopened;
      };
      return parts.map(({ own, info }) => ({
        ...info,
        sequence,
        check: (ask) => (own.length > 1 ? open(own, ask) : goOn(own[0] as Step, ask)),
      }));
    },
  };
  return sequence.begin();
}
