import { parseJson } from "../../base/parse-json.ts";
import type { Source } from "../../base/problem.ts";
import type { LinePlace } from "../../files/json-file.ts";
import type { Ask, Case, CaseInfo, Gates, Judgement, Mismatch } from "../../model/case.ts";

/** A large JSON Lines file, whose cases are built again from its bytes when they are wanted. */
export class CaseStore {
  readonly file: string;
  readonly #bytes: Buffer;
  readonly #build: (written: unknown, source: Source) => Case;
  #last: { start: number; built: Case } | undefined;

  constructor(file: string, bytes: Buffer, build: (written: unknown, source: Source) => Case) {
    this.file = file;
    this.#bytes = bytes;
    this.#build = build;
  }

  caseAt(start: number, line: number): Case {
    if (this.#last?.start !== start) {
      const end = this.#bytes.indexOf(10, start);
      const text = this.#bytes.toString("utf8", start, end < 0 ? undefined : end);
      this.#last = { start, built: this.#build(parseJson(text), { file: this.file, line }) };
    }
    return this.#last.built;
  }
}

/** Holds only what planning needs, so that a million cases take little more memory than their file. */
export class StoredCase implements Case {
  readonly id: string;
  readonly gates: Gates;
  readonly #store: CaseStore;
  readonly #start: number;
  readonly #line: number;

  constructor({ id, gates }: Case, store: CaseStore, { start, line }: LinePlace) {
    this.id = id;
    this.gates = gates;
    this.#store = store;
    this.#start = start;
    this.#line = line;
  }

  get #whole(): Case {
    return this.#store.caseAt(this.#start, this.#line);
  }

  get source(): Source {
    return { file: this.#store.file, line: this.#line };
  }

  get tags(): CaseInfo["tags"] {
    return this.#whole.tags;
  }

  get note(): CaseInfo["note"] {
    return this.#whole.note;
  }

  get operation(): CaseInfo["operation"] {
    return this.#whole.operation;
  }

  get input(): unknown {
    return this.#whole.input;
  }

  get expect(): unknown {
    return this.#whole.expect;
  }

  get detail(): CaseInfo["detail"] {
    return this.#whole.detail;
  }

  get steps(): CaseInfo["steps"] {
    return this.#whole.steps;
  }

  get stepLines(): CaseInfo["stepLines"] {
    return this.#whole.stepLines;
  }

  get makesOneCall(): boolean | undefined {
    return this.#whole.makesOneCall;
  }

  get stateful(): boolean | undefined {
    return this.#whole.stateful;
  }

  get partsOf(): Case["partsOf"] {
    return this.#whole.partsOf;
  }

  check(ask: Ask): Promise<Mismatch[] | Judgement> {
    return this.#whole.check(ask);
  }
}
