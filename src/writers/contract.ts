import { formatPath } from "../base/json.ts";
import type { CONTRACT_BRAND } from "./brand.ts";
import type { Awaitable, Data, HostCall, WriteStep } from "./writer.ts";

/** The document of a call is its stdout: parsed for `json`, and as it is for `text`. */
export type OutputKind = "json" | "text";

/** What the host printed. */
export interface Printed {
  document: Data;
  call: HostCall;
}

export type PrintedWrite = WriteStep & Printed;

/** Makes a read call, given its whole argv, and returns its document. Throws when the host refuses. */
export type Read = (argv: readonly string[]) => Promise<Data>;

/** `true`, or a sentence that says what is missing. Nothing but `true` passes. */
export type Lookup<T> = (subject: T, read: Read) => Awaitable<boolean | string>;

export interface HostDefinition {
  /** The program and its leading arguments. Relative paths start from the folder of the file that defines the contract. */
  command: readonly string[];
  /** Another name for the option `command`. */
  commandOption?: `${string}Command`;
  /** Words that every write begins with, before its action's. */
  prefix?: readonly string[];
  env?: Readonly<Record<string, string>>;
  /** The default is `json`. */
  output?: OutputKind;
  /** The document of a call that prints nothing where JSON is expected. The default is null. */
  empty?: unknown;
  /** Why the host refused, or undefined if it did not. The default takes a non-zero exit status for a refusal. */
  refusal?(printed: Printed): Awaitable<string | undefined>;
}

export interface SetupContext {
  /** The workspace: a new, empty folder. */
  dir: string;
  /** Another, for files that steps name. The writer may see this path. */
  inputs: string;
  /** Run git, or the host, in the workspace. Each returns stdout, and throws on a non-zero exit status. */
  git(args: readonly string[], input?: string): Promise<string>;
  host(argv: readonly string[], input?: string): Promise<string>;
}

/** What a write says that it changed. */
export interface ReportedChanges {
  /** Relative to the workspace, with forward slashes. */
  files?: readonly string[];
  /** Full names, or `HEAD`. With `at`, a ref may move to that object only. */
  refs?: readonly { ref: string; at?: string }[];
}

export interface ActionDefinition {
  /** The default is the action's name, split at spaces. */
  words?: readonly string[];
  argv(params: Data): Awaitable<{ args: readonly string[]; input?: string }>;
  /** The one argument that a writer may add, before or after `args`. */
  jsonFlag?: { flag: string; required?: boolean };
  output?: OutputKind;
  /** A JSON Schema for the document. */
  schema?: object;
  /** Without it, the action may change nothing. */
  reports?(write: PrintedWrite): Awaitable<ReportedChanges>;
  /** Whether the write's fact can be read at the end of the run. */
  readBack?: Lookup<Omit<PrintedWrite, "call">>;
}

export interface StepContext {
  /** What `setup` returned. */
  setup: Data;
  /** The document of an earlier step. */
  output(id: string): Data;
}

export interface StepDefinition {
  id: string;
  action: string;
  params?: Readonly<Record<string, unknown>> | ((context: StepContext) => Data);
}

/** Writes that start together from one digest, of which only one may win. */
export interface ConcurrentDefinition {
  action: string;
  /** A step id for each write. */
  ids: readonly string[];
  /** The digest that the contested thing has now. */
  digest(context: StepContext, read: Read): Awaitable<string>;
  /** Must differ for each id. */
  params(write: { id: string; expect: string }, context: StepContext): Data;
  /** The digest that a successful write left. */
  written(write: PrintedWrite): Awaitable<string>;
  /** What a refusal says was expected and was found, or undefined if it is not a conflict. */
  conflict(write: PrintedWrite): Awaitable<{ expected: string; digest: string } | undefined>;
}

export interface ContractDefinition {
  name: string;
  version?: string;
  host: HostDefinition;
  /** Fills the workspace. Steps get what it returns. */
  setup(context: SetupContext): Awaitable<Data>;
  /** Names of files and folders that the file check leaves out, at any depth. */
  ignore?: readonly string[];
  actions: Readonly<Record<string, ActionDefinition>>;
  /** Further schemas, for those of the actions to refer to by `$id`. */
  schemas?: readonly object[];
  steps: readonly StepDefinition[];
  isRead(argv: readonly string[]): Awaitable<boolean>;
  /** How to look a held item up, by the key that tells its shape. */
  holds?: Readonly<Record<string, Lookup<Data>>>;
  concurrent?: ConcurrentDefinition;
}

export interface Contract extends ContractDefinition {
  readonly [CONTRACT_BRAND]: true;
}

/** `defineContract` has seen to it that every step names an action. */
export function actionOf(contract: Contract, name: string): ActionDefinition {
  return contract.actions[name] as ActionDefinition;
}

/** What messages call one of an action's functions. */
export function nameInAction(action: string, member: keyof ActionDefinition): string {
  return formatPath(["actions", action, member]);
}
