import { unescape as percentDecoded } from "node:querystring";
import { endsInKey, isPlainSetting, RUN, randomRuns, type SecretNames } from "./names.ts";
import { mapHeader } from "./places.ts";

// Finds the secrets in what a run is given: addresses, commands, headers and variables.

export interface Secret {
  value: string;
  /** The text before it, by which one too short to search for alone is still found. */
  lead: string;
  /** No rule makes it secret, so it is hidden in targets and logs, and changes no answer. */
  onlyLooksSecret?: boolean;
  /** The text that it was decoded from, if any. Where that is public, so is this. */
  decodedFrom?: string;
}

const STANDARD_HEADER =
  /^(?:accept(?:-.+)?|content-.+|if-.+|cache-control|connection|date|expect|host|origin|pragma|prefer|range|referer|te|upgrade|user-agent|via)$/;
const ISSUED_TOKEN = /\b(?:gh[opsur]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-|npm_|AKIA|eyJ)[\w.-]{16,}/g;
/** A name such as `npm_config_user_agent` only begins like a token. */
const PLAIN_WORDS = /^[a-z]+(?:[_.-]+[a-z]+\d{0,2}){2,}$/;
const WORD_OR_NUMBER = /^(?:[a-z][a-z_-]{0,11}|v?[\d.-]{1,10}|[a-z]+[\d.-]+|.{0,5})$/;
const ADDRESS = /\b[a-z][a-z\d+.-]{0,30}:\/\/\S+/gi;
/** No program has such a name, so it is an address without its scheme. */
const BARE_LOGIN = /^([^\s:/\\]+:[^\s/\\]+)@[^\s@]+$/;
const SCRIPT_WORD = /(?:"[^"]*"|'[^']*'|[^\s"';])+/g;
const ASSIGNMENT = /(?<![\w.-])([\w.-]+)("?(?:=|: ?)["']?(?:(?:bearer|basic|token)(?: |%20))?)(?=([^\s;&"']*))/gi;
/** In a connection string, a value may hold spaces, and within braces or quotes a semicolon too. */
const CONNECTION_SETTING = /(?:^|;)([\w .-]+)= *(?:\{([^}]{0,200})\}|"([^"]*)"|'([^']*)'|([^;]*))/g;

function looksRandom(text: string): boolean {
  return randomRuns(text, RUN.looksSecret).length > 0;
}

/** `user:password`, which HTTP sends in base64. */
function* inLogin(login: string): Generator<Secret> {
  const [user = "", password = ""] = login.split(/:(.*)/s);
  yield { value: Buffer.from(`${user}:${password}`).toString("base64"), lead: "Basic ", decodedFrom: password || user };
  if (password) yield { value: password, lead: `${user}:` };
  if (!password || looksRandom(user)) yield { value: user, lead: "//" };
}

/** A secret that was found in its place, with those that it is made of. */
export function* withParts(value: string, lead: string): Generator<Secret> {
  yield { value, lead };
  if (lead === "//") yield* inLogin(percentDecoded(value));
  else if (/^basic /i.test(lead))
    for (const part of inLogin(Buffer.from(value, "base64").toString())) yield { ...part, decodedFrom: value };
  else
    for (const [, name = "", sign, part = ""] of value.matchAll(ASSIGNMENT))
      if (looksRandom(part)) yield { value: part, lead: name + sign };
}

/** In an address that cannot be parsed, a password may hold a slash. */
export function partsOfAddress(address: string): Partial<Record<"login" | "host" | "path" | "query", string>> {
  const login = URL.canParse(address.replaceAll("{port}", "1")) ? "[^/]*" : ".*";
  const parts = `//(?:(?<login>${login})@)?(?<host>[^/?#]*)(?<path>[^?#]*)(?<query>.*)`;
  return new RegExp(parts, "s").exec(address)?.groups ?? {};
}

export function* inAddress(address: string, names: SecretNames): Generator<Secret> {
  const { login, path = "", query = "" } = partsOfAddress(address);
  if (login?.includes(":") || (login && /^(http|ws)/i.test(address)))
    for (const form of [login, percentDecoded(login)]) yield* inLogin(form);
  for (const value of path.split("/"))
    if (value.length >= RUN.secret && looksRandom(value)) yield { value, lead: "/", onlyLooksSecret: true };
  for (const [, name = "", value = ""] of query.matchAll(/[?&#](?:([^=&#]*)=)?([^&#]*)/g)) {
    const isSecret = names.makesParameterSecret(name, value);
    if (isSecret || !WORD_OR_NUMBER.test(value)) yield { value, lead: `${name}=`, onlyLooksSecret: !isSecret };
  }
}

/** For a header that the user gives, and not a case. */
export function inHeader(name: string, value: string, names: SecretNames): Secret[] {
  const found: Secret[] = [];
  const note = (secret: string, lead: string): string => {
    found.push(...withParts(secret, lead));
    return secret;
  };
  mapHeader(name, value, names, note, !STANDARD_HEADER.test(name.toLowerCase()));
  return [...found, ...inText(value, names)];
}

function issuedTokens(text: string): string[] {
  return text.match(ISSUED_TOKEN)?.filter((token) => !PLAIN_WORDS.test(token)) ?? [];
}

/** Addresses, and settings such as `password=…`, anywhere in a text. */
function* inText(text: string, names: SecretNames): Generator<Secret> {
  if (!/[=:]/.test(text)) return;
  for (const [address] of text.matchAll(ADDRESS)) yield* inAddress(address, names);
  for (const [, name = "", sign, value = ""] of text.matchAll(ASSIGNMENT))
    if (names.makesSecret(name, value)) yield { value, lead: name + sign };
  for (const [, name, ...forms] of text.includes(";") ? text.matchAll(CONNECTION_SETTING) : []) {
    const value = forms.join("");
    // Only a variable of the name PWD is a folder.
    if (names.makesParameterSecret(`db ${name}`, value)) yield { value, lead: `${name}=` };
  }
}

/** `isConfigured` is for the config's `env`, where a value's form counts whatever its name is. */
function* inNamed(
  name: string,
  lead: string,
  value: string,
  names: SecretNames,
  isConfigured = false,
): Generator<Secret> {
  const isNamed = names.makesSecret(name, value);
  if (!isNamed && !((isConfigured || endsInKey(name)) && !isPlainSetting(name))) return;
  const runs = randomRuns(value, RUN.secret);
  if (isNamed || runs.length > 0) {
    yield { value, lead };
    // A header's token, a line of a key or a part of an address may be echoed without the rest.
    const [, scheme = "", token] = /^((?:bearer|basic|token) +)(\S+)$/i.exec(value) ?? [];
    if (token) yield* withParts(token, scheme);
    for (const run of runs) yield { value: run, lead: "", decodedFrom: value };
  } else if (endsInKey(name) ? /\d/.test(value) && !WORD_OR_NUMBER.test(value) : looksRandom(value))
    yield { value, lead, onlyLooksSecret: true };
}

export function* inCommand(words: readonly string[], names: SecretNames): Generator<Secret> {
  const [, login] = BARE_LOGIN.exec(words[0] ?? "") ?? [];
  if (login) for (const secret of inLogin(login)) yield { ...secret, onlyLooksSecret: true };
  for (const [index, word] of words.entries()) {
    const flag = words[index - 1] ?? "";
    const [, name, value = ""] = /^([\w.-]+)=(.*)$/s.exec(word) ?? [];
    const [, header = "", headerValue = ""] = /^(?:--[\w-]+=|-H)?([\w-]+): *(.+)$/s.exec(word) ?? [];
    if (name) yield* name.startsWith("-") ? inNamed(name, `${name}=`, value, names) : inVariable(name, value, names);
    if (names.makesSecret(header, headerValue)) yield* inHeader(header, headerValue, names);
    else if (/^(-u|--user)$/.test(flag) && word.includes(":")) yield* inLogin(word);
    else if (/^-[\w.-]+$/.test(flag) && !word.startsWith("-")) yield* inNamed(flag, `${flag} `, word, names);
    // A word may be a whole script, as after `sh -c`.
    if (/\s/.test(word) && (!name || name.startsWith("-"))) yield* inScript(word, names);
    yield* inText(word, names);
    for (const token of issuedTokens(word)) yield { value: token, lead: "", onlyLooksSecret: true };
  }
}

function inScript(script: string, names: SecretNames): Generator<Secret> {
  return inCommand(script.match(SCRIPT_WORD)?.map((word) => word.replace(/["']/g, "")) ?? [], names);
}

export function* inVariable(name: string, value: string, names: SecretNames, isConfigured = false): Generator<Secret> {
  yield* inNamed(name, `${name}=`, value, names, isConfigured);
  for (const token of issuedTokens(value)) yield { value: token, lead: "" };
  yield* /\s/.test(value) ? inScript(value, names) : [];
  yield* inText(value, names);
}
