import type { JSX } from "preact";
import { clip, formatCount, printable } from "../../../base/text.ts";
import { FACETS, type ReportIndex, STATUSES } from "../data.ts";
import { chosenCause, type FilteredCases } from "./query.ts";
import { linkToCases, NO_CASE, type PageView } from "./view.ts";

const LONGEST_CHIP = 60;

interface ChoiceProps {
  label: string;
  options: readonly string[];
  value: string | undefined;
  onChoose(value: string | undefined): void;
}

function Choice({ label, options, value, onChoose }: ChoiceProps): JSX.Element {
  // A link made for an older report may name what this one lacks, and the reader must see why nothing matches.
  const offered = value === undefined || options.includes(value) ? options : [...options, value];
  return (
    <select
      aria-label={label}
      value={value ?? ""}
      onChange={(event) => onChoose(event.currentTarget.value || undefined)}
    >
      <option value="">Any {label.toLowerCase()}</option>
      {offered.map((option) => (
        <option key={option} value={option}>
          {printable(option)}
        </option>
      ))}
    </select>
  );
}

interface FiltersProps {
  index: ReportIndex;
  view: PageView;
  adjust(change: PageView): void;
  comparisons: readonly FilteredCases[];
  /** How many cases there are without a comparison. */
  total: number;
}

export function Filters({ index, view, adjust, comparisons, total }: FiltersProps): JSX.Element {
  const refine = (change: PageView): void => adjust({ ...change, ...NO_CASE });
  const refined = (change: PageView): string => linkToCases({ ...view, ...change, ...NO_CASE });
  const compared = comparisons.find(({ key }) => key === view.show);
  const narrowsFailures = view.impl !== undefined && view.cause === undefined;
  const offersImplementation = view.status !== undefined || compared?.namesFailing || narrowsFailures;
  const removable = { ...view, cause: view.cause && clip(chosenCause(index, view).title, LONGEST_CHIP) };
  return (
    <search class="filters chips">
      <a class="chip" href={refined({ show: undefined })} aria-current={!compared}>
        All <b>{formatCount(total)}</b>
      </a>
      {comparisons.map(({ key, label, meaning, places }) => (
        <a key={key} class="chip" href={refined({ show: key })} title={meaning} aria-current={key === view.show}>
          {label} <b>{formatCount(places.length)}</b>
        </a>
      ))}
      <Choice label="Status" options={STATUSES} value={view.status} onChoose={(status) => refine({ status })} />
      {index.runs.length > 1 && offersImplementation && (
        <Choice
          label="Implementation"
          options={index.runs.map(({ name }) => name)}
          value={view.impl}
          onChoose={(impl) => refine({ impl, cause: undefined })}
        />
      )}
      {(["cause", ...FACETS] as const)
        .filter((facet) => view[facet] !== undefined)
        .map((facet) => (
          <a key={facet} class="chip removable" href={refined({ [facet]: undefined })} title="Remove this filter">
            {facet} <b>{printable(removable[facet] ?? "")}</b> <span aria-hidden="true">×</span>
          </a>
        ))}
    </search>
  );
}
