import type { Call, Envelope } from "./adapter.ts";
import type { AgreementHooks } from "./agreement-hooks.ts";
import type { AuditSettings, SpecText } from "./audit-settings.ts";
import type { Mismatch } from "./case.ts";
import type { ClaimRules, EmptyClaim } from "./claim.ts";
import type { Level } from "./rule.ts";
import type { Script, UserData } from "./script.ts";
import type { ProtocolName } from "./suite.ts";

export type { UserData };

/** `true`, nothing or an empty list is a pass. `false`, a message, a list of messages or mismatches, or a throw is a failure. */
export type AssertionOutcome = boolean | string | readonly (string | Mismatch)[] | undefined;

export type Assertion = (
  envelope: Envelope & { result?: UserData },
  context: { input: UserData; expect: UserData; match(actual: unknown, pattern: unknown): Mismatch[] },
) => AssertionOutcome | Promise<AssertionOutcome>;

export type Projection = (result: UserData) => unknown;

export interface Mask {
  pattern: string | RegExp;
  replace: string;
}

type Names = string | readonly string[];

export interface CallDefinition {
  operation?: string;
  input?: unknown;
  expect?: unknown;
  assertion?: string;
  masks?: Names;
  project?: string;
  within?: string | number;
  skipIf?: unknown;
}

/** The keys of `protocol: http`, and those of a peer's messages. */
export const SHORTHAND_KEYS = [
  "request",
  "response",
  "send",
  "sendText",
  "receive",
  "where",
  "silence",
  "close",
  "exit",
  "closed",
  "reply",
  "output",
] as const;

export type Shorthand = Partial<Record<(typeof SHORTHAND_KEYS)[number], unknown>>;

export type StepDefinition = CallDefinition & Shorthand & { name?: string; line?: number };

export interface CaseDefinition extends CallDefinition, Shorthand {
  id: string;
  steps?: readonly StepDefinition[];
  script?: Script;
  separate?: boolean;
  finally?: readonly StepDefinition[];
  fresh?: boolean;
  timeout?: string | number;
  skip?: string | false;
  line?: number;
  level?: Level;
  since?: string;
  until?: string;
  formerly?: Names;
  profile?: Names;
  requires?: Names;
  rules?: Names;
  section?: string;
  tags?: Names;
  note?: string;
}

export interface NumberedText {
  text: string;
  line: number;
}

/** Paths start from the folder of the file that `map` was given, and stay inside the suite. No path means that file. */
export interface Reader {
  /** Nothing is dropped: neither a byte-order mark nor a line ending. */
  text(path?: string): string;
  bytes(path?: string): Uint8Array;
  /** JSON, JSON Lines or YAML. */
  data(path?: string): UserData;
  exists(path: string): boolean;
  lines(path?: string): NumberedText[];
  /** Each run of lines between blank ones. */
  blocks(path?: string): NumberedText[];
  /** The line of an object or a list within data that was read. */
  lineOf(value: object): number | undefined;
}

type CaseGroup = CaseDefinition | readonly CaseDefinition[];
type Mapped = CaseDefinition | readonly (CaseGroup | Promise<CaseGroup>)[];

export interface CaseFiles {
  /** Globs, relative to the suite file. */
  files: Names;
  /** What `map` is given. The default is `data` for JSON, JSON Lines and YAML files, and `text` for others. */
  as?: "data" | "text" | "bytes";
  map?(data: UserData, file: string, read: Reader): Mapped | Promise<Mapped>;
}

export interface CommandLine {
  args?: readonly (string | number)[];
  stdin?: string | Uint8Array;
  /** By relative path. The program then runs in a new folder that holds them. */
  files?: Readonly<Record<string, string | Uint8Array>>;
}

export interface CommandOutput {
  /** Reading it makes the case an error if the output is not UTF-8. */
  stdout: string;
  /** Standard output as it came. */
  bytes: Uint8Array;
  stderr: string;
  status: number;
}

/** How a plain program is called, and what its output means. */
export interface CommandDefinition {
  call(operation: string, input: UserData): CommandLine | Promise<CommandLine>;
  answer(output: CommandOutput, call: Call): CommandAnswer | Promise<CommandAnswer>;
}

type CommandAnswer = Envelope | { unavailable: string };

/** What cases are built with. */
export interface CaseSettings extends Pick<AuditSettings, "operations"> {
  values?: "extended";
  assertions?: Readonly<Record<string, Assertion>>;
  masks?: Readonly<Record<string, Mask>>;
  projections?: Readonly<Record<string, Projection>>;
}

export interface RevisionDefinition {
  name: string;
  /** What differs from the suite's `spec`. */
  spec?: SpecText;
}

export interface CommonSuiteDefinition
  extends Pick<ClaimRules, "profiles" | "capabilities" | "claim">,
    CaseSettings,
    Omit<AuditSettings, "statedCounts" | "expectsPatterns" | "rulesNamedBy">,
    Omit<AgreementHooks, "shapeAnswer" | "subject"> {
  name?: string;
  version?: string;
  format?: string;
  path?: string;
  upstream?: { git: string; commit: string };
  set?: Readonly<Record<string, string | boolean>>;
  emptyClaim?: EmptyClaim;
  cases?: Names | CaseFiles | readonly (string | CaseDefinition)[];
  skips?: Readonly<Record<string, readonly string[]>>;
  protocol?: ProtocolName;
  before?: readonly StepDefinition[];
  params?: Readonly<Record<string, unknown>>;
  request?: Readonly<Record<string, unknown>>;
  fresh?: boolean;
  env?: Readonly<Record<string, string | number | boolean>>;
  command?: CommandDefinition;
  revisions?: readonly (string | { name: string; spec?: SpecText | Names })[];
}
