import { REDACTED } from "../../model/adapter.ts";
import { type Span, TextFinder } from "./text-finder.ts";

/** Ruby, PEM and MIME break base64 into lines of these lengths. The breaks may be escaped, as in JSON. */
const BASE64_RUN =
  /(?:(?:[a-z\d+/]{60}(?:[a-z\d+/]{4}|[a-z\d+/]{16})?(?:\r?\n|(?:\\r)?\\n)){1,10000}|[a-z\d+/]{16})[a-z\d+/]*={0,2}/gi;
/** As a URL, JSON, HTML or Python escapes a sign, once or more. No two encoders escape the same signs. */
const ESCAPE =
  /(?:%(?:25)?|\\{1,4}x)([\dA-Fa-f]{2})|\\{1,4}u([\dA-Fa-f]{4})|&#[xX]([\dA-Fa-f]{1,5});|&#(\d{1,6});|&(amp|lt|gt|quot|apos);|\\{1,4}([bfnrt"'/]?)|\+/g;
const NAMED_SIGNS: Readonly<Record<string, string>> = {
  ...{ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" },
  ...{ b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", "": "\\" },
};

/** A form writes a space as a plus, so the two count as one sign. */
function signOf([, byte, unit, hex, decimal, entity, escaped]: readonly (string | undefined)[]): string {
  const [digits, name] = [byte ?? unit ?? hex, entity ?? escaped];
  if (name !== undefined) return NAMED_SIGNS[name] ?? name;
  const code = digits ? Number.parseInt(digits, 16) : Number(decimal ?? 32);
  return String.fromCodePoint(code).replace("+", " ");
}

function unescaped(text: string): string {
  return text.replace(ESCAPE, (...match) => signOf(match));
}

/** Turns spans of `unescaped(text)` into spans of `text`. */
function inEscaped(text: string, spans: readonly Span[]): Span[] {
  const places = [...new Set(spans.flat())].sort((a, b) => b - a);
  const moved = new Map<number, number>();
  let gained = 0;
  const movePlaces = (upTo: number): void => {
    for (let place = places.at(-1); place !== undefined && place + gained <= upTo; place = places.at(-1))
      moved.set(places.pop() as number, place + gained);
  };
  for (const match of text.matchAll(ESCAPE)) {
    movePlaces(match.index);
    gained += match[0].length - signOf(match).length;
  }
  movePlaces(Infinity);
  return spans.map((span) => span.map((place) => moved.get(place)) as Span);
}

/** Spans that overlap are hidden as one. */
function hideSpans(text: string, spans: Span[]): string {
  let [hidden, done] = ["", 0];
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (start >= done) hidden += text.slice(done, start) + REDACTED;
    done = Math.max(done, end);
  }
  return hidden + text.slice(done);
}

/** A text within a longer one, such as a response's body, starts at any of three places in a group of base64. */
function inBase64(text: string): string[] {
  const within = [0, 1, 2].map((offset) => {
    const bytes = Buffer.from(" ".repeat(offset) + text);
    return bytes.toString("base64").slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
  const forms = [Buffer.from(text).toString("base64"), ...within];
  return [...forms, ...forms.map((form) => form.replaceAll("+", "-").replaceAll("/", "_"))];
}

/** Hides texts wherever they are echoed: plain, escaped, in base64 or cut. Its time is linear, however many they are. */
export class Echoes<Owner> {
  readonly #plain = new TextFinder<Owner>();
  readonly #encoded = new TextFinder<Owner>();
  #hasSigns = false;

  add(text: string, owner: Owner): void {
    const inForm = new URLSearchParams({ v: text }).toString().slice(2);
    const spellings = new Set([text, JSON.stringify(text).slice(1, -1), inForm, inForm.replaceAll("+", "%20")]);
    const read = [text, Buffer.from(text).toString("latin1")].flatMap((one) => [one, one.replaceAll("+", " ")]);
    for (const form of new Set([...spellings, ...read, ...read.map(unescaped)])) this.#plain.add(form, owner);
    for (const form of new Set([...spellings].flatMap(inBase64))) this.#encoded.add(form, owner);
    this.#hasSigns ||= /[^a-z\d]/i.test(text);
  }

  /** `hideMore` hides what else is secret in plain text. */
  hide(text: string, counts: (owner: Owner) => boolean, hideMore: (plain: string) => string): string {
    let spans = this.#plain.find(text, counts);
    if (this.#hasSigns && /[%\\&+]/.test(text)) {
      const found = this.#plain.find(unescaped(text), counts);
      if (found.length > 0) spans = spans.concat(inEscaped(text, found));
    }
    // Plain text goes first, since one secret may hold another in base64, as a JWT does.
    const rest = hideMore(hideSpans(text, spans)).replace(BASE64_RUN, (run) => {
      const decoded = Buffer.from(run.replace(/\\[rn]/g, ""), "base64").toString("latin1");
      const hidden = this.hide(decoded, counts, hideMore);
      return hidden === decoded ? run : hidden.split(REDACTED).map(btoa).join(REDACTED);
    });
    return hideSpans(rest, this.#encoded.find(rest, counts));
  }
}
