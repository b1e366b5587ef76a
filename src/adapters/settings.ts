import { listOf } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { limits } from "../base/limits.ts";
import { parseDuration, parseSize, parseTimeLimit } from "../base/units.ts";
import type { AdapterOptions } from "../model/config.ts";
import type { AdapterSettings } from "../model/implementation.ts";

function parseHeader(line: string): [string, string] {
  const [, name, value = ""] = /^([\w!#$%&'*+.^`|~-]+):[ \t]*([\t\x20-\x7e\x80-\xff]*)$/.exec(line) ?? [];
  if (name === undefined) throw new UsageError("A --header must read 'Name: value', on one line.");
  return [name.toLowerCase(), value];
}

/** By name, in lower case. Of two with one name the later counts. */
export function parseHeaders(lines: AdapterOptions["header"]): AdapterSettings["headers"] {
  return Object.fromEntries(listOf(lines).map(parseHeader));
}

function parseOrigin(written: string): string {
  const url = /^https?:\/\//i.test(written) && URL.canParse(written) ? new URL(written) : undefined;
  if (url?.href === `${url?.origin}/`) return url.origin;
  throw new UsageError(
    "An --origin is a scheme, a host and perhaps a port, with no path or login: https://example.com:8443.",
  );
}

/** Throws `UsageError` for a bad value, whether or not any implementation would have used it. */
export function parseAdapterSettings(options: AdapterOptions & { signal?: AbortSignal }): AdapterSettings {
  const { timeout, startTimeout, maxAnswer, jobs, header, signal } = options;
  if (jobs !== undefined && !(Number.isInteger(jobs) && jobs >= 1 && jobs <= limits.jobs))
    throw new UsageError(`--jobs takes a whole number from 1 to ${limits.jobs}.`);
  const timeoutMs = timeout === undefined ? undefined : parseTimeLimit(timeout);
  return {
    timeoutMs,
    // A debugger may stop a process before it has answered anything.
    startTimeoutMs:
      timeoutMs === Infinity ? timeoutMs : startTimeout === undefined ? undefined : parseDuration(startTimeout),
    maxAnswerBytes: maxAnswer === undefined ? limits.answerBytes : parseSize(maxAnswer),
    jobs,
    headers: parseHeaders(header),
    origins: listOf(options.origins).map(parseOrigin),
    signal,
  };
}
