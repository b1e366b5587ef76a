import { clip, grouped, plural, printable } from "../model/text.ts";
import type { Paint } from "../report/terminal.ts";
import {
  answerOf,
  describeAnswer,
  describeBreakage,
  describeCauses,
  describeOrigin,
  describeSides,
  describeVerdict,
  loners,
  readableInput,
  visibleJson,
} from "./describe.ts";
import {
  type Agreement,
  agreementExitCode,
  type Breakage,
  type Counts,
  type Disagreement,
  type Group,
} from "./outcome.ts";

/** For each source. The other outputs hold them all. */
const MOST_SHOWN = 30;
const ANSWER_WIDTH = 160;
const LEAD_IN = 40;
const LOG_LINES = 5;

/** Long answers are shown from just before where they part, since that is all there is to see. */
function answerTexts(groups: readonly Group[]): string[] {
  const texts = groups.map((group) => (group.error ? describeAnswer(group) : visibleJson(answerOf(group))));
  const [first = "", ...others] = texts.filter((_, index) => !groups[index]?.error);
  let shared = 0;
  while (others.length > 0 && shared < first.length && others.every((text) => text[shared] === first[shared])) shared++;
  const from = shared > ANSWER_WIDTH - LEAD_IN ? shared - LEAD_IN : 0;
  return texts.map((text, index) =>
    clip(from > 0 && !groups[index]?.error ? `…${text.slice(from)}` : text, ANSWER_WIDTH),
  );
}

function disagreementLines(disagreement: Disagreement, paint: Paint): string[] {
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
    `${paint("red", "DISAGREE")} ${paint("bold", id)}  ${printable(describeSides(disagreement))}`,
    `  │ ${paint("dim", describeOrigin(disagreement))}`,
    ...rows.map(([label = "", value]) => printable(`  │ ${label.padEnd(width)}  ${value}`)),
    "",
  ];
}

function sourceLines(all: readonly Disagreement[], paint: Paint): string[] {
  const unknown = all.filter(({ known }) => known === undefined);
  const hidden = unknown.length - MOST_SHOWN;
  return [
    ...unknown.slice(0, MOST_SHOWN).flatMap((disagreement) => disagreementLines(disagreement, paint)),
    ...(hidden > 0 ? [`… and ${grouped(hidden)} more; --json and --reporter html=FILE hold them all.`, ""] : []),
  ];
}

function breakageLines(breakage: Breakage, paint: Paint): string[] {
  const { call, reason } = breakage;
  const details = [
    ...(call ? [`${call.operation} ${visibleJson(call.input)}`] : []),
    reason.message,
    ...(reason.stderr?.trimEnd().split("\n").slice(-LOG_LINES) ?? []),
  ];
  return [
    `${paint("red", "ERROR")} ${printable(describeBreakage(breakage))}`,
    ...details.map((line) => printable(`  │ ${clip(line, 2 * ANSWER_WIDTH)}`)),
    "",
  ];
}

function countsLine(source: string, counts: Counts, distinct: number): string {
  const { compared, disagreed, partly, notCompared } = counts;
  return [
    `${source.padEnd(8)}${grouped(compared)} compared${partly > 0 ? ` (${grouped(partly)} without every answer)` : ""}`,
    `${grouped(compared - disagreed)} agree`,
    `${grouped(disagreed)} disagree${distinct < disagreed ? ` (${grouped(distinct)} distinct)` : ""}`,
    `${grouped(notCompared)} not compared${notCompared > 0 ? ` (${describeCauses(counts)})` : ""}`,
  ].join(", ");
}

function summaryLines(agreement: Agreement): string[] {
  const { sources, disagreements, seed, shrinkBudget, saved } = agreement;
  const alone = loners(agreement).map(([name, count]) => `${name} x${count}`);
  const lines = Object.entries(sources).map(([source, counts]) =>
    countsLine(source, counts, disagreements.filter((one) => one.source === source).length),
  );
  if (alone.length > 0) lines.push(`Standing alone: ${alone.join(", ")}`);
  if (seed !== undefined) lines.push(`Explored with --seed ${seed}.`);
  if (disagreements.some(({ shrinking }) => shrinking))
    lines.push(`Each input was shrunk within a budget of ${plural(shrinkBudget, "call")} to each implementation.`);
  if (saved) {
    const kept = saved.kept > 0 ? `, and left ${grouped(saved.kept)} that were saved before` : "";
    lines.push(`Saved ${plural(saved.written, "draft")} in ${saved.folder}${kept}.`);
  }
  return lines.map(printable);
}

/** No line starts with a user's text. */
export function toText(agreement: Agreement, paint: Paint): string {
  const { suite, implementations, sources, disagreements, suspects, breakages, warnings, problems } = agreement;
  const notes = [
    ...disagreements.flatMap(({ id, known }) => (known === undefined ? [] : [paint("dim", `KNOWN ${id}: ${known}`)])),
    ...warnings.map(({ message }) => `${paint("yellow", "warning:")} ${printable(message)}`),
    ...problems.map(({ message }) => `${paint("red", "problem:")} ${printable(message)}`),
  ];
  return [
    paint("bold", `Comparing ${implementations.join(", ")} on ${suite}`),
    "",
    ...Object.keys(sources).flatMap((source) =>
      sourceLines(
        disagreements.filter((one) => one.source === source),
        paint,
      ),
    ),
    ...suspects
      .slice(0, MOST_SHOWN)
      .flatMap(({ id, place, mismatch }) => [
        `${paint("yellow", "SUSPECT")} ${paint("bold", id)}  all agree against the expectation, so check the fixture`,
        `  │ ${paint("dim", place)}`,
        printable(`  │ ${mismatch}`),
        "",
      ]),
    ...(suspects.length > MOST_SHOWN ? [`… and ${plural(suspects.length - MOST_SHOWN, "more suspect")}.`, ""] : []),
    ...breakages.flatMap((breakage) => breakageLines(breakage, paint)),
    ...(notes.length > 0 ? [...notes, ""] : []),
    ...summaryLines(agreement),
    paint(agreementExitCode(agreement) === 0 ? "green" : "red", describeVerdict(agreement)),
    "",
  ].join("\n");
}
