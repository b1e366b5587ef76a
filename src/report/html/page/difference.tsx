import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { grouped } from "../../../model/text.ts";
import { type Change, changesBetween } from "./changes.ts";
import { layOutJson } from "./json-layout.ts";
import { Pane, Revealed } from "./value.tsx";

const CONTEXT = 300;

export interface Side {
  label: string;
  value: unknown;
}

/** A long stretch is folded, so that the next difference is in sight. */
function Unchanged({ text }: { text: string }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  if (isOpen || text.length <= 3 * CONTEXT) return <Revealed text={text} />;
  return (
    <>
      <Revealed text={text.slice(0, CONTEXT)} />
      <button type="button" onClick={() => setOpen(true)}>
        … {grouped(text.length - 2 * CONTEXT)} equal characters …
      </button>
      <Revealed text={text.slice(-CONTEXT)} />
    </>
  );
}

interface MarkedProps {
  side: Side;
  changes: readonly Change[];
  kind: "removed" | "added";
  asText: boolean;
}

function Marked({ side, changes, kind, asText }: MarkedProps): JSX.Element {
  const Mark = kind === "removed" ? "del" : "ins";
  const piece = (change: Change): JSX.Element | false =>
    change.kind === "same" ? (
      <Unchanged text={change.text} />
    ) : (
      change.kind === kind && (
        <Mark>
          <Revealed text={change.text} />
        </Mark>
      )
    );
  const nothing = side.value === undefined ? "(absent)" : asText && side.value === "" && "(empty text)";
  return (
    <Pane label={side.label}>
      {nothing ? <pre class="quiet">{nothing}</pre> : <pre class={asText ? "text" : "json"}>{changes.map(piece)}</pre>}
    </Pane>
  );
}

/** Two values side by side, each with what the other lacks marked. Anything but two strings is compared as JSON. */
export function Difference({ before, after }: { before: Side; after: Side }): JSX.Element {
  const asText = typeof before.value === "string" && typeof after.value === "string";
  const changes = useMemo(() => {
    const textOf = (value: unknown): string =>
      asText ? (value as string) : value === undefined ? "" : layOutJson(value, "sorted");
    return changesBetween(textOf(before.value), textOf(after.value));
  }, [before.value, after.value]);
  return (
    <div class="panes difference">
      <Marked side={before} changes={changes} kind="removed" asText={asText} />
      <Marked side={after} changes={changes} kind="added" asText={asText} />
    </div>
  );
}
