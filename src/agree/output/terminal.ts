import { canonical } from "../../base/json.ts";
import { parseJson } from "../../base/parse-json.ts";
import { andMore, clip, firstOf, formatCount, plural, printable } from "../../base/text.ts";
import { visibleJson } from "../../report/contrast.ts";
import type { Styler } from "../../report/terminal.ts";
import {
  type Agreement,
  type AnswerGroup,
  agreementExitCode,
  type Disagreement,
  type ErrorGroup,
  type InputCounts,
  newDisagreements,
} from "../result.ts";
import {
  comparedOf,
  describeAnswer,
  describeCauses,
  describeErrorGroup,
  describeGroups,
  describeOrigin,
  describeRepeats,
  describeVerdict,
  distinctCounts,
  outliers,
  readableInput,
  repeatsOf,
} from "./describe.ts";

/** For each source. The other outputs hold them all. */
const MOST_SHOWN = 30;
/** A long list of what is accepted would push what is new off the screen. */
const MOST_KNOWN = 5;
const ANSWER_WIDTH = 160;
const LEAD_IN = 40;
const LOG_LINES = 5;

/** Long answers are shown from just before where they part, since that is all there is to see. */
function answerTexts(groups: readonly AnswerGroup[]): string[] {
  const isLong = groups.some((group) => visibleJson(comparedOf(group)).length > ANSWER_WIDTH);
  // With their keys in one order, long answers part at a real difference.
  const shown = (value: unknown): string => visibleJson(isLong ? parseJson(canonical(value ?? null)) : value);
  const texts = groups.map((group) => (group.error ? describeAnswer(group) : shown(comparedOf(group))));
  const [first = "", ...others] = texts.filter((_, index) => !groups[index]?.error);
  let shared = 0;
  while (others.length > 0 && shared < first.length && others.every((text) => text[shared] === first[shared])) shared++;
  const from = shared > ANSWER_WIDTH - LEAD_IN ? shared - LEAD_IN : 0;
  return texts.map((text, index) =>
    clip(from > 0 && !groups[index]?.error ? `…${text.slice(from)}` : text, ANSWER_WIDTH),
  );
}

function disagreementLines(
  disagreement: Disagreement,
  repeats: readonly Disagreement[] | undefined,
  styled: Styler,
): string[] {
  const { id, calls, groups } = disagreement;
  const answers = answerTexts(groups);
  const rows = [
    [
      calls.length === 1 ? (calls[0]?.operation ?? "") : "calls",
      clip(visibleJson(readableInput(disagreement)), 2 * ANSWER_WIDTH),
    ],
    ...groups.map(({ implementations, passes }, index) => [
      `${implementations.join(", ")}${passes ? " (as expected)" : ""}`,
      answers[index],
    ]),
  ];
  const width = Math.max(...rows.map(([label = ""]) => label.length));
  return [
    `${styled("red", "DISAGREE")} ${styled("bold", id)}  ${printable(describeGroups(disagreement))}`,
    `  │ ${styled("dim", describeOrigin(disagreement))}`,
    ...rows.map(([label = "", value]) => printable(`  │ ${label.padEnd(width)}  ${value}`)),
    ...(repeats ? [`  │ ${styled("dim", describeRepeats(repeats))}`] : []),
    "",
  ];
}

function sourceLines(agreement: Agreement, source: string, styled: Styler): string[] {
  const unknown = newDisagreements(agreement).filter((one) => one.source === source && one.known === undefined);
  const repeats = repeatsOf(agreement);
  const hidden = unknown.length - MOST_SHOWN;
  return [
    ...unknown.slice(0, MOST_SHOWN).flatMap((one) => disagreementLines(one, repeats.get(one.id), styled)),
    ...(hidden > 0 ? [andMore(hidden, "--json and --reporter html=FILE hold them all."), ""] : []),
  ];
}

function errorLines(errorGroup: ErrorGroup, styled: Styler): string[] {
  const { call, reason } = errorGroup;
  const details = [
    ...(call ? [`${call.operation} ${visibleJson(call.input)}`] : []),
    reason.message,
    ...(reason.stderr?.trimEnd().split("\n").slice(-LOG_LINES) ?? []),
  ];
  return [
    `${styled("red", "ERROR")} ${printable(describeErrorGroup(errorGroup))}`,
    ...details.map((line) => printable(`  │ ${clip(line, 2 * ANSWER_WIDTH)}`)),
    "",
  ];
}

function countsLine(source: string, counts: InputCounts, agreement: Agreement): string {
  const { distinct, fresh } = distinctCounts(agreement, source);
  const { compared, disagreed, partly, notCompared } = counts;
  return [
    `${source.padEnd(8)}${formatCount(compared)} compared${partly > 0 ? ` (${formatCount(partly)} without every answer)` : ""}`,
    `${formatCount(compared - disagreed)} agree`,
    `${formatCount(disagreed)} disagree${fresh < disagreed ? ` (${formatCount(distinct)} distinct${fresh < distinct ? `, ${formatCount(fresh)} new` : ""})` : ""}`,
    `${formatCount(notCompared)} not compared${notCompared > 0 ? ` (${describeCauses(counts)})` : ""}`,
  ].join(", ");
}

function summaryLines(agreement: Agreement): string[] {
  const { sources, disagreements, seed, shrinkBudget, saved } = agreement;
  const alone = outliers(agreement).map(([name, count]) => `${name} x${count}`);
  const lines = Object.entries(sources).map(([source, counts]) => countsLine(source, counts, agreement));
  if (alone.length > 0) lines.push(`Standing alone: ${alone.join(", ")}`);
  if (seed !== undefined) lines.push(`Explored with --seed ${seed}.`);
  if (disagreements.some(({ shrinking }) => shrinking))
    lines.push(`Each input was shrunk within a budget of ${plural(shrinkBudget, "call")} to each implementation.`);
  if (saved) {
    const kept = saved.kept > 0 ? `, and left ${formatCount(saved.kept)} that were saved before` : "";
    lines.push(`Saved ${plural(saved.written, "draft")} in ${saved.folder}${kept}.`);
  }
  return lines.map(printable);
}

/** No line starts with a user's text. */
export function toText(agreement: Agreement, styled: Styler): string {
  const { suite, implementations, sources, disagreements, suspects, errors, warnings, problems } = agreement;
  const accepted = disagreements.flatMap(({ id, known }) => (known === undefined ? [] : `KNOWN ${id}: ${known}`));
  const notes = [
    ...firstOf(accepted, MOST_KNOWN).map((line) => styled("dim", line)),
    ...warnings.map(({ message }) => `${styled("yellow", "warning:")} ${printable(message)}`),
    ...problems.map(({ message }) => `${styled("red", "problem:")} ${printable(message)}`),
  ];
  return [
    styled("bold", `Comparing ${implementations.join(", ")} on ${suite}`),
    "",
    ...Object.keys(sources).flatMap((source) => sourceLines(agreement, source, styled)),
    ...suspects
      .slice(0, MOST_SHOWN)
      .flatMap(({ id, place, mismatch }) => [
        `${styled("yellow", "SUSPECT")} ${styled("bold", id)}  all give the same unexpected answer, so check the case`,
        `  │ ${styled("dim", place)}`,
        printable(`  │ ${mismatch}`),
        "",
      ]),
    ...(suspects.length > MOST_SHOWN ? [andMore(suspects.length - MOST_SHOWN), ""] : []),
    ...errors.flatMap((errorGroup) => errorLines(errorGroup, styled)),
    ...(notes.length > 0 ? [...notes, ""] : []),
    ...summaryLines(agreement),
    styled(agreementExitCode(agreement) === 0 ? "green" : "red", describeVerdict(agreement)),
    "",
  ].join("\n");
}
