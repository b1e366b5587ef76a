import type { Envelope } from "./adapter.ts";

// biome-ignore lint/suspicious/noExplicitAny: a suite's own code knows the shape of its data, and we do not
export type UserData = any;

/** `500ms` or `2s`. A bare number is seconds. */
type Duration = string | number;
/** A list is joined. */
type Text = string | number | readonly (string | number)[];
type Fields = Readonly<Record<string, Text | boolean | null | readonly Text[]>>;

interface Body {
  json?: unknown;
  text?: Text;
  base64?: string;
}

export interface ScriptRequest extends Body {
  method?: string;
  path?: Text;
  query?: Fields;
  headers?: Fields;
  take?: number;
  fromRoot?: boolean;
  follow?: number;
}

export interface ScriptEvent {
  event: string;
  data: string;
  json?: UserData;
  id?: string;
  retry?: number;
}

interface ScriptResponseHead {
  status: number;
  /** By name in lower case. */
  headers: Record<string, string> & { "set-cookie"?: string[] };
  /** With `follow`: the redirects that led here. */
  redirects?: { status: number; location: string }[];
  /** A relative `Location` or `Content-Location`, as it reads from the target's root. */
  resolved?: { location?: string; "content-location"?: string };
}

export interface ScriptResponse extends ScriptResponseHead {
  text?: string;
  json?: UserData;
  base64?: string;
  events?: ScriptEvent[];
  retry?: number;
  trailers?: Record<string, string>;
}

/** A response that is still coming. Its messages are the events of an event stream, or else the one whole body. */
export interface ScriptStream extends ScriptResponseHead {
  receive(where?: unknown): Promise<Partial<ScriptEvent> & { text?: string }>;
  silence(time: Duration, where?: unknown): Promise<void>;
  close(): Promise<void>;
}

/** What a case's `script` is given. Its members may be taken out of it. */
export interface ScriptContext {
  /** The suite's parameters, and `run`: a new lower-case word for each run. */
  readonly params: Readonly<Record<string, UserData> & { run: string }>;
  /** Calls an adapter's operation, and gives the envelope. */
  call(operation: string, input?: unknown): Promise<Envelope & { result?: UserData; error?: UserData }>;
  request(request: ScriptRequest): Promise<ScriptResponse>;
  /** Resolves once the headers are in. Other requests go on meanwhile. */
  open(request: ScriptRequest): Promise<ScriptStream>;
  send(message: unknown): Promise<void>;
  sendText(text: string): Promise<void>;
  /** Gives the next message, or the first that matches `where`. */
  receive(where?: unknown): Promise<UserData>;
  /** Fails the case if a message comes, or one that matches `where`. */
  silence(time: Duration, where?: unknown): Promise<void>;
  close(): Promise<void>;
  /** Waits for the program to end, and gives its exit status. */
  exit(): Promise<number>;
  /** Waits for a client to end, and gives its standard output. */
  output(): Promise<{ text?: string; json?: UserData }>;
  /** Waits for the other side to close, and gives a WebSocket's close code, or `true` for TCP. */
  closed(): Promise<number | true>;
  /** Answers a client's request, which `receive` gave. */
  reply(request: object, response: Body & { status?: number; headers?: Fields; events?: unknown }): Promise<void>;
  /** A mismatch fails the case and ends the script. Catching it saves nothing. */
  expect(value: unknown, pattern: unknown): void;
  /** Repeats `check` until what it expects holds, and gives what it returned. Running out of time is a failure. */
  within<T>(time: Duration, check: () => T | Promise<T>): Promise<T>;
  skip(reason: string): never;
}

export type Script = (t: ScriptContext) => unknown;

/** What `t` throws to end a script. The case's outcome is noted by then, so nothing is lost where nobody catches it. */
export class ScriptEnded extends Error {}
