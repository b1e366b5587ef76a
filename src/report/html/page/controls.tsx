import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { formatCount } from "../../../base/text.ts";
import { headerVariable } from "../../describe.ts";

/** Acts on a key pressed anywhere but in a field. */
export function useShortcuts(actions: Record<string, () => void>): void {
  useLayoutEffect(() => {
    const act = (event: KeyboardEvent): void => {
      const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
      const action = actions[event.key];
      if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", act);
    return () => removeEventListener("keydown", act);
  });
}

interface SearchBoxProps {
  label: string;
  value: string | undefined;
  onSearch(value: string | undefined): void;
  onEnter?(): void;
}

export function SearchBox({ label, value = "", onSearch, onEnter }: SearchBoxProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useShortcuts({ "/": () => input.current?.focus() });
  return (
    <input
      ref={input}
      class="search"
      type="search"
      aria-label={label}
      aria-keyshortcuts="/"
      placeholder={label}
      autocapitalize="off"
      spellcheck={false}
      value={value}
      onInput={({ currentTarget }) => onSearch(currentTarget.value || undefined)}
      onKeyDown={({ key }) => key === "Enter" && onEnter?.()}
    />
  );
}

/** A button that may give way to what it shows. The focus then goes to the start of that, or else it would be lost. */
export function ShowMore({ onShow, children }: { onShow(): void; children: ComponentChildren }): JSX.Element {
  const show = (button: HTMLElement): void => {
    const parent = button.parentElement as HTMLElement;
    const observer = new MutationObserver((changes) => {
      observer.disconnect();
      const added = changes.flatMap(({ addedNodes }) => [...addedNodes]).find((node) => node instanceof HTMLElement);
      const target = added ?? parent;
      target.tabIndex = -1;
      target.focus({ preventScroll: true });
    });
    observer.observe(parent, { childList: true, subtree: true });
    onShow();
  };
  return (
    <button type="button" class="more" onClick={({ currentTarget }) => show(currentTarget)}>
      {children}
    </button>
  );
}

/** The first of many items, and a button that adds more. Drawing thousands at once would freeze the page. */
export function useFirst<T>(items: readonly T[], first: number): [shown: readonly T[], more: ComponentChildren] {
  const [count, setCount] = useState(first);
  const left = items.length - count;
  const step = Math.min(left, count * 4);
  return [
    items.slice(0, count),
    left > 0 && (
      <ShowMore onShow={() => setCount(count + step)}>
        Show {formatCount(step)} more{step < left && ` of ${formatCount(left)}`}
      </ShowMore>
    ),
  ];
}

export type Order<T> = (a: T, b: T) => number;

/** Items in one of several orders, and a maker of the buttons that choose it. A second press reverses the order. */
export function useSorted<T>(
  items: readonly T[],
  orders: readonly Order<T>[],
  first?: number,
): [sorted: readonly T[], button: (order: number, label: string) => JSX.Element] {
  const [{ chosen, isReversed }, choose] = useState({ chosen: first, isReversed: false });
  const sorted = useMemo(() => {
    const inOrder = chosen === undefined ? [...items] : [...items].sort(orders[chosen]);
    return isReversed ? inOrder.reverse() : inOrder;
  }, [items, chosen, isReversed]);
  const button = (order: number, label: string): JSX.Element => (
    <button
      type="button"
      class={isReversed ? "sort reversed" : "sort"}
      title="Sort by this"
      aria-pressed={order === chosen}
      onClick={() => choose({ chosen: order, isReversed: order === chosen && !isReversed })}
    >
      {label}
    </button>
  );
  return [sorted, button];
}

const CONFIRMATION_MS = 1500;

/** Where the clipboard is refused, the command is left selected for the reader to copy. */
export function Command({ text, headers = [] }: { text: string; headers?: readonly string[] }): JSX.Element {
  const code = useRef<HTMLElement>(null);
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setCopied(false), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [isCopied]);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      getSelection()?.selectAllChildren(code.current as HTMLElement);
    }
  };
  return (
    <div class="command">
      <span class="label">Rerun</span>
      <code ref={code}>{text}</code>
      <button type="button" onClick={copy} aria-live="polite">
        {isCopied ? "Copied" : "Copy"}
      </button>
      {headers.length > 0 && (
        <small>
          The report holds no header's value, so first set {headers.map(headerVariable).join(" and ")} in your shell.
        </small>
      )}
    </div>
  );
}
