import { setImmediate } from "node:timers";

/** Enough to keep every pipeline full. It also bounds the results that wait behind a slow case. */
const AHEAD = 1024;
/** So many all start at once, and their calls can run far ahead of judging. A long run would pay for that in garbage collection. */
const MOST_AT_ONCE = 8192;

/** Works on many items at once, and hands over the outcomes in order. `start` must not reject. */
export async function inOrder<Item, Outcome>(
  items: readonly Item[],
  start: (item: Item) => Outcome | Promise<Outcome>,
  take: (outcome: Outcome, item: Item) => void,
): Promise<void> {
  const ahead = items.length <= MOST_AT_ONCE ? items.length : AHEAD;
  const running: (Outcome | Promise<Outcome> | undefined)[] = [];
  let started = 0;
  for (let done = 0; done < items.length; done++) {
    for (; started < items.length && started < done + ahead; started++)
      running[started % ahead] = start(items[started] as Item);
    const outcome = (await running[done % ahead]) as Outcome;
    running[done % ahead] = undefined;
    take(outcome, items[done] as Item);
    // An adapter that never waits for anything would otherwise keep Ctrl-C from being heard.
    if (done % AHEAD === AHEAD - 1) await new Promise(setImmediate);
  }
}
