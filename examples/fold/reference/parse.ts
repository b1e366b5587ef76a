import { CONSTANTS, isName, Rejection, scan, type Token } from "./tokens.ts";

/** `at` is where a rejection of the node points. */
export type Expression =
  | { type: "literal"; value: unknown }
  | { type: "name"; name: string; at: number }
  | { type: "template"; parts: (string | { value: Expression; at: number })[] }
  | { type: "array"; items: (Expression | Spread)[] }
  | { type: "object"; members: (Property | Spread)[] }
  | { type: "member"; object: Expression; key: Expression; at: number }
  | { type: "unary"; operator: string; operand: Expression; at: number }
  | { type: "binary"; operator: string; left: Expression; right: Expression; at: number }
  | { type: "choice"; test: Expression; yes: Expression; no: Expression }
  | { type: "call"; callee: string; isNew: boolean; parameters: Expression[]; at: number };

export type Spread = { type: "spread"; value: Expression; at: number };
export type Property = { type: "property"; key: string; value: Expression; at: number };
export type Import = { type: "import"; names: { imported: Token; local: Token }[]; specifier: string; at: number };
export type Statement = Import | { type: "const"; name: Token; isExported: boolean; value: Expression };

/** From the loosest to the tightest. */
const OPERATORS = [["||"], ["&&"], ["===", "!=="], ["<", "<=", ">", ">="], ["+", "-"], ["*", "/", "%"]];

class Parser {
  readonly #scan: () => Token;
  #token: Token;
  #rule = "S-Module";

  constructor(source: string) {
    this.#scan = scan(source);
    this.#token = this.#scan();
  }

  module(): Statement[] {
    const statements: Statement[] = [];
    while (this.#token.kind !== "end") {
      statements.push(this.#eat("import") ? this.#import() : this.#declaration());
      this.#expect(";");
    }
    return statements;
  }

  #next(): Token {
    const token = this.#token;
    this.#token = this.#scan();
    return token;
  }

  #eat(...texts: string[]): Token | undefined {
    const { kind, text } = this.#token;
    return (kind === "word" || kind === "symbol") && texts.includes(text) ? this.#next() : undefined;
  }

  #eatKind(...kinds: Token["kind"][]): Token | undefined {
    return kinds.includes(this.#token.kind) ? this.#next() : undefined;
  }

  #refuse(wanted: string): never {
    throw new Rejection(this.#rule, this.#token.at, `expected ${wanted}`);
  }

  #expect(text: string): Token {
    return this.#eat(text) ?? this.#refuse(text);
  }

  #name(): Token {
    return this.#token.kind === "word" && isName(this.#token.text) ? this.#next() : this.#refuse("a name");
  }

  #under<T>(rule: string, read: () => T): T {
    const outer = this.#rule;
    this.#rule = rule;
    const result = read();
    this.#rule = outer;
    return result;
  }

  #list<T>(close: string, read: () => T): T[] {
    const items: T[] = [];
    while (!this.#eat(close)) {
      items.push(read());
      if (this.#eat(",")) continue;
      this.#expect(close);
      break;
    }
    return items;
  }

  #import(): Import {
    this.#expect("{");
    const names = this.#list("}", () => {
      const imported = this.#name();
      return { imported, local: this.#eat("as") ? this.#name() : imported };
    });
    this.#expect("from");
    const { value, at } = this.#eatKind("string") ?? this.#refuse("a specifier");
    return { type: "import", names, specifier: value as string, at };
  }

  #declaration(): Statement {
    const isExported = this.#eat("export") !== undefined;
    this.#expect("const");
    const name = this.#name();
    if (this.#eat(":")) this.#type();
    this.#expect("=");
    return { type: "const", name, isExported, value: this.#under("S-Expression", () => this.#expression()) };
  }

  #type(takesArguments = true): void {
    this.#under("S-Type", () => {
      do {
        this.#eat("readonly");
        if (!this.#eatKind("number", "string") && !this.#eat("null", "undefined", "true", "false")) {
          this.#name();
          if (takesArguments && this.#eat("<")) this.#typeArguments();
        }
        while (this.#eat("[")) this.#expect("]");
      } while (this.#eat("|"));
    });
  }

  #typeArguments(): void {
    do this.#type(false);
    while (this.#eat(","));
    this.#expect(">");
  }

  #expression(): Expression {
    let result = this.#binary(0);
    if (this.#eat("?")) {
      const yes = this.#expression();
      this.#expect(":");
      result = { type: "choice", test: result, yes, no: this.#expression() };
    }
    for (let word = this.#eat("as", "satisfies"); word; word = this.#eat("as", "satisfies")) {
      if (word.text !== "as" || !this.#eat("const")) this.#type();
    }
    return result;
  }

  #binary(level: number): Expression {
    const operators = OPERATORS[level];
    if (!operators) return this.#unary();
    let left = this.#binary(level + 1);
    for (let token = this.#eat(...operators); token; token = this.#eat(...operators)) {
      left = { type: "binary", operator: token.text, left, right: this.#binary(level + 1), at: token.at };
    }
    return left;
  }

  #unary(): Expression {
    const prefix = this.#eat("-", "!");
    if (prefix) return { type: "unary", operator: prefix.text, operand: this.#unary(), at: prefix.at };
    let object = this.#primary();
    for (let token = this.#eat(".", "["); token; token = this.#eat(".", "[")) {
      object = { type: "member", object, key: token.text === "." ? this.#dotKey() : this.#closedBy("]"), at: token.at };
    }
    return object;
  }

  #dotKey(): Expression {
    return { type: "literal", value: (this.#eatKind("word") ?? this.#refuse("a property's name")).text };
  }

  #closedBy(close: string): Expression {
    const inner = this.#expression();
    this.#expect(close);
    return inner;
  }

  #primary(): Expression {
    const { kind, text, value, at } = this.#token;
    if (this.#eatKind("number", "string")) return { type: "literal", value };
    if (kind === "word" && CONSTANTS.has(text)) return { type: "literal", value: CONSTANTS.get(this.#next().text) };
    if (this.#eat("(")) return this.#closedBy(")");
    if (this.#eat("[")) return { type: "array", items: this.#list("]", () => this.#spread() ?? this.#expression()) };
    if (this.#eat("{")) return { type: "object", members: this.#list("}", () => this.#spread() ?? this.#property()) };
    if (this.#eat("`")) return this.#template();
    const isNew = this.#eat("new") !== undefined;
    const name = this.#name().text;
    if (!(isNew ? this.#expect("(") : this.#eat("("))) return { type: "name", name, at };
    return { type: "call", callee: name, isNew, parameters: this.#list(")", () => this.#expression()), at };
  }

  #spread(): Spread | undefined {
    const dots = this.#eat("...");
    return dots && { type: "spread", value: this.#expression(), at: dots.at };
  }

  #property(): Property {
    const { kind, text, value, at } = this.#eatKind("word", "string") ?? this.#refuse("a key");
    const key = kind === "word" ? text : (value as string);
    if (this.#eat(":")) return { type: "property", key, value: this.#expression(), at };
    if (!isName(text)) this.#refuse(":");
    return { type: "property", key, value: { type: "name", name: key, at }, at };
  }

  #template(): Expression {
    const parts: (Expression & { type: "template" })["parts"] = [];
    for (;;) {
      parts.push((this.#eatKind("chunk") ?? this.#refuse("the rest of the template")).value as string);
      if (this.#eat("`")) return { type: "template", parts };
      const { at } = this.#expect("${");
      parts.push({ value: this.#closedBy("}"), at });
    }
  }
}

/** Throws `Rejection`. */
export function parse(source: string): Statement[] {
  return new Parser(source).module();
}
