import { yieldIfDue } from "../base/deadline.ts";

/** Enough to keep every pipeline full. It also bounds the results that wait behind a slow case. */
const AHEAD = 1024;

/** Works on many items at once, and hands over the outcomes in order. `start` must not reject. */
export async function inOrder<Item, Outcome>(
  items: readonly Item[],
  start: (item: Item) => Outcome | Promise<Outcome>,
  take: (outcome: Outcome, item: Item) => void,
  ahead = AHEAD,
): Promise<void> {
  const running: (Outcome | Promise<Outcome> | undefined)[] = [];
  let started = 0;
  for (let done = 0; done < items.length; done++) {
    for (; started < items.length && started < done + ahead; started++)
      running[started % AHEAD] = start(items[started] as Item);
    const outcome = (await running[done % AHEAD]) as Outcome;
    running[done % AHEAD] = undefined;
    take(outcome, items[done] as Item);
    // An adapter that never waits for anything would otherwise keep Ctrl-C from being heard.
    if (done % 64 === 0) await yieldIfDue();
  }
}
