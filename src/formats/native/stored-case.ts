import { parseJson } from "../../base/parse-json.ts";
import type { Source } from "../../base/problem.ts";
import type { LinePlace } from "../../files/json-file.ts";
import type { Ask, Case, CaseInfo, Gates, Judgement, Mismatch } from "../../model/case.ts";

const MOST_UNPACKED = 16;

type Block = NonNullable<LinePlace["block"]>;

interface StoredBlock extends Block {
  store: CaseStore;
}

/** A large JSON Lines file, whose cases are built again from its lines when they are wanted. */
export class CaseStore {
  readonly file: string;
  readonly #build: (written: unknown, source: Source) => Case;
  #newest: StoredBlock | undefined;
  /** Calls are made some way ahead of the results, so a few blocks are in use at a time. */
  readonly #unpacked = new Map<Block, string[]>();
  #last: { line: number; built: Case } | undefined;

  constructor(file: string, build: (written: unknown, source: Source) => Case) {
    this.file = file;
    this.#build = build;
  }

  /** Cases must come in the file's order. */
  store(testCase: Case, block: Block, line: number): Case {
    if (this.#newest?.lines !== block.lines) this.#newest = { ...block, store: this };
    return new StoredCase(testCase, this.#newest, line);
  }

  caseAt(block: Block, line: number): Case {
    if (this.#last?.line !== line) {
      const text = this.#linesOf(block)[line - block.firstLine] as string;
      this.#last = { line, built: this.#build(parseJson(text), { file: this.file, line }) };
    }
    return this.#last.built;
  }

  #linesOf(block: Block): string[] {
    let lines = this.#unpacked.get(block);
    if (!lines) {
      if (this.#unpacked.size >= MOST_UNPACKED) this.#unpacked.clear();
      lines = block.lines.unpack().toString().split("\n");
      this.#unpacked.set(block, lines);
    }
    return lines;
  }
}

/** Holds only what planning needs, so that a million cases take little memory. A private method would cost each a field. */
class StoredCase implements Case {
  readonly id: string;
  readonly gates: Gates;
  readonly #block: StoredBlock;
  readonly #line: number;

  constructor({ id, gates }: Case, block: StoredBlock, line: number) {
    this.id = id;
    this.gates = gates;
    this.#block = block;
    this.#line = line;
  }

  get whole(): Case {
    return this.#block.store.caseAt(this.#block, this.#line);
  }

  get source(): Source {
    return { file: this.#block.store.file, line: this.#line };
  }

  get tags(): CaseInfo["tags"] {
    return this.whole.tags;
  }

  get note(): CaseInfo["note"] {
    return this.whole.note;
  }

  get operation(): CaseInfo["operation"] {
    return this.whole.operation;
  }

  get input(): unknown {
    return this.whole.input;
  }

  get expect(): unknown {
    return this.whole.expect;
  }

  get detail(): CaseInfo["detail"] {
    return this.whole.detail;
  }

  get steps(): CaseInfo["steps"] {
    return this.whole.steps;
  }

  get stepLines(): CaseInfo["stepLines"] {
    return this.whole.stepLines;
  }

  get makesOneCall(): boolean | undefined {
    return this.whole.makesOneCall;
  }

  get oneCall(): Case["oneCall"] {
    return this.check === StoredCase.prototype.check ? this.whole.oneCall : undefined;
  }

  get stateful(): boolean | undefined {
    return this.whole.stateful;
  }

  get partsOf(): Case["partsOf"] {
    return this.whole.partsOf;
  }

  check(ask: Ask): Promise<Mismatch[] | Judgement> {
    return this.whole.check(ask);
  }
}
