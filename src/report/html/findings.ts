import { stringify } from "../../base/json.ts";
import { pagePieces } from "./shell.ts";

export interface LabelledValue {
  label: string;
  value: unknown;
}

export interface ComparedValue extends LabelledValue {
  /** Only a value that is known to be wrong is marked in red. */
  isWrong?: boolean;
}

/** Cases or rules, each with its file and line. */
export interface PlacedNames {
  noun: string;
  entries: { name: string; place?: string }[];
}

export interface FindingsItem {
  level: "error" | "warning" | "note";
  /** The id of what it is about, shown as it is before the title. */
  subject?: string;
  /** Backticks enclose code. */
  title: string;
  /** Shown as text or as JSON. */
  values?: LabelledValue[];
  /** As `values`, but each is shown beside the first, with the differences marked. */
  compare?: ComparedValue[];
  lists?: PlacedNames[];
  /** Findings that probably have the same cause. Each shows its `preview` until it is opened. */
  alike?: (FindingsItem & { preview: string })[];
}

export type TableRow = (string | number)[];

export interface FindingsSection {
  title: string;
  summary?: string;
  items?: FindingsItem[];
  table?: { columns: string[]; rows: TableRow[]; total?: TableRow };
}

/** What `audit` and `agree` found, as data. Every string is shown as text. */
export interface FindingsPage {
  title: string;
  subtitle: string;
  ok: boolean;
  /** Words such as `partial`, which keep a verdict from being green. */
  caveats?: string[];
  verdict: string;
  figures: { label: string; value: string }[];
  sections: FindingsSection[];
}

/** One self-contained HTML page. */
export function renderFindingsPage(page: FindingsPage): string {
  const summary = [page.subtitle, page.verdict, ...page.figures.map(({ label, value }) => `${label}: ${value}`)];
  return [...pagePieces({ title: page.title, summary, data: [["findings", stringify(page)]] })].join("");
}
