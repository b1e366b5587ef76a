import { groupBy } from "../../base/collections.ts";
import { clip, compareStrings, firstOf, formatCount, plural } from "../../base/text.ts";
import { visibleJson } from "../../report/contrast.ts";
import {
  type Agreement,
  type AnswerGroup,
  type Disagreement,
  type ErrorGroup,
  type InputCounts,
  newDisagreements,
  standingAlone,
  total,
} from "../result.ts";

// Sentences that the terminal, the page and the drafts share. Each escapes them for its own medium.

const ORIGINS_SHOWN = 3;
const REPEATS_SHOWN = 3;

/** One value for one call, and a list for several. */
function oneOrAll<T>(values: readonly T[]): T | readonly T[] | undefined {
  return values.length > 1 ? values : values[0];
}

export function inputOf({ calls }: Disagreement): unknown {
  return calls.length > 1 ? calls : calls[0]?.input;
}

/** The input as a person would have typed it. */
export function readableInput(disagreement: Disagreement): unknown {
  const texts = Object.values(disagreement.texts ?? {});
  return texts.length === 1 ? texts[0] : (disagreement.texts ?? inputOf(disagreement));
}

/** An error has no `ok`, so nothing can take it for a rejection. */
export function answerOf({ answers, error }: AnswerGroup): unknown {
  return error ? { [error.kind]: error.message } : oneOrAll(answers);
}

/** Without what the comparison left out, which would hide the difference. */
export function comparedOf(group: AnswerGroup): unknown {
  return answerOf({ ...group, answers: group.compared ?? group.answers });
}

export function describeAnswer(group: AnswerGroup): string {
  return group.error ? `${group.error.kind}: ${group.error.message}` : clip(visibleJson(answerOf(group)), 400);
}

function describeOrigins({ origins, count }: Pick<ErrorGroup, "origins" | "count">): string {
  return `${origins.slice(0, ORIGINS_SHOWN).join(", ")}${origins.length > ORIGINS_SHOWN && count > ORIGINS_SHOWN ? ", …" : ""}`;
}

export function describeOrigin(disagreement: Disagreement): string {
  const { source, count, shrinking } = disagreement;
  if (source === "suite") return describeOrigins(disagreement);
  const from = `${plural(count, "input")} ${source === "explore" ? "made from" : "from"} ${describeOrigins(disagreement)}`;
  if (!shrinking) return `${from}; not shrunk, since it hangs`;
  const sizes = `${formatCount(shrinking.from)} to ${plural(shrinking.to, "character")} in ${plural(shrinking.calls, "call")}`;
  return `${from}; shrunk from ${sizes}${shrinking.finished ? "" : ", and may shrink further"}`;
}

export function describeGroups(disagreement: Disagreement): string {
  const alone = standingAlone(disagreement);
  if (alone !== undefined) return `${alone} stands alone`;
  return disagreement.groups.map(({ implementations }) => implementations.join(", ")).join(" against ");
}

export function describeCauses({ causes }: InputCounts): string {
  return Object.entries(causes)
    .sort(([a], [b]) => compareStrings(a, b))
    .map(([cause, count]) => `${cause} x${count}`)
    .join(", ");
}

export function describeErrorGroup(errorGroup: ErrorGroup): string {
  const { implementation, reason, count, source } = errorGroup;
  return `${implementation}: ${reason.kind} on ${plural(count, "input")} (${source}: ${describeOrigins(errorGroup)})`;
}

/** How often each implementation stands alone, the most often first. */
export function outliers({ disagreements }: Agreement): [name: string, count: number][] {
  const counts = new Map<string, number>();
  for (const name of disagreements.flatMap((one) => standingAlone(one) ?? []))
    counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a);
}

export function describeVerdict(agreement: Agreement): string {
  const { complete, disagreements, suspects, errors, problems, selection } = agreement;
  if (complete && selection?.cases === 0 && problems.length + total(agreement, "compared") === 0)
    return `Nothing to compare: no cases in this shard (${selection.flags})`;
  const known = disagreements.filter((one) => one.known !== undefined).length;
  const notCompared = total(agreement, "notCompared");
  const repeats = disagreements.length - newDisagreements(agreement).length;
  const errorCount = errors.reduce((sum, { count }) => sum + count, 0);
  const found = disagreements.length > 0 ? plural(disagreements.length, "disagreement") : "No disagreement";
  return [
    complete ? "" : "Interrupted. ",
    `${found}${known > 0 ? ` (${formatCount(known)} known)` : ""} in ${plural(total(agreement, "compared"), "compared input")}`,
    repeats > 0 ? `; ${formatCount(repeats)} of them like an earlier one` : "",
    notCompared > 0 ? `; ${formatCount(notCompared)} not compared` : "",
    errorCount > 0 ? `; ${plural(errorCount, "error")}` : "",
    suspects.length > 0 ? `; ${plural(suspects.length, "suspect fixture")}` : "",
    problems.length > 0 ? `; ${plural(problems.length, "problem")}` : "",
    selection
      ? `. Partial: ${formatCount(selection.cases)} of ${plural(selection.of, "case")} (${selection.flags})`
      : "",
  ].join("");
}

/** By id, the disagreements that are shown as repeats of it. */
export function repeatsOf(agreement: Agreement): Map<string | undefined, Disagreement[]> {
  const shown = new Set(newDisagreements(agreement));
  return groupBy(
    agreement.disagreements.filter((one) => !shown.has(one)),
    ({ like }) => like,
  );
}

export function describeRepeats(repeats: readonly Disagreement[]): string {
  const inputs = repeats.map((one) => clip(visibleJson(readableInput(one)), 60));
  const count = repeats.reduce((sum, one) => sum + one.count, 0);
  return `probably also the cause of ${plural(count, "more input")}: ${firstOf(inputs, REPEATS_SHOWN).join(", ")}`;
}

/** Of one source: the disagreements that are left after shrinking, and those among them that show something new. */
export function distinctCounts(agreement: Agreement, source: string): { distinct: number; fresh: number } {
  const count = (list: readonly Disagreement[]): number => list.filter((one) => one.source === source).length;
  return { distinct: count(agreement.disagreements), fresh: count(newDisagreements(agreement)) };
}
