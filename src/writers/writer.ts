/** A host's output, a step's parameters: data whose shape only the contract and its schemas know. */
// biome-ignore lint/suspicious/noExplicitAny: contracts and writers reach into these freely, and a mistake becomes a problem of the run
export type Data = any;

export type Awaitable<T> = T | Promise<T>;

/** One write that the suite asks for. */
export interface WriteStep {
  id: string;
  action: string;
  params: Data;
  /** What follows the action's words, without the JSON flag. */
  args: string[];
  /** For stdin. */
  input?: string;
}

export interface HostCall {
  argv: string[];
  input?: string;
  /** Null when the host could not be started, or was killed. */
  status: number | null;
  stdout: string;
  stderr: string;
}

/** A writer's only way to the workspace. */
export interface WriterTransport {
  /** Runs the host with these arguments. Never rejects. */
  run(argv: readonly string[], options?: { input?: string }): Promise<HostCall>;
}

export const STATE_CATEGORIES = ["cache", "telemetry", "secret", "runtime"] as const;

type StateCategory = (typeof STATE_CATEGORIES)[number];

/** Something exempt from living in the repository, or an item that one of the contract's `holds` looks up. */
type HeldItem = { exempt: StateCategory; what: string } | Record<string, unknown>;

export interface Writer {
  /** Sends the step's one command, and returns the host's document as it is. */
  write(step: WriteStep): Awaitable<unknown>;
  /** What the writer displays, as JSON. It may only read. */
  facts(): Awaitable<unknown>;
  holds?(): Awaitable<readonly HeldItem[]>;
  /** Lets go of `stateDir`, which is about to be deleted. */
  close?(): Awaitable<void>;
}

export type WriterFactory = (transport: WriterTransport, context: { stateDir: string }) => Writer;

interface PrivateState {
  /** Relative to `stateDir`. A folder covers its contents. */
  path: string;
  is: StateCategory | readonly StateCategory[];
}

export interface WriterOptions {
  /** The actions that the writer performs. The default is all. */
  actions?: readonly string[];
  privateState?: readonly PrivateState[];
  /** The host's program and leading arguments, in place of the contract's. */
  command?: readonly string[];
  /** The same, under the name that a contract gives in `host.commandOption`. */
  [commandOption: `${string}Command`]: readonly string[] | undefined;
  /** For each call of the host, and for each of the writer's methods. */
  timeoutMs?: number;
}
