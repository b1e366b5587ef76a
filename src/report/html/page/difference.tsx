import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { isRecord } from "../../../base/json.ts";
import { firstOf, formatCount } from "../../../base/text.ts";
import type { ComparedValue } from "../findings.ts";
import { changesBetween, foldOf, type TextChange, unusualCharacters } from "./changes.ts";
import { ShowMore } from "./controls.tsx";
import { layOutJson } from "./json-layout.ts";
import { Pane, Revealed } from "./value.tsx";

const MOST_CODE_POINTS = 6;

/** A long stretch is folded, so that the next difference is in sight. */
function Unchanged({ text, goesOn }: { text: string; goesOn: boolean }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const fold = foldOf(text);
  if (isOpen || !fold) return <Revealed text={text} goesOn={goesOn} />;
  const { start, end } = fold;
  return (
    <>
      <Revealed text={text.slice(0, start)} goesOn />
      <ShowMore onShow={() => setOpen(true)}>… {formatCount(end - start)} equal characters …</ShowMore>
      <Revealed text={text.slice(end)} goesOn={goesOn} />
    </>
  );
}

interface MarkedProps {
  side: ComparedValue;
  changes: readonly TextChange[];
  kind: "removed" | "added";
  asText: boolean;
}

function describeCharacter(character: string): string {
  const number = `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  return /[\p{L}\p{N}\p{P}\p{S}]/u.test(character) ? `${character} is ${number}` : number;
}

function Marked({ side, changes, kind, asText }: MarkedProps): JSX.Element {
  const Mark = kind === "removed" ? "del" : "ins";
  const piece = (change: TextChange, nth: number): JSX.Element | false =>
    change.kind === "same" ? (
      <Unchanged text={change.text} goesOn={nth < changes.length - 1} />
    ) : (
      change.kind === kind && (
        <Mark class={side.isWrong ? "fail" : undefined}>
          <Revealed text={change.text} />
        </Mark>
      )
    );
  const nothing = side.value === undefined ? "(absent)" : asText && side.value === "" && "(empty text)";
  const unusual = unusualCharacters(changes, kind).map(describeCharacter);
  return (
    <Pane label={side.label}>
      {nothing ? (
        <pre class="quiet">{nothing}</pre>
      ) : (
        <pre class={asText ? "text" : "json"}>
          <span class={asText ? "string" : undefined}>{changes.map(piece)}</span>
        </pre>
      )}
      {unusual.length > 0 && <small class="code-points">{firstOf(unusual, MOST_CODE_POINTS).join(", ")}</small>}
    </Pane>
  );
}

function kindOf(value: unknown): string {
  if (Array.isArray(value)) return "list";
  return isRecord(value) ? "object" : "scalar";
}

/** Values of different kinds share only punctuation, which is no likeness. */
function replacement(before: string, after: string): TextChange[] {
  return [
    { kind: "removed", text: before },
    { kind: "added", text: after },
  ];
}

/** Two values side by side, each with what the other lacks marked. Anything but two strings is compared as JSON. */
export function Difference({ before, after }: { before: ComparedValue; after: ComparedValue }): JSX.Element {
  const asText = typeof before.value === "string" && typeof after.value === "string";
  const changes = useMemo(() => {
    const textOf = (value: unknown): string =>
      asText ? (value as string) : value === undefined ? "" : layOutJson(value, "sorted");
    const compare = kindOf(before.value) === kindOf(after.value) ? changesBetween : replacement;
    return compare(textOf(before.value), textOf(after.value));
  }, [before.value, after.value]);
  return (
    <div class="panes difference">
      <Marked side={before} changes={changes} kind="removed" asText={asText} />
      <Marked side={after} changes={changes} kind="added" asText={asText} />
    </div>
  );
}
