import { performance } from "node:perf_hooks";
import type { JsonObject } from "../../../base/json.ts";
import type { ErrorReason, Reply } from "../../../model/adapter.ts";
import type { Child } from "../../../process/child.ts";
import type { Inbox } from "./inbox.ts";

export const LONGEST_LOADING_MS = 5000;
export const STOP_GRACE_MS = 250;
/** A program that is loading may wait for this long in between. */
const LOADED_QUIET_MS = 20;
/** The longest wait for a program to finish what it is doing, before we look at what it has done. */
export const SETTLING = { mostMs: 250, guessMs: 20 };
/** A server gets longer, since the next case would be blamed for a crash that we missed. */
export const SERVER_SETTLING = { ...SETTLING, mostMs: 1000 };

/** What a step writes: a value in the protocol's own form, or the raw text of one message. */
export type Outgoing = { message: unknown } | { text: string };

/** What a channel is given. */
export interface ChannelOwner {
  inbox: Inbox;
  /** Tells that the inbox or the state of the channel has changed. */
  changed(): void;
}

/** Carries the messages of one conversation. A method throws where what it is given cannot be sent. */
export interface Channel {
  /** The process at the other end, if we started it. */
  readonly program: Child | undefined;
  /** Why no more messages can come. Set once the last of them is in the inbox. */
  readonly gone: ErrorReason | undefined;
  /** What a `closed` step matches, once the other side has closed. */
  readonly closed?: unknown;
  /** It closed without the farewell that its protocol asks for. */
  readonly isDropped?: boolean;
  /** The other side has begun to close, so it is neither there nor `gone` yet. */
  readonly isClosing?: boolean;
  /** Describes a message that has begun and not ended. */
  readonly unfinished?: string;
  /** What we have written that may have left the other side waiting. */
  readonly hint?: string;
  /** For a protocol with an opening call. Gives a function that gives its reply, once there is one. */
  open?(input: unknown): () => Reply | undefined;
  write?(outgoing: Outgoing): void;
  /** Ends our side. */
  close?(): void;
  /** Present where the messages are a client's requests. `request` is the value that the inbox gave. */
  client?: { answer(request: unknown, response: unknown): void; output(): JsonObject };
  /** Calls `then` once the other side has surely finished loading. Gives the function that cancels that. */
  onceLoaded?(then: () => void): () => void;
}

/** The `onceLoaded` of a program that has just been started. One that is still loading would pass any `silence`. */
export function loadWatcher(program: Child, loadingMs: number): (then: () => void) => () => void {
  const until = performance.now() + loadingMs;
  return (then) => program.onceIdle({ mostMs: until - performance.now(), quietMs: LOADED_QUIET_MS, guessMs: 0 }, then);
}
