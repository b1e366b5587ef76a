// The streams of `effection`, and its ways to wait for several operations.
import { scoped } from "../scope.ts";
import type { Operations } from "./operations.ts";
import { begin, type Operation, toOperation, type Work } from "./tasks.ts";

type Step = IteratorResult<unknown, unknown>;

interface Subscription {
  next(): Operation<Step>;
}

/** What `yield*` can wait for. */
type Waitable<T = unknown> = Iterable<unknown, T>;

function waitFor(waitable: Waitable): Work {
  return function* () {
    return yield* waitable;
  };
}

/** Each `yield*` of it subscribes, and a subscription queues all that is sent from then on. */
function createSignal(): Waitable<Subscription> & { send(value: unknown): void; close(value: unknown): void } {
  const subscribers = new Set<(step: Step) => void>();
  const publish = (step: Step): void => {
    for (const deliver of subscribers) deliver(step);
  };
  const subscribe = (): Subscription => {
    const steps: Step[] = [];
    const readers: ((step: Step) => void)[] = [];
    subscribers.add((step) => (readers.shift() ?? steps.push.bind(steps))(step));
    const next = (): Promise<Step> =>
      new Promise((resolve) => (steps.length > 0 ? resolve(steps.shift() as Step) : readers.push(resolve)));
    return { next: () => toOperation(next()) };
  };
  return {
    send: (value) => publish({ done: false, value }),
    close: (value) => publish({ done: true, value }),
    [Symbol.iterator]: () => toOperation(Promise.resolve(subscribe()))[Symbol.iterator](),
  };
}

function createChannel(): object {
  const signal = createSignal();
  const asOperation = (act: (value: unknown) => void) => (value: unknown) => toOperation(Promise.resolve(act(value)));
  return { ...signal, send: asOperation(signal.send), close: asOperation(signal.close) };
}

/** `for (const value of yield* each(stream)) { …; yield* each.next(); }` */
function createEach(): object {
  const loops: { subscription: Subscription; step?: Step }[] = [];
  function* values(loop: (typeof loops)[number]): Generator<unknown> {
    loops.push(loop);
    try {
      while (!loop.step?.done) {
        if (!loop.step) throw new Error("each round of this loop must end with yield* each.next()");
        const { value } = loop.step;
        loop.step = undefined;
        yield value;
      }
    } finally {
      loops.splice(loops.indexOf(loop), 1);
    }
  }
  function* each(stream: Waitable<Subscription>): Generator<unknown, Iterable<unknown>> {
    const subscription = yield* stream;
    return values({ subscription, step: yield* subscription.next() });
  }
  function* next(): Generator<unknown> {
    const loop = loops.at(-1);
    if (!loop) throw new Error("each.next() belongs in a loop over each(stream)");
    loop.step = yield* loop.subscription.next();
  }
  return Object.assign(each, { next });
}

export function effectionNames(operations: Operations): object {
  // The others are halted as soon as the outcome is known.
  const together = (name: string, settle: (running: Promise<unknown>[]) => Promise<unknown>) => (all: Waitable[]) =>
    operations.watched(
      name,
      scoped((scope) => settle(all.map((one) => begin(waitFor(one), scope))), operations.scope),
    );
  return {
    all: together("all", (running) => Promise.all(running)),
    race: together("race", (running) => Promise.race(running)),
    until: (promise: Promise<unknown>) => operations.of("until", Promise.resolve(promise)),
    createSignal,
    createChannel,
    each: createEach(),
  };
}
