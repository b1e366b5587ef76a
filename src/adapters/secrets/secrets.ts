import { isNumber } from "../../base/exact-number.ts";
import { isRecord, type JsonObject, keysOf, mapScalars, mapValues, recordOf } from "../../base/json.ts";
import { limits } from "../../base/limits.ts";
import { REDACTED } from "../../model/adapter.ts";
import type { Implementation } from "../../model/implementation.ts";
import { Echoes } from "./echoes.ts";
import { inAddress, inCommand, inHeader, inVariable, type Secret, withParts } from "./given.ts";
import { type Coverage, mapKey } from "./keys.ts";
import { isOAuthKey, SecretNames } from "./names.ts";
import { mapField, type Visit } from "./places.ts";
import { PublicTexts } from "./public-texts.ts";
import { SHORTEST } from "./text-finder.ts";

export type Variables = Readonly<Record<string, string | undefined>>;

export interface SuiteFacts {
  /** The suite file and the case files, whose texts are public. */
  publicFiles?(): Iterable<string>;
  /** The calls are a protocol's, so their `headers`, `query` and `path` are those of requests and responses. */
  hasMessages?: boolean;
}

export interface SecretsOptions extends SuiteFacts {
  /** The config's `secrets`. */
  declared?: readonly string[];
  /** The default is this process's own. */
  inherited?: Variables;
}

/** Undefined where the body is not what its header says. Reads as much as there is of one that was cut. */
function decompressed(base64: string, coding: string): string | undefined {
  const { brotliDecompressSync, unzipSync, constants } = process.getBuiltinModule("node:zlib");
  const [bytes, maxOutputLength] = [Buffer.from(base64, "base64"), limits.answerBytes];
  try {
    return /\bbr\b/i.test(coding)
      ? brotliDecompressSync(bytes, { finishFlush: constants.BROTLI_OPERATION_FLUSH, maxOutputLength }).toString(
          "latin1",
        )
      : unzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength }).toString("latin1");
  } catch {
    return undefined;
  }
}

/** The secrets of one run. docs/reference/secrets.md gives the rules. An answer is judged first, as it came. */
export class Secrets {
  /** Grows with each new secret, so that what was hidden earlier can be hidden again. */
  count = 0;
  /** Whether messages with headers have been seen, of which a later one may make part of an earlier one secret. */
  isLearning = false;
  hasMessages = false;
  readonly #names: SecretNames;
  #public!: PublicTexts;
  readonly #variables = new Map<string, string | undefined>();
  readonly #known = new Set<string>();
  /** Each short secret with the text before it, and what is shown for the two. */
  readonly #short = new Map<string, string>();
  #hasNumbers = false;
  #anyShort: RegExp | undefined;
  #echoes: Echoes<Secret> | undefined;

  constructor({ declared = [], inherited = process.env, ...suite }: SecretsOptions = {}) {
    this.#names = new SecretNames(declared);
    this.takeSuite(suite);
    this.addVariables(inherited);
  }

  /** Whether a key of an input or an answer can make its value secret. */
  get readsCalls(): boolean {
    return this.hasMessages || this.#names.hasDeclared;
  }

  /** Whether hiding could change nothing. */
  get isEmpty(): boolean {
    return this.count === 0 && !this.readsCalls;
  }

  takeSuite({ publicFiles = () => [], hasMessages = false }: SuiteFacts): void {
    this.#public = new PublicTexts(publicFiles);
    this.hasMessages = hasMessages;
  }

  /** May be called again, since code may load a .env file. Gives the variables that were new. */
  addVariables(variables: Variables = process.env): Variables {
    const changed = Object.entries(variables).filter(([name, value]) => this.#variables.get(name) !== value);
    for (const [name, value] of changed) this.#variables.set(name, value);
    const added = Object.fromEntries(changed);
    this.addNamed(added);
    return added;
  }

  /** A config's or a suite's variables, or parameters. The name of a list or an object covers all that is in it. */
  addNamed(values: Readonly<Record<string, unknown>> = {}, isConfigured = false): void {
    for (const [name, value] of Object.entries(values))
      mapScalars(value, (part) => {
        if (typeof part === "string" || typeof part === "number")
          this.#add(inVariable(name, String(part), this.#names, isConfigured));
      });
  }

  addImplementation({ target, env, address }: Pick<Implementation, "target" | "env" | "address">): void {
    if (address) this.#add(inAddress(address, this.#names));
    if ("address" in target && target.address) this.#add(inAddress(target.address, this.#names));
    if ("command" in target) this.#add(inCommand(target.command, this.#names));
    this.addNamed(env, true);
  }

  /** Those of `--header` or the config. */
  addHeaders(headers: Readonly<Record<string, string>> = {}): void {
    for (const [name, value] of Object.entries(headers)) this.#add(inHeader(name, value, this.#names));
  }

  /** Takes the secrets of every request and response within a call's input, its answer or a case. */
  learnFrom(value: unknown): void {
    if (this.readsCalls) this.#visitPlaces(value, this.#learn);
  }

  /** For a text that is bound for a secret's place. */
  learnValue(value: unknown): void {
    if (typeof value === "string") this.#learn(value, "");
  }

  /** The texts that stand in the places of secrets within a value. */
  inPlacesOf(value: unknown): string[] {
    const found: string[] = [];
    this.#visitPlaces(value, (text) => {
      found.push(text);
      return text;
    });
    return found;
  }

  readonly coverageOf: Coverage = (key) =>
    this.#names.isDeclared(key) ? "all" : this.hasMessages && isOAuthKey(key) ? "text" : undefined;

  /** Hides secrets in every text and key. A value that holds none comes back as the same object. */
  readonly hide = <T>(value: T): T => this.#hideIn(value, this.#isSecret, () => REDACTED);

  /** For a target, a message or a log, where what only looks secret is hidden too. */
  readonly hideInLog = <T>(value: T): T =>
    this.#hideIn(
      value,
      (secret) => !this.#isPublic(secret),
      () => REDACTED,
    );

  /** Leaves a public text in its place too, so that values which differ in one still differ. Only for hashing. */
  hideAllButPublic<T>(value: T): T {
    return this.#hideIn(value, this.#isSecret, (secret) => (this.#public.has(secret) ? secret : REDACTED));
  }

  /** The secrets that `hide` would find in a text by their values. */
  foundIn(text: string): Secret[] {
    const found: Secret[] = [];
    this.#echoes?.hide(text, (secret) => this.#isSecret(secret) && found.push(secret) > 0, String);
    return found;
  }

  /** For parameters: a secret one is hidden in its place even where it is short or public. */
  hideNamed<T>(values: Readonly<Record<string, T>>): Record<string, T | string> {
    return mapValues(values, (value, name) =>
      this.#names.makesSecret(name, String(value)) ? REDACTED : this.hide(value),
    );
  }

  #visitPlaces(value: unknown, visit: Visit): void {
    if (Array.isArray(value)) for (const item of value) this.#visitPlaces(item, visit);
    else if (isRecord(value))
      for (const field in value) {
        const part = value[field];
        this.isLearning ||= field === "headers";
        this.#mapField(field, part, visit);
        if (typeof part === "object") this.#visitPlaces(part, visit);
      }
  }

  #mapField(field: string, value: unknown, visit: Visit): unknown {
    const inMessage = this.hasMessages ? mapField(field, value, this.#names, visit) : value;
    return this.readsCalls ? mapKey(field, inMessage, this.coverageOf, visit) : value;
  }

  readonly #learn: Visit = (secret, lead) => {
    this.#add([...withParts(secret, lead)].filter(({ value }) => value.length >= SHORTEST));
    return secret;
  };

  #add(secrets: Iterable<Secret>): void {
    for (const secret of secrets) {
      const { value, lead, onlyLooksSecret = false } = secret;
      const key = `${onlyLooksSecret} ${value.length < SHORTEST ? lead : ""}${value}`;
      // A replay's answers hold the mark in place of their secrets.
      if (value === "" || value.includes(REDACTED) || this.#known.has(key)) continue;
      this.#known.add(key);
      this.count++;
      this.#hasNumbers ||= /^\d+$/.test(value);
      this.#echoes ??= new Echoes();
      if (value.length >= SHORTEST) this.#echoes.add(value, secret);
      else {
        this.#short.set(lead.trimStart() + value, lead.trimStart() + REDACTED);
        const texts = [...this.#short.keys()].map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
        this.#anyShort = new RegExp(`(?<!\\w)(?:${texts.sort((a, b) => b.length - a.length).join("|")})(?!\\w)`, "g");
      }
    }
  }

  #isPublic({ value, decodedFrom }: Secret): boolean {
    return this.#public.has(value) || (decodedFrom !== undefined && this.#public.has(decodedFrom));
  }

  readonly #isSecret = (secret: Secret): boolean => !secret.onlyLooksSecret && !this.#isPublic(secret);

  readonly #hideShort = (text: string): string =>
    this.#anyShort ? text.replace(this.#anyShort, (found) => this.#short.get(found) as string) : text;

  #hideIn<T>(whole: T, counts: (secret: Secret) => boolean, inPlace: Visit): T {
    const echoes = this.#echoes;
    if (this.isEmpty) return whole;
    const hideText = (text: string): string =>
      echoes && (text.length >= SHORTEST || this.#anyShort) ? echoes.hide(text, counts, this.#hideShort) : text;
    const packsSecret = ({ headers, base64, text }: JsonObject): boolean => {
      const coding = isRecord(headers) && headers["content-encoding"];
      if (!echoes || typeof coding !== "string" || typeof base64 !== "string") return false;
      const body = typeof text === "string" ? text : (decompressed(base64, coding) ?? "");
      return hideText(body) !== body;
    };
    const hideIn = (value: unknown): unknown => {
      if (typeof value === "string") return hideText(value);
      if (this.#hasNumbers && isNumber(value)) return hideText(String(value)) === REDACTED ? REDACTED : value;
      if (Array.isArray(value)) {
        const items = value.map(hideIn);
        return items.every((item, index) => Object.is(item, value[index])) ? value : items;
      }
      if (!isRecord(value)) return value;
      const keys = keysOf(value);
      let entries: [string, unknown][] | undefined;
      for (const [index, key] of keys.entries()) {
        const name = hideText(key);
        const part =
          key === "base64" && packsSecret(value) ? REDACTED : hideIn(this.#mapField(key, value[key], inPlace));
        if (name === key && Object.is(part, value[key])) continue;
        entries ??= keys.map((one) => [one, value[one]]);
        entries[index] = [name, part];
      }
      return entries ? recordOf(entries) : value;
    };
    return hideIn(whole) as T;
  }
}
