import { posix } from "node:path";
import { evaluate, type Scope } from "./evaluate.ts";
import { type Import, parse, type Statement } from "./parse.ts";
import { Rejection, type Token } from "./tokens.ts";

export type Exports = ReadonlyMap<string, unknown>;
export type Files = ReadonlyMap<string, string>;

export interface Host {
  values: ReadonlyMap<string, Exports>;
  rules?: readonly { id: string; phase: string; severity: string }[];
}

export function orRejection<T>(work: () => T): T | Rejection {
  try {
    return work();
  } catch (error) {
    if (error instanceof Rejection) return error;
    throw error;
  }
}

function bind(scope: Scope, { text, at }: Token, value: () => unknown): void {
  if (scope.has(text)) throw new Rejection("F-Name", at, `${text} is already bound`);
  scope.set(text, value());
}

export class Project {
  readonly taintedBy = new Map<string, string>();
  readonly #modules: Map<string, Statement[] | Rejection>;
  readonly #outcomes = new Map<string, Exports | Rejection>();
  readonly #host: Host | undefined;

  constructor(files: Files, host?: Host) {
    this.#modules = new Map([...files].map(([file, source]) => [file, orRejection(() => parse(source))]));
    this.#host = host;
  }

  fold(file: string): Exports | Rejection {
    const outcome = this.#outcomes.get(file) ?? orRejection(() => this.#evaluate(file));
    this.#outcomes.set(file, outcome);
    return outcome;
  }

  #evaluate(file: string): Exports {
    const statements = this.#modules.get(file) ?? [];
    if (statements instanceof Rejection) throw statements;
    const scope: Scope = new Map();
    const exports: Scope = new Map();
    for (const statement of statements) {
      if (statement.type === "import") this.#bindImport(file, statement, scope);
      else {
        bind(scope, statement.name, () => evaluate(statement.value, scope));
        if (statement.isExported) exports.set(statement.name.text, scope.get(statement.name.text));
      }
    }
    return exports;
  }

  #bindImport(file: string, statement: Import, scope: Scope): void {
    const offered = this.#host?.values.get(statement.specifier) ?? this.#exportsFor(file, statement);
    for (const { imported, local } of statement.names) {
      if (!offered.has(imported.text)) throw new Rejection("F-Import", imported.at, `${imported.text} is not exported`);
      bind(scope, local, () => offered.get(imported.text));
    }
  }

  #exportsFor(file: string, { specifier, at }: Import): Exports {
    const target = this.#resolve(file, specifier);
    if (target === undefined) throw new Rejection("F-Import", at, `there is no module ${specifier}`);
    if (this.#reachableFrom(target).has(file)) throw new Rejection("F-Import", at, "the imports form a cycle");
    const outcome = this.fold(target);
    if (!(outcome instanceof Rejection)) return outcome;
    this.taintedBy.set(file, target);
    throw new Rejection("F-Taint", at, `${target} runs`);
  }

  #resolve(file: string, specifier: string): string | undefined {
    if (!/^\.\.?\//.test(specifier)) return undefined;
    const path = posix.join(posix.dirname(file), specifier);
    return [path, `${path}.ts`].find((candidate) => this.#modules.has(candidate));
  }

  #reachableFrom(start: string): Set<string> {
    const reached = new Set([start]);
    for (const file of reached) {
      const statements = this.#modules.get(file);
      for (const statement of Array.isArray(statements) ? statements : []) {
        const target = statement.type === "import" ? this.#resolve(file, statement.specifier) : undefined;
        if (target !== undefined) reached.add(target);
      }
    }
    return reached;
  }
}
