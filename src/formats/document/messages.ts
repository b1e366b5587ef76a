// What a document's process and its parent tell each other, as lines of JSON.
import type { Readable } from "node:stream";
import type { Variables } from "../../adapters/secrets/secrets.ts";
import { LineSplitter } from "../../adapters/transports/line-splitter.ts";
import type { TimeLimit } from "../../documents/deadlines.ts";
import type { Boundary, TestInfo, TestOutcome } from "../../documents/testing/test-api.ts";

export const DESCRIPTORS = { toHost: 3, fromHost: 4 } as const;

/** The argument of the process. */
export interface DocumentRequest {
  docPath: string;
  componentDirs?: readonly string[];
  /** Otherwise only the tests in a `<Testing>` run. */
  isTesting: boolean;
  verbose?: boolean;
  /** The file. */
  journal?: string;
  /** For each test that has no limit of its own. */
  timeoutMs?: number;
  hasImplementation?: boolean;
  wantsOutput?: boolean;
}

/** Each gets a reply with its `id`. Inputs and envelopes travel as text, which keeps their numbers and the order of their keys. */
export type Question =
  { kind: "found"; test: TestInfo } | { kind: "call"; testId?: number; operation: string; input: string };

export type Reply =
  { kind: "run" | "leave-out" } | { kind: "answer"; envelope: string } | { kind: "no-answer"; message: string };

export type ToHost = (Reply & { id: number }) | { kind: "stop" };

/** `isEarly`: the error kept the rest of the document from running. */
export interface Ending {
  error?: string;
  isEarly: boolean;
}

export type FromHost =
  | (Question & { id: number })
  | { kind: "outcome"; testId: number; outcome: TestOutcome }
  | { kind: "output"; text: string }
  | { kind: "boundary"; boundary: Boundary }
  | { kind: "error-rendered"; message: string }
  | { kind: "limit"; limit?: TimeLimit }
  | { kind: "stopping" }
  | { kind: "variables"; variables: Variables }
  | ({ kind: "end" } & Ending);

export function onMessages<T>(stream: Readable, take: (message: T) => void): void {
  const lines = new LineSplitter(Infinity, { line: (text) => take(JSON.parse(text)), overflow() {} }, "all");
  stream.on("data", (chunk: Buffer) => lines.push(chunk));
}
