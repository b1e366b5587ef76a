// docs/reference/secrets.md gives these lists. The patterns read a name in the form `x-api-key`.

const SECRET_WORD =
  /token(?![a-z])|(?:api|access|auth)-?tokens|secret|pass(?:w(?:or)?d|phrase|code)|credential|authorization|cookie|bearer|webhook-url$|(?:api|access|private|signing|encryption|license|master)-?keys?(?![a-z])|(?:access|auth)-code\b|(?:-pwd|\bpass|\bpw|\bjwt)-?\d*$/;
/** These also name a choice, as in `--auth basic`. */
const SECRET_OR_CHOICE = /\b(?:auth|pat|pin|session|sid|sig|signature)(?:-?id)?$/;
const ABOUT_A_SECRET =
  /\b(?:algorithm|audience|commit|count|digest|dir|directory|domain|endpoint|file|host|issuer|length|limit|mode|name|path|port|revision|sha|stdin|timeout|ttl|type|uri|(?<!webhook-)url|version)$|^no-/;

const SWITCH = /^(?:true|false|yes|no|on|off|none|null|basic|bearer|\d{0,3})$/i;
const CHOICE = /^(?:[a-z]{1,12}|.{1,5})$/;

const MOST_KEPT_NAMES = 1000;

export const RUN = { secret: 20, looksSecret: 10 };

/** The runs of letters and digits of that length or more, with both among them. */
export function randomRuns(text: string, length: number): string[] {
  return text.split(/[^a-z\d]+/i).filter((run) => run.length >= length && /\d/.test(run) && /\D/.test(run));
}

function wordsOf(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1-$2")
    .replace(/[\W_]+/g, "-")
    .replace(/^-/, "")
    .toLowerCase();
}

type Sense = "declared" | "secret" | "secret-or-choice" | "plain";

function senseOfWords(words: string): Sense {
  const sense = SECRET_WORD.test(words) ? "secret" : SECRET_OR_CHOICE.test(words) ? "secret-or-choice" : "plain";
  return sense !== "plain" && ABOUT_A_SECRET.test(words) ? "plain" : sense;
}

/** Says what the name of a variable, a flag, a header or a parameter tells of its value. */
export class SecretNames {
  readonly #declared: ReadonlySet<string>;
  /** Every response has much the same headers. */
  readonly #senses = new Map<string, Sense>();

  constructor(declared: readonly string[]) {
    this.#declared = new Set(declared.map(wordsOf));
  }

  get hasDeclared(): boolean {
    return this.#declared.size > 0;
  }

  isDeclared(name: string): boolean {
    return this.hasDeclared && this.#senseOf(name) === "declared";
  }

  /** For a parameter of a query or a form. */
  makesParameterSecret(name: string, value: string): boolean {
    return this.makesSecret(name, value) || (endsInKey(name) && randomRuns(value, RUN.secret).length > 0);
  }

  makesSecret(name: string, value: string): boolean {
    const sense = this.#senseOf(name);
    if (sense === "declared") return value !== "";
    return (sense === "secret" || (sense === "secret-or-choice" && !CHOICE.test(value))) && !SWITCH.test(value);
  }

  #senseOf(name: string): Sense {
    let sense = this.#senses.get(name);
    if (sense === undefined) {
      const words = wordsOf(name);
      sense = this.#declared.has(words) ? "declared" : senseOfWords(words);
      if (this.#senses.size < MOST_KEPT_NAMES) this.#senses.set(name, sense);
    }
    return sense;
  }
}

/** A body is the spec's own data, where a `token` may be a lexer's. Only OAuth's names are sure to mean a credential. */
export function isOAuthKey(key: string): boolean {
  return /^(?:(?:access|refresh|id)_?token|client_?secret)$/i.test(key);
}

/** As `TOKEN_FILE` and `GIT_COMMIT` are. */
export function isPlainSetting(name: string): boolean {
  return ABOUT_A_SECRET.test(wordsOf(name));
}

export function endsInKey(name: string): boolean {
  return /key$/i.test(name);
}
