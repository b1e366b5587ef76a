import { useEffect, useState } from "preact/hooks";
import { FACETS } from "../data.ts";

const KEYS = ["view", "show", "impl", "status", ...FACETS, "q", "case"] as const;

/** All that a page shows is decided by its address, so a link keeps the view and Back undoes a step. */
export type View = Partial<Record<(typeof KEYS)[number], string>>;

export function linkTo(view: View): string {
  const given = KEYS.flatMap((key) => (view[key] === undefined ? [] : [[key, view[key]]]));
  return `#${new URLSearchParams(given)}`;
}

export function linkToCases(view: View): string {
  return linkTo({ ...view, view: "cases" });
}

function currentView(): View {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** `adjust` is for typing and arrow keys, which should not fill the history as following a link does. */
export function useView(): [view: View, adjust: (change: View) => void] {
  const [view, setView] = useState(currentView);
  useEffect(() => {
    const follow = (): void => setView(currentView());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  const adjust = (change: View): void => {
    location.replace(linkTo({ ...currentView(), ...change }));
    setView(currentView());
  };
  return [view, adjust];
}
