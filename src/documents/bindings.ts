const NAME = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const ASCII_NAME = /[A-Za-z$_][\w$]*/g;

/** The variables of a document or of one component call. */
export class Bindings {
  /** The first layer that has a name gives its value, and a write goes to all of them. */
  readonly #layers: readonly Map<string, unknown>[];

  constructor(layers: readonly Map<string, unknown>[] = [new Map()]) {
    this.#layers = layers;
  }

  has(name: string): boolean {
    return this.#layers.some((layer) => layer.has(name));
  }

  get(name: string): unknown {
    return this.#layers.find((layer) => layer.has(name))?.get(name);
  }

  set(name: string, value: unknown): void {
    for (const layer of this.#layers) layer.set(name, value);
  }

  delete(name: string): void {
    for (const layer of this.#layers) layer.delete(name);
  }

  copy(): Bindings {
    return new Bindings(this.#layers.map((layer) => new Map(layer)));
  }

  /** For content that a component places: it sees both sets, and both see what it binds. */
  over(under: Bindings): Bindings {
    return new Bindings([...new Set([...this.#layers, ...under.#layers])]);
  }

  /** The bindings that `source` may refer to, on top of `others`, as a read-only object. */
  visibleTo(source: string, others: object = {}): object {
    const visible = Object.assign(Object.create(null), others);
    for (const name of source.match(/[^ -~\s]/.test(source) ? NAME : ASCII_NAME) ?? []) {
      if (this.has(name)) visible[name] = this.get(name);
    }
    return Object.freeze(visible);
  }
}

/** Evaluates a JavaScript expression in strict mode, with the keys of `variables` in scope. */
export function evaluate(source: string, variables: object): unknown {
  return new Function(`with (this) return (function () { "use strict"; return (${source}\n); })();`).call(variables);
}

export function isIdentifier(name: string): boolean {
  if (name.match(NAME)?.[0] !== name) return false;
  try {
    new Function(`"use strict"; let ${name};`);
    return true;
  } catch {
    return false;
  }
}
