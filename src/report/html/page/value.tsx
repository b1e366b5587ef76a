import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { formatPath, isRecord, type Path } from "../../../base/json.ts";
import { clip, formatCount, printable, printableLines } from "../../../base/text.ts";
import { escapeUnits } from "../../contrast.ts";
import { ShowMore } from "./controls.tsx";
import { layOutJson } from "./json-layout.ts";

const FIRST_CHARACTERS = 10_000;
const MOST_FIELDS = 12;

/** Line ends, tabs, spaces at a line's end, and every character that has no look of its own. */
const INVISIBLE =
  /(\n|\t|(?<! ) +(?=\r?\n|$)|(?! )[\p{Cc}\p{Cs}\p{Z}\p{Cf}\p{Default_Ignorable_Code_Point}\ufffe\uffff])/u;
const BLANK_CLASSES: Record<string, string> = { "\n": "line-end", "\t": "tab", " ": "spaces" };

function reveal(character: string): JSX.Element {
  const blank = BLANK_CLASSES[character.charAt(0)];
  if (blank) return <span class={blank}>{character}</span>;
  return <span class="escape">{character === "\r" ? "\\r" : escapeUnits(character)}</span>;
}

/**
 * Text in which nothing is hidden. Marks for blanks come from the styles, so they are not copied with it.
 * With `goesOn`, more of the line follows, so spaces at the end are not trailing.
 */
export function Revealed({ text, goesOn }: { text: string; goesOn?: boolean }): JSX.Element {
  const [isWhole, setWhole] = useState(false);
  // An element for each blank of a very long text would freeze the page.
  if (isWhole) return <>{printableLines(text)}</>;
  const pieces = clip(text, FIRST_CHARACTERS).split(INVISIBLE);
  const isPlain = (piece: string, nth: number): boolean =>
    nth % 2 === 0 || (goesOn === true && piece.startsWith(" ") && nth === pieces.length - 2 && pieces.at(-1) === "");
  return (
    <>
      {pieces.map((piece, nth) => (isPlain(piece, nth) ? piece : reveal(piece)))}
      {text.length > FIRST_CHARACTERS && (
        <ShowMore onShow={() => setWhole(true)}>Show all {formatCount(text.length)} characters</ShowMore>
      )}
    </>
  );
}

/** One of Concordat's own messages, in which backticks enclose a name or a command. */
export function Prose({ text }: { text: string }): JSX.Element {
  const pieces = printableLines(text).split(/(?<=^|[\s(])`([^`\s][^`\n]*)`(?=$|[\s.,:;)'])/);
  return (
    <span class="message">{pieces.map((piece, nth) => (nth % 2 === 0 ? piece : <code key={nth}>{piece}</code>))}</span>
  );
}

/** A string without JSON's quotes and escapes. The styles show where it begins and ends. */
export function Text({ text }: { text: string }): JSX.Element {
  return (
    <pre class="text">
      <span class="string">
        <Revealed text={text} />
      </span>
    </pre>
  );
}

/** JSON would bury it in escapes. */
function isProse(value: unknown): value is string {
  return typeof value === "string" && /[\n"\\]/.test(value);
}

function holdsProse(value: unknown): boolean {
  return isProse(value) || (isRecord(value) && Object.values(value).some(holdsProse));
}

/** Takes objects apart as far as it must to reach their prose. */
function fieldsOf(value: unknown, path: Path): { path: Path; value: unknown }[] {
  if (!isRecord(value) || !holdsProse(value)) return [{ path, value }];
  return Object.entries(value).flatMap(([key, item]) => fieldsOf(item, [...path, key]));
}

function Json({ value }: { value: unknown }): JSX.Element {
  return (
    <pre class="json">
      <Revealed text={layOutJson(value)} />
    </pre>
  );
}

export function Value({ value, asJson }: { value: unknown; asJson?: boolean }): JSX.Element {
  if (value === undefined) return <pre class="quiet">(absent)</pre>;
  if (asJson) return <Json value={value} />;
  if (typeof value === "string" && value.trim() !== "") return <Text text={value} />;
  const fields = fieldsOf(value, []);
  if (!isRecord(value) || !holdsProse(value) || fields.length > MOST_FIELDS) return <Json value={value} />;
  return (
    <dl class="fields">
      {fields.map((field) => (
        <div key={formatPath(field.path)} class={isProse(field.value) ? "" : "inline"}>
          <dt>{printable(formatPath(field.path))}</dt>
          <dd>{isProse(field.value) ? <Text text={field.value} /> : <Json value={field.value} />}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Pane({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    <figure>
      <figcaption class="label">{printable(label)}</figcaption>
      {children}
    </figure>
  );
}

export function Labelled({ label, value }: { label: string; value: unknown }): JSX.Element {
  return (
    <Pane label={label}>
      <Value value={value} />
    </Pane>
  );
}
