import { clip, firstOf, formatCount, plural, printable } from "../base/text.ts";
import { isSameCode } from "../model/digest.ts";
import { suiteTitle } from "../report/describe-report.ts";
import type { StyleName, Styler } from "../report/terminal.ts";
import type { ReportDiff, RunDiff } from "./diff.ts";
import type { CaseChange, CaseChanges } from "./diff-cases.ts";

interface ListOfChanges {
  of(run: CaseChanges): CaseChange[];
  /** For the changes that are regressions, which are red. */
  title: string;
  /** For the others. */
  otherwise?: string;
  style: StyleName;
}

const FIRST_RUN = "run for the first time and failing";
const LISTS: readonly ListOfChanges[] = [
  {
    of: (run) => run.newlyFailing.filter(({ firstRun }) => !firstRun),
    title: "newly failing",
    otherwise: "newly failing, below the required level",
    style: "yellow",
  },
  {
    of: (run) => run.newlyFailing.filter(({ firstRun }) => firstRun),
    title: FIRST_RUN,
    otherwise: `${FIRST_RUN}, below the required level`,
    style: "yellow",
  },
  { of: (run) => run.newlySkipped, title: "newly skipped", style: "red" },
  { of: (run) => run.newlyPassing, title: "newly passing", style: "green" },
  {
    of: (run) => run.failingDifferently,
    title: "failing in a worse way",
    otherwise: "failing in another way",
    style: "yellow",
  },
  { of: (run) => run.added, title: "added to the suite", style: "bold" },
  { of: (run) => run.removed, title: "removed from the suite", style: "bold" },
  { of: (run) => run.edited, title: "edited in the suite", style: "bold" },
];
const MOST_LISTED = 50;

function changeLine({ id, formerly, before, after, why }: CaseChange): string {
  const name = clip(id, 200) + (formerly === undefined ? "" : ` (formerly ${clip(formerly, 200)})`);
  return `${name}  ${[before, after].filter(Boolean).join(" → ")}${why ? `  ${clip(why, 400)}` : ""}`;
}

function runLines(run: RunDiff, styled: Styler): string[] {
  const list = (title: string, style: StyleName, items: readonly string[]): string[] =>
    items.length === 0
      ? []
      : [
          `  ${styled(style, `${title} (${formatCount(items.length)})`)}`,
          ...firstOf(items, MOST_LISTED, "--json lists them").map((item) => `    - ${printable(item)}`),
        ];
  const caseLines = (changes: readonly CaseChange[], isRegression: boolean): string[] =>
    changes.filter(({ regression = false }) => regression === isRegression).map(changeLine);
  const lines = [
    ...LISTS.flatMap(({ of, title, otherwise = title, style }) => [
      ...list(title, "red", caseLines(of(run), true)),
      ...list(otherwise, style, caseLines(of(run), false)),
    ]),
    ...list("left out of one run, so they may hide a regression", "red", caseLines(run.notCompared, true)),
    ...list("changes in the claim", "bold", run.claim),
    ...list("new problems of the run", "red", run.newProblems),
  ];
  const name = run.before === run.after ? run.after : `${run.before} with ${run.after}`;
  const claimed =
    run.specVersion === undefined ? "" : `, which claims version ${printable(run.specVersion)} of the spec`;
  const notCompared = `${plural(run.notCompared.length, "case")} not compared: only one run selected them`;
  return [
    `Compared ${styled("bold", name)}${claimed}`,
    ...(lines.length > 0 ? lines : ["  no change"]),
    ...(run.notCompared.length > 0 ? [`  ${styled("yellow", notCompared)}`] : []),
    "",
  ];
}

function suiteLines({ before, after }: ReportDiff, styled: Styler): string[] {
  const titles = new Set([before, after].map(({ suite }) => suiteTitle(suite)));
  const hasOtherCode = before.suite.code && after.suite.code && !isSameCode(before.suite, after.suite);
  return [
    printable(`Suite: ${[...titles].join(" → ")}${hasOtherCode ? ", whose code has changed" : ""}`),
    ...Object.entries({ Old: before, New: after }).flatMap(([which, { partial, params }]) =>
      [partial, params && printable(`Run with ${params}.`)].flatMap((note) =>
        note ? styled("yellow", `${which} report. ${note}`) : [],
      ),
    ),
  ];
}

export function diffText(diff: ReportDiff, styled: Styler): string {
  const { runs, addedRuns, removedRuns, regressions, after } = diff;
  const none = after.partial ? "No regression among the selected cases." : "No regression.";
  return [
    ...suiteLines(diff, styled),
    ...runs.flatMap((run) => runLines(run, styled)),
    ...addedRuns.map((name) => styled("bold", `Only the new report has the implementation ${name}.`)),
    ...removedRuns.map((name) => styled("red", `Only the old report has the implementation ${name}.`)),
    regressions > 0 ? styled("red", `${plural(regressions, "regression")}.`) : styled("green", none),
  ].join("\n");
}
