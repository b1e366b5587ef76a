import { unescape as percentDecode } from "node:querystring";
import { ExactNumber, isNumber } from "../../../base/exact-number.ts";
import { formatPath, isRecord, keysOf, type Path, stringify } from "../../../base/json.ts";
import { unknownName } from "../../../base/suggest.ts";
import { preview } from "../../../base/text.ts";

export const REQUEST_OPERATION = "request";

/** Stands for the target where a request is only checked. No address that a user writes has this origin. */
export const ANY_SITE: Site = { url: new URL("http://target.invalid"), headers: [] };

export const BODY_FIELDS = ["json", "text", "base64"];
const FIELDS = ["method", "path", "query", "headers", ...BODY_FIELDS, "take", "fromRoot", "follow"];
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
/** What a browser would take for the address of a host. */
const NAMES_A_HOST = /^\s*(?:[a-z][a-z\d+.-]*:[/\\]|https?:|[/\\]{2})/i;

/** A header with no values is not sent, whoever else gives it. */
export type HeaderList = readonly (readonly [name: string, values: readonly string[]])[];

const JSON_TYPE: HeaderList = [["Content-Type", ["application/json"]]];

/** The target, and where else requests may go. */
export interface Site {
  url: URL;
  /** For every request to the target, and for no other. */
  headers: HeaderList;
  /** Origins by which the target may name itself. */
  aliases?: readonly string[];
  /** Those that `--origin` names, or any where a request is only checked. */
  origins?: readonly string[] | "any";
}

interface Place {
  /** The path and the query, as the request line has them. */
  target: string;
  /** Where it goes, if not to the target. */
  elsewhere?: URL;
}

export interface HttpRequest extends Place {
  method: string;
  headers: HeaderList;
  /** Headers that go with the body, unless any other of that name is given. */
  defaults?: HeaderList;
  body?: Buffer;
  /** The number of events after which an event stream is left. */
  take?: number;
  /** The most redirects to follow. */
  follow?: number;
}

/** A request that cannot be sent as it is written. `path` starts within the request. */
export class RequestError extends Error {
  readonly path: Path;
  readonly what: string;
  /** The key of the step that holds it. A reply and a message are written as a request is. */
  readonly key: string;

  constructor(path: Path, what: string, key = "request") {
    super(`${formatPath([key, ...path])} ${what}`);
    this.key = key;
    this.path = path;
    this.what = what;
  }
}

/** A list is joined, so that a text can be made of fixed parts and earlier answers. */
export function textOf(value: unknown, path: Path): string {
  if (Array.isArray(value)) return value.map((part, index) => textOf(part, [...path, index])).join("");
  if (value instanceof ExactNumber) return value.written;
  if (typeof value !== "string" && typeof value !== "boolean" && !isNumber(value))
    throw new RequestError(path, `must be text, and is ${preview(value, 60)}`);
  if (/\p{Cs}/u.test(String(value))) throw new RequestError(path, "holds a lone surrogate, which UTF-8 cannot encode");
  return String(value);
}

/** A list repeats its name, and null gives it no value. */
function valuesByName(record: unknown, field: string): HeaderList {
  if (record === undefined) return [];
  if (!isRecord(record)) throw new RequestError([field], "must map names to values");
  return keysOf(record).map((name) => {
    const values: unknown[] = Array.isArray(record[name]) ? record[name] : [record[name] ?? []].flat();
    return [name, values.map((value) => textOf(value, [field, name]))];
  });
}

export function headersOf(written: unknown): HeaderList {
  const headers = valuesByName(written, "headers");
  for (const [name, values] of headers) {
    const path = ["headers", name];
    if (!TOKEN.test(name))
      throw new RequestError(
        path,
        "is not a valid header name: it holds a space, a line break or another forbidden character",
      );
    if (values.some((value) => /[\r\n]/.test(value)))
      throw new RequestError(path, "holds a line break. To repeat a header, write a list");
    if (values.some((value) => /[^\t\x20-\x7e\x80-\xff]/.test(value)))
      throw new RequestError(path, "holds a control character, or one beyond Latin-1. Encode it as its spec says");
  }
  return headers;
}

export function bodyOf(field: string | undefined, value: unknown): Buffer | undefined {
  if (field === undefined) return undefined;
  if (field === "json") return Buffer.from(stringify(value));
  if (field === "text") return Buffer.from(textOf(value, [field]));
  const digits = textOf(value, [field]).replace(/\s+|={1,2}\s*$/g, "");
  if (/[^a-z\d+/]/i.test(digits) || digits.length % 4 === 1) throw new RequestError([field], "is not base64");
  return Buffer.from(digits, "base64");
}

function withQuery(path: string, query: string): string {
  return query ? `${path}${path.includes("?") ? "&" : "?"}${query}` : path;
}

/** Where a request for `url`, which was written as `written`, goes. Throws `RequestError` where it may not. */
export function placeAt(url: URL | undefined, written: string, { url: base, aliases, origins }: Site): Place {
  if (url?.protocol !== "http:" && url?.protocol !== "https:")
    throw new RequestError(
      ["path"],
      `would leave the target's origin, and is not an HTTP address: ${preview(written, 80)}`,
    );
  const target = url.pathname + url.search;
  if (url.origin === base.origin || aliases?.includes(url.origin)) return { target, elsewhere: undefined };
  if (origins === "any" || origins?.includes(url.origin)) return { target, elsewhere: new URL(url.origin) };
  throw new RequestError(["path"], `would leave the target's origin. To allow that, give --origin ${url.origin}`);
}

/** Nothing is normalised: `..` and `%2e` reach the server. Only what a request line cannot hold is encoded. */
function targetOf(written: string, base: URL): string {
  if (written === "*") return written;
  const path = /[^!-~]/.test(written) ? written.replace(/[^!-~]+/g, encodeURIComponent) : written;
  const { pathname, search } = base;
  if (path === "" || path[0] === "?") return withQuery(pathname + path, search.slice(1));
  const folder = pathname.endsWith("/") ? pathname : `${pathname}/`;
  return withQuery(folder + (path[0] === "/" ? path.slice(1) : path), search.slice(1));
}

function placeOf(written: string, fromRoot: boolean, site: Site): Place {
  if (/\p{Cc}/u.test(written)) throw new RequestError(["path"], "holds a line break or a control character");
  if (!fromRoot && !NAMES_A_HOST.test(written)) return { target: targetOf(written, site.url) };
  return placeAt(URL.canParse(written, site.url.href) ? new URL(written, site.url) : undefined, written, site);
}

function countOf(value: unknown, field: string, unit: string): number | undefined {
  if (value === undefined) return undefined;
  if (isNumber(value) && Number.isInteger(Number(value)) && Number(value) >= 0) return Number(value);
  throw new RequestError([field], `must be a whole number of ${unit}`);
}

/** `headers`, and those of `defaults` whose names are not among them. */
export function withDefaults(headers: HeaderList, defaults: HeaderList): HeaderList {
  if (headers.length === 0 || defaults.length === 0) return headers.length === 0 ? defaults : headers;
  const isGiven = (name: string): boolean => headers.some(([given]) => given.toLowerCase() === name.toLowerCase());
  return [...defaults.filter(([name]) => !isGiven(name)), ...headers];
}

/** The request that a call's input stands for, with only its own headers. Throws `RequestError`. */
export function toRequest(input: unknown, site: Site): HttpRequest {
  if (!isRecord(input)) throw new RequestError([], "must be an object, such as {method: GET, path: /}");
  const unknown = Object.keys(input).find((key) => !FIELDS.includes(key));
  if (unknown !== undefined) throw new RequestError([unknown], `is an ${unknownName("field", unknown, FIELDS)}`);
  const [bodyField, second] = BODY_FIELDS.filter((field) => input[field] !== undefined);
  if (second) throw new RequestError([second], `is a second body, beside ${bodyField}. Keep one`);
  const method = textOf(input.method ?? (bodyField ? "POST" : "GET"), ["method"]);
  if (!TOKEN.test(method)) throw new RequestError(["method"], "must be one word, such as GET");
  if (typeof (input.fromRoot ?? false) !== "boolean") throw new RequestError(["fromRoot"], "must be true or false");
  const query = valuesByName(input.query, "query").flatMap(([name, values]) =>
    values.map((value) => `${encodeURIComponent(textOf(name, ["query"]))}=${encodeURIComponent(value)}`),
  );
  const { target, elsewhere } = placeOf(textOf(input.path ?? "", ["path"]), input.fromRoot === true, site);
  return {
    method,
    target: withQuery(target, query.join("&")),
    elsewhere,
    headers: headersOf(input.headers),
    defaults: bodyField === "json" ? JSON_TYPE : undefined,
    body: bodyOf(bodyField, bodyField && input[bodyField]),
    take: countOf(input.take, "take", "events"),
    follow: countOf(input.follow, "follow", "redirects"),
  };
}

/** `Host`, the login that the address holds, and the user's `--header`s, which outrank both. */
export function commonHeaders({ host, username, password }: URL, given: Readonly<Record<string, string>>): HeaderList {
  const login = Buffer.from(percentDecode(`${username}:${password}`)).toString("base64");
  return withDefaults(
    Object.entries(given).map(([name, value]) => [name, [value]]),
    [
      ["Host", [host]],
      ["Authorization", username || password ? [`Basic ${login}`] : []],
    ],
  );
}

export function encodeHttp({ method, target, headers, body }: HttpRequest): Buffer {
  let head = `${method} ${target} HTTP/1.1\r\n`;
  for (const [name, values] of headers) for (const value of values) head += `${name}: ${value}\r\n`;
  const isFramed = headers.some((header) => /^(content-length|transfer-encoding)$/i.test(header[0]));
  if (!isFramed && (body || /^(POST|PUT|PATCH)$/.test(method))) head += `Content-Length: ${body?.length ?? 0}\r\n`;
  const parts: Buffer[] = [Buffer.from(`${head}\r\n`, "latin1")];
  if (isFramed && /^transfer-encoding:.*\bchunked$/im.test(head)) {
    if (body?.length) parts.push(Buffer.from(`${body.length.toString(16)}\r\n`), body, Buffer.from("\r\n"));
    parts.push(Buffer.from("0\r\n\r\n"));
  } else if (body) parts.push(body);
  return Buffer.concat(parts);
}
