import { isRecord, type JsonObject, mapValues } from "../../base/json.ts";
import { REDACTED } from "../../model/adapter.ts";
import type { SecretNames } from "./names.ts";

// The places of an HTTP message that hold secrets. One walk serves both to learn them and to hide them.

/** Gives what is to stand in the secret's place. `lead` is the text before it, such as `Bearer ` or `sid=`. */
export type Visit = (secret: string, lead: string) => string;

const COOKIES = /([^=;]*=\s*"?)([^;"]+)|[^;]+/g;
const FIRST_COOKIE = /^([^=;]*=\s*"?)([^;"]+)/;
const SCHEME = /^(\s*[a-z][\w-]* +|\s*)(\S.*)$/is;
const ONLY_A_SCHEME = /^\s*(?:basic|bearer)\s*$/i;
const QUERY_PARAMETER = /([?&#]([^=&#?]*)=)([^&#]+)/g;
const FORM = /^[\w.%-]+=\S*$/;
const LOGIN = /^([a-z][a-z\d+.-]*:\/\/)([^/?#]+)(?=@)/i;
const ADDRESS_HEADER = /^(?:location|content-location|referer)$/;
/** A response's `redirects` and `resolved` repeat its addresses under the names of their headers. */
const ADDRESS_FIELDS: ReadonlySet<string> = new Set(["path", "url", "location", "content-location"]);

function mapAddress(address: string, names: SecretNames, visit: Visit): string {
  if (!/[@=]/.test(address)) return address;
  return address
    .replace(LOGIN, (_, scheme, login) => scheme + visit(login, "//"))
    .replace(QUERY_PARAMETER, (whole, lead, name, value) =>
      names.makesParameterSecret(name, value) ? lead + visit(value, `${name}=`) : whole,
    );
}

/** `isSecret` is for a header that is secret whatever its name. */
export function mapHeader(name: string, value: string, names: SecretNames, visit: Visit, isSecret = false): string {
  const lowered = name.toLowerCase();
  const inPart = (whole: string, lead?: string, secret?: string): string =>
    lead === undefined || secret === undefined ? whole : lead + visit(secret, lead || `${lowered}: `);
  if (lowered === "cookie") return value.replace(COOKIES, inPart);
  if (lowered === "set-cookie") return value.replace(FIRST_COOKIE, inPart);
  if (isSecret || /^(proxy-)?authorization$/.test(lowered) || names.makesSecret(name, value))
    return ONLY_A_SCHEME.test(value) ? value : value.replace(SCHEME, inPart);
  if (lowered === "link") return value.replace(/(?<=<)[^<>]+/g, (address) => mapAddress(address, names, visit));
  return ADDRESS_HEADER.test(lowered) ? mapAddress(value, names, visit) : value;
}

function isText(part: unknown): part is string | number {
  return typeof part === "string" || typeof part === "number";
}

/** A list of parts is joined, as it is when sent. A pattern or a `$from` is left as it is. */
function mapText(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  const parts: unknown[] = Array.isArray(value) ? value.flat(Infinity) : [value];
  if (!parts.every(isText)) return value;
  const text = parts.join("");
  const changed = change(text);
  // A replay puts the mark in as one of the parts, and must come to the same value.
  return changed === text && !text.includes(REDACTED) ? value : changed;
}

/** A list repeats its name. The same object comes back where nothing changes. */
function mapByName(record: JsonObject, change: (name: string, text: string) => string): JsonObject {
  let changes: Map<string, unknown> | undefined;
  for (const name in record) {
    const value = record[name];
    const mapOne = (one: unknown): unknown => mapText(one, (text) => change(name, text));
    const mapped = Array.isArray(value) ? value.map(mapOne) : mapOne(value);
    const isSame = Array.isArray(value)
      ? value.every((item, index) => Object.is(item, (mapped as unknown[])[index]))
      : Object.is(value, mapped);
    if (!isSame) (changes ??= new Map()).set(name, mapped);
  }
  return changes ? mapValues(record, (value, name) => changes.get(name) ?? value) : record;
}

/** One field of a request or a response, with its secrets visited. Any other field comes back as it is. */
export function mapField(field: string, value: unknown, names: SecretNames, visit: Visit): unknown {
  if (ADDRESS_FIELDS.has(field)) return mapText(value, (text) => mapAddress(text, names, visit));
  if (field === "text")
    return mapText(value, (text) => (FORM.test(text) ? mapAddress(`?${text}`, names, visit).slice(1) : text));
  if (field === "headers" && isRecord(value))
    return mapByName(value, (name, text) => mapHeader(name, text, names, visit));
  if (field === "query" && isRecord(value))
    return mapByName(value, (name, text) => (names.makesParameterSecret(name, text) ? visit(text, `${name}=`) : text));
  return value;
}
