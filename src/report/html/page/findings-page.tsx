import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { formatPath, isRecord } from "../../../base/json.ts";
import { formatCount, plural, printable } from "../../../base/text.ts";
import type { Status } from "../../../model/result.ts";
import type {
  ComparedValue,
  FindingsItem,
  FindingsPage,
  FindingsSection,
  LabelledValue,
  PlacedNames,
} from "../findings.ts";
import { soleTextDifference } from "./changes.ts";
import { SearchBox, useFirst } from "./controls.tsx";
import { Difference } from "./difference.tsx";
import { Pill, Sign } from "./marks.tsx";
import { PlainTable } from "./plain-table.tsx";
import { searchTerms } from "./query.ts";
import { Labelled, Prose, Revealed } from "./value.tsx";
import { useView } from "./view.ts";

const FIRST = { items: 20, names: 6 };
const TONES: Record<FindingsItem["level"], Status> = { error: "fail", warning: "error", note: "skip" };

function mentions(value: unknown, term: RegExp): boolean {
  if (Array.isArray(value)) return value.some((item) => mentions(item, term));
  return isRecord(value) ? mentions(Object.values(value), term) : term.test(String(value));
}

function Pair({ before, after }: { before: ComparedValue; after: ComparedValue }): JSX.Element {
  const texts = soleTextDifference(before.value, after.value);
  if (!texts?.path.length) return <Difference before={before} after={after} />;
  return (
    <div class="mismatch">
      <p>
        At <code>{printable(formatPath(texts.path))}</code>
      </p>
      <Difference before={{ ...before, value: texts.before }} after={{ ...after, value: texts.after }} />
    </div>
  );
}

function Compared({ sides: [first, ...others] }: { sides: readonly ComparedValue[] }): JSX.Element | undefined {
  if (!first) return undefined;
  if (others.length === 0) return <Labelled {...first} />;
  return (
    <>
      {others.map((other, nth) => (
        <Pair key={nth} before={first} after={other} />
      ))}
    </>
  );
}

function isOneLine({ value }: LabelledValue): boolean {
  return typeof value === "string" && /^\S(.*\S)?$/.test(value);
}

/** One line of text needs no pane of its own. */
function Values({ values }: { values: readonly LabelledValue[] }): JSX.Element {
  const larger = values.filter((side) => !isOneLine(side));
  return (
    <>
      {values.filter(isOneLine).map(({ label, value }) => (
        <p key={label} class="one-line">
          <span class="label">{printable(label)}</span>{" "}
          <code>
            <Revealed text={String(value)} />
          </code>
        </p>
      ))}
      <div class="panes">
        {larger.map((side) => (
          <Labelled key={side.label} {...side} />
        ))}
      </div>
    </>
  );
}

/** During a search, the entries that it finds stand alone, so that none is behind "Show more". */
function Names({ list: { noun, entries }, terms }: { list: PlacedNames; terms: readonly RegExp[] }): JSX.Element {
  const found = entries.filter((entry) => terms.some((term) => mentions(entry, term)));
  const [shown, more] = useFirst(found.length > 0 ? found : entries, FIRST.names);
  return (
    <div class="names">
      <p class="label">
        {found.length > 0 && `${formatCount(found.length)} of `}
        {plural(entries.length, noun)}
      </p>
      <ul>
        {shown.map(({ name, place = "" }, nth) => (
          <li key={nth}>
            <code>{printable(name)}</code> <small>{printable(place)}</small>
          </li>
        ))}
      </ul>
      {more}
    </div>
  );
}

type AlikeItem = NonNullable<FindingsItem["alike"]>[number];

/** Its answers are compared only once it is opened, since there may be hundreds of these. */
function Folded({ item }: { item: AlikeItem }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <code>{printable(item.preview)}</code> <small>{printable(item.subject ?? "")}</small>
      </summary>
      {isOpen && (
        <div>
          <Values values={item.values ?? []} />
          <Compared sides={item.compare ?? []} />
        </div>
      )}
    </details>
  );
}

function Alike({ items, terms }: { items: AlikeItem[]; terms: readonly RegExp[] }): JSX.Element {
  const found = items.filter((item) => terms.some((term) => mentions(item, term)));
  const [shown, more] = useFirst(found.length > 0 ? found : items, FIRST.names);
  return (
    <div class="alike">
      <p class="label">Probably alike: {plural(items.length, "more finding")}</p>
      {shown.map((item) => (
        <Folded key={item.subject} item={item} />
      ))}
      {more}
    </div>
  );
}

function Item({ item, terms }: { item: FindingsItem; terms: readonly RegExp[] }): JSX.Element {
  const { level, subject, title, values = [], compare = [], lists = [], alike = [] } = item;
  return (
    <article class={`answer ${TONES[level]}`}>
      <h3 class="finding">
        <Pill tone={TONES[level]} word={level} />
        <span>
          {subject !== undefined && <b>{printable(subject)}: </b>}
          <Prose text={title} />
        </span>
      </h3>
      <Values values={values} />
      <Compared sides={compare} />
      {lists.map((list) => list.entries.length > 0 && <Names key={list.noun} list={list} terms={terms} />)}
      {alike.length > 0 && <Alike items={alike} terms={terms} />}
    </article>
  );
}

function Section({ section, terms }: { section: FindingsSection; terms: readonly RegExp[] }): JSX.Element {
  const { title, summary, items = [], table } = section;
  const [shown, more] = useFirst(items, FIRST.items);
  return (
    <section class="card findings" aria-label={printable(title)}>
      <h2>{printable(title)}</h2>
      {summary && (
        <p class="quiet">
          <Prose text={summary} />
        </p>
      )}
      {table && table.rows.length > 0 && <PlainTable {...table} />}
      {shown.map((item, nth) => (
        <Item key={nth} item={item} terms={terms} />
      ))}
      {more}
    </section>
  );
}

/** The sections, with only those items and rows that mention every term. */
function narrow(sections: FindingsSection[], terms: readonly RegExp[]): FindingsSection[] {
  if (terms.length === 0) return sections;
  const fits = (value: unknown): boolean => terms.every((term) => mentions(value, term));
  return sections.flatMap((section) => {
    const items = section.items?.filter(fits);
    const table = section.table && { ...section.table, total: undefined, rows: section.table.rows.filter(fits) };
    return items?.length || table?.rows.length ? { ...section, items, table } : [];
  });
}

export function Findings({ page }: { page: FindingsPage }): JSX.Element {
  const [{ q }, adjust] = useView();
  const terms = searchTerms(q);
  const sections = useMemo(() => narrow(page.sections, terms), [q]);
  const { ok, caveats = [] } = page;
  const tone = !ok ? "fail" : caveats.length > 0 ? "error" : "pass";
  return (
    <div class="page">
      <header class="masthead">
        <h1>{printable(page.title)}</h1>
        <p class="quiet">{printable(page.subtitle)}</p>
        <SearchBox label="Search the findings" value={q} onSearch={(text) => adjust({ q: text })} />
      </header>
      <main class="overview">
        <p class={`card verdict ${tone}`}>
          <Sign status={tone} /> {printable(page.verdict)}{" "}
          {caveats.map((word) => (
            <Pill key={word} tone="error" word={word} />
          ))}
        </p>
        <dl class="figures">
          {page.figures.map(({ label, value }) => (
            <div key={label} class="card">
              <dt class="quiet">{printable(label)}</dt>
              <dd>{printable(value)}</dd>
            </div>
          ))}
        </dl>
        {sections.map((section) => (
          <Section key={section.title} section={section} terms={terms} />
        ))}
        {sections.length === 0 && q && <p class="empty">No finding matches.</p>}
      </main>
      <footer>Made by Concordat</footer>
    </div>
  );
}
