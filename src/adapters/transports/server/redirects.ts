import type { JsonObject } from "../../../base/json.ts";
import { clip, plural } from "../../../base/text.ts";
import type { ErrorReason } from "../../../model/adapter.ts";
import { SecretNames } from "../../secrets/names.ts";
import { HttpExchange, type HttpOutcome } from "./exchange.ts";
import { type HttpRequest, placeAt, RequestError, type Site, withDefaults } from "./request.ts";
import type { ResponseHead, ResponseReader } from "./response-reader.ts";

const REDIRECTS = [301, 302, 303, 307, 308];
const BODY_HEADER = /^(content-(length|type|encoding|language|location)|transfer-encoding)$/i;
const ORIGIN_HEADER = /^(authorization|proxy-authorization|cookie|host)$/i;
const MOST_SHOWN = 4;

export interface RequestListener {
  /** More of the last response has come. */
  progress?(reader: ResponseReader): void;
  done(outcome: HttpOutcome): void;
}

/** A browser drops only the standard credentials. A suite's may also be in a header such as `X-Api-Key`. */
function staysAtOrigin(name: string, value: string): boolean {
  return ORIGIN_HEADER.test(name) || new SecretNames([]).makesSecret(name, value);
}

/** What a browser asks for next, but for the address. */
function redirected(request: HttpRequest, status: number): HttpRequest {
  const { method, headers } = request;
  const becomesGet = status === 303 ? method !== "GET" && method !== "HEAD" : status < 303 && method === "POST";
  if (!becomesGet) return request;
  return { ...request, method: "GET", body: undefined, headers: headers.filter(([name]) => !BODY_HEADER.test(name)) };
}

/** One request, and one more for each redirect that its `follow` allows. */
export class FollowedRequest {
  readonly #site: Site;
  readonly #maxBytes: number;
  readonly #listener: RequestListener;
  readonly #redirects: { status: number; location: string }[] = [];
  #request: HttpRequest;
  #exchange: HttpExchange;

  constructor(site: Site, request: HttpRequest, maxBytes: number, listener: RequestListener) {
    this.#site = site;
    this.#maxBytes = maxBytes;
    this.#listener = listener;
    this.#request = request;
    this.#exchange = this.#send();
  }

  get mayHaveArrived(): boolean {
    return this.#exchange.mayHaveArrived || this.#redirects.length > 0;
  }

  get reader(): ResponseReader {
    return this.#exchange.reader;
  }

  cancel(): void {
    this.#exchange.cancel();
  }

  /** The fields of an answer that depend on where its response came from. */
  placeOf({ headers }: ResponseHead): JsonObject | undefined {
    const resolved = headers.location || headers["content-location"] ? this.#resolved(headers) : undefined;
    const redirects = this.#request.follow === undefined ? undefined : this.#redirects;
    return (redirects || resolved) && { ...(redirects && { redirects }), ...(resolved && { resolved }) };
  }

  /** Those of a response's addresses that would mean something else if they were taken to start at the target. */
  #resolved(headers: ResponseHead["headers"]): JsonObject | undefined {
    const entries = ["location", "content-location"].flatMap((name) => {
      const written = headers[name];
      if (typeof written !== "string" || URL.canParse(written)) return [];
      const url = written[0] === "/" && !this.#request.elsewhere ? undefined : this.#urlOf(written);
      return url ? [[name, url.origin === this.#site.url.origin ? url.pathname + url.search : url.href]] : [];
    });
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }

  #urlOf(reference: string): URL | undefined {
    const { elsewhere = this.#site.url, target } = this.#request;
    const base = elsewhere.origin + (target === "*" ? "" : target);
    return URL.canParse(reference, base) ? new URL(reference, base) : undefined;
  }

  #send(): HttpExchange {
    const { elsewhere, headers, defaults = [] } = this.#request;
    const common = elsewhere ? [["Host", [elsewhere.host]] as const] : this.#site.headers;
    const request = { ...this.#request, headers: withDefaults(headers, withDefaults(common, defaults)) };
    return new HttpExchange(elsewhere ?? this.#site.url, request, this.#maxBytes, {
      progress: (reader) => this.#follow(reader.head) || this.#listener.progress?.(reader),
      done: (outcome) => {
        const isLoss = outcome.kind === "broken" || outcome.kind === "unreached";
        // Losing another origin says nothing of the target's health.
        if (isLoss && elsewhere)
          this.#fail({ ...outcome.reason, message: `at ${elsewhere.origin}, ${outcome.reason.message}` });
        else this.#listener.done(outcome);
      },
    });
  }

  /** Tells whether the response is a redirect that ends its exchange. */
  #follow(head: ResponseHead | undefined): boolean {
    const { follow, elsewhere } = this.#request;
    const location = head?.headers.location;
    if (!follow || !head || !REDIRECTS.includes(head.status) || typeof location !== "string") return false;
    this.cancel();
    if (this.#redirects.push({ status: head.status, location }) > follow) {
      // A login or a query may hold a secret, which no answer has made known.
      const last = this.#redirects
        .slice(-MOST_SHOWN)
        .map((one) => clip(one.location.replace(/(?<=\/\/)[^/]*@|(?<=[?#]).+/g, "…"), 80));
      const message = `more than the ${plural(follow, "redirect")} that \`follow\` allows, ending with ${last.join(" → ")}`;
      return this.#fail({ kind: "limit", message });
    }
    try {
      const place = placeAt(this.#urlOf(location), location, this.#site);
      const next = { ...redirected(this.#request, head.status), ...place };
      if (place.elsewhere?.origin !== elsewhere?.origin)
        next.headers = next.headers.filter(([name, values]) => !values.some((value) => staysAtOrigin(name, value)));
      this.#request = { ...next, defaults: next.body && next.defaults };
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      return this.#fail({ kind: "protocol", message: `the redirect ${error.what}` });
    }
    this.#exchange = this.#send();
    return true;
  }

  #fail(reason: ErrorReason): true {
    this.#listener.done({ kind: "failed", reason });
    return true;
  }
}
