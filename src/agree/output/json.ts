import type { Call, ErrorReason } from "../../model/adapter.ts";
import { type Agreement, type Disagreement, type ErrorGroup, standingAlone, total } from "../result.ts";
import { answerOf, inputOf } from "./describe.ts";

export interface DisagreementJson extends Omit<Disagreement, "calls" | "texts" | "gates" | "groups"> {
  operation?: string;
  input: unknown;
  text?: string;
  groups: { implementations: string[]; answer: unknown; passes?: boolean }[];
  alone?: string;
}

/** What `agree --json` prints. */
export interface AgreementJson extends Omit<Agreement, "disagreements" | "errors"> {
  compared: number;
  notCompared: number;
  disagreements: DisagreementJson[];
  errors: (Omit<ErrorGroup, "call" | "reason"> & Pick<ErrorReason, "kind" | "message"> & Partial<Call>)[];
}

function disagreementJson(disagreement: Disagreement): DisagreementJson {
  const { id, source, calls, before, texts, groups, count, origins, shrinking, like, known, cut } = disagreement;
  const fileTexts = Object.values(texts ?? {});
  return {
    id,
    source,
    operation: calls.length === 1 ? calls[0]?.operation : undefined,
    input: inputOf(disagreement),
    before,
    text: fileTexts.length === 1 ? fileTexts[0] : undefined,
    groups: groups.map((group) => ({
      implementations: group.implementations,
      answer: answerOf(group),
      passes: group.passes,
    })),
    alone: standingAlone(disagreement),
    count,
    origins,
    shrinking,
    like,
    known,
    cut,
  };
}

/** It holds no time and no log, so the same seed gives the same bytes. */
export function toJson(agreement: Agreement): AgreementJson {
  const { disagreements, errors, ...rest } = agreement;
  return {
    compared: total(agreement, "compared"),
    notCompared: total(agreement, "notCompared"),
    disagreements: disagreements.map(disagreementJson),
    errors: errors.map(({ call, reason, ...where }) => ({
      kind: reason.kind,
      message: reason.message,
      ...where,
      ...call,
    })),
    ...rest,
  };
}
