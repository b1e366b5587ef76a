import { clip, formatCount, plural } from "../../base/text.ts";
import { visibleJson } from "../../report/contrast.ts";
import type { FindingsItem, FindingsPage, FindingsSection } from "../../report/html/findings.ts";
import {
  type Agreement,
  agreementExitCode,
  type Disagreement,
  type ErrorGroup,
  newDisagreements,
  type Suspect,
  total,
} from "../result.ts";
import {
  comparedOf,
  describeCauses,
  describeErrorGroup,
  describeGroups,
  describeOrigin,
  describeVerdict,
  distinctCounts,
  outliers,
  readableInput,
  repeatsOf,
} from "./describe.ts";

const TITLES = { suite: "On the suite", corpus: "On the corpus", explore: "On explored inputs" };

function disagreementItem(disagreement: Disagreement, repeats: readonly Disagreement[] = []): FindingsItem {
  const { id, calls, groups, known, cut } = disagreement;
  const inputs = repeats.reduce((sum, { count }) => sum + count, disagreement.count);
  return {
    level: known === undefined ? "error" : "note",
    subject: id,
    title: `${describeGroups(disagreement)}${inputs > 1 ? `, on ${plural(inputs, "input")}` : ""}`,
    values: [
      { label: "Operation", value: [...new Set(calls.map(({ operation }) => operation))].join(", ") },
      { label: "Input", value: readableInput(disagreement) },
      { label: "Origin", value: describeOrigin(disagreement) },
      ...(known === undefined ? [] : [{ label: "Known", value: known }]),
      ...(cut ? [{ label: "Answers", value: "too large to show whole, so only their differences are shown" }] : []),
    ],
    alike: repeats.map((one) => ({ ...disagreementItem(one), preview: clip(visibleJson(readableInput(one)), 60) })),
    // The others are shown against the first, so an answer that the case expects goes there.
    compare: groups
      .toSorted((a, b) => Number(b.passes ?? false) - Number(a.passes ?? false))
      .map((group) => ({
        label: `${group.implementations.join(", ")}${group.passes ? " (as expected)" : ""}`,
        value: comparedOf(group),
        isWrong: group.passes === false,
      })),
  };
}

function suspectItem({ id, place, mismatch }: Suspect): FindingsItem {
  return { level: "warning", subject: id, title: place, values: [{ label: "Mismatch", value: mismatch }] };
}

function errorItem(errorGroup: ErrorGroup): FindingsItem {
  const values = { Input: errorGroup.call?.input, Message: errorGroup.reason.message, Log: errorGroup.reason.stderr };
  return {
    level: "warning",
    title: describeErrorGroup(errorGroup),
    values: Object.entries(values).flatMap(([label, value]) => (value === undefined ? [] : [{ label, value }])),
  };
}

function countsSection(agreement: Agreement): FindingsSection {
  const rows = Object.entries(agreement.sources).map(([source, counts]) => {
    const { compared, disagreed, notCompared } = counts;
    const { distinct, fresh } = distinctCounts(agreement, source);
    return [source, compared, compared - disagreed, disagreed, distinct, fresh, notCompared, describeCauses(counts)];
  });
  const sum = (column: number): number => rows.reduce((all, row) => all + Number(row[column]), 0);
  return {
    title: "Inputs",
    summary: "Inputs that differ in the same way are one disagreement. A new one differs from all earlier ones.",
    table: {
      columns: ["Source", "Compared", "Agree", "Differ", "Disagreements", "New", "Not compared", "Why not"],
      rows,
      total: rows.length > 1 ? ["all", ...[1, 2, 3, 4, 5, 6].map(sum), ""] : undefined,
    },
  };
}

function caveatsOf({ complete, selection, disagreements }: Agreement): string[] {
  const holding = {
    interrupted: !complete,
    partial: selection !== undefined,
    "known disagreements": disagreements.some(({ known }) => known !== undefined),
  };
  return Object.entries(holding).flatMap(([word, holds]) => (holds ? word : []));
}

export function toPage(agreement: Agreement): FindingsPage {
  const { suite, implementations, seed, disagreements, suspects, errors, problems, warnings } = agreement;
  const repeats = repeatsOf(agreement);
  const itemsFor = (fits: (one: Disagreement) => boolean): FindingsItem[] =>
    newDisagreements(agreement)
      .filter(fits)
      .map((one) => disagreementItem(one, repeats.get(one.id)));
  const lists: FindingsSection[] = [
    {
      title: "Problems and warnings",
      items: [
        ...problems.map(({ message }): FindingsItem => ({ level: "error", title: message })),
        ...warnings.map(({ message }): FindingsItem => ({ level: "warning", title: message })),
      ],
    },
    ...Object.entries(TITLES).map(([source, title]) => ({
      title,
      items: itemsFor((one) => one.source === source && one.known === undefined),
    })),
    { title: "Suspect fixtures", summary: "All agree against the expectation.", items: suspects.map(suspectItem) },
    { title: "Crashes and other errors", items: errors.map(errorItem) },
    { title: "Known disagreements", items: itemsFor(({ known }) => known !== undefined) },
  ];
  return {
    title: `Agreement on ${suite}`,
    subtitle: `${implementations.join(", ")}${seed === undefined ? "" : `; seed ${seed}`}`,
    ok: agreementExitCode(agreement) === 0,
    caveats: caveatsOf(agreement),
    verdict: describeVerdict(agreement),
    figures: [
      { label: "Compared", value: formatCount(total(agreement, "compared")) },
      { label: "Not compared", value: formatCount(total(agreement, "notCompared")) },
      { label: "Disagreements", value: formatCount(disagreements.length) },
      ...outliers(agreement).map(([name, count]) => ({ label: `${name} alone`, value: formatCount(count) })),
    ],
    sections: [countsSection(agreement), ...lists.filter(({ items }) => items?.length)],
  };
}
