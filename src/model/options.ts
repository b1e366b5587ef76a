import type { JsonObject } from "../base/json.ts";
import type { Level } from "./rule.ts";

/** An entry of the config's `implementations`. */
export interface NamedImplementation {
  /** Any target of `--impl`, or the words of a command. */
  command: string | readonly string[];
  env?: Readonly<Record<string, string>>;
  cwd?: string;
  /** This implementation's known failures. */
  known?: string;
  /** Sent to this implementation alone. */
  header?: string | readonly string[];
  claim?: JsonObject;
  /** A path that answers 2xx once the server is ready. */
  ready?: string;
  /** Where its command listens, such as `https://localhost:{port}/v2`. */
  address?: string;
}

/** What a program may give for each type of option. */
export interface OptionValues {
  switch: boolean;
  /** Its flag may be given once, since a second value would leave the first unused. */
  text: string;
  /** Its flag may be repeated. */
  list: string | readonly string[];
  count: number;
  duration: string | number;
  /** A duration, or `none`. */
  timeLimit: string | number;
  size: string | number;
  level: Level;
  /** Its flag takes `key=value`, and may be repeated. */
  settings: Readonly<Record<string, string | boolean>>;
  digest: string;
  urlPath: string;
  claim: JsonObject;
  implementations: Readonly<Record<string, string | NamedImplementation>>;
}

export type OptionType = keyof OptionValues;

export interface Option {
  /** As `--help` shows it. An option without a flag is for the config or the library alone. */
  flag?: string;
  /** Whether `concordat.config.*` takes it, under its key in the table. */
  config?: true;
  type: OptionType;
  help: string;
  /** For a command in which the option means something of its own. */
  helpIn?: Readonly<Record<string, string>>;
}

export const DEFAULT_SEED = 1;
export const DEFAULT_SHRINK_BUDGET = 2000;

/** Every option. The flags, `--help`, the config's schema and the library's checks and types are all made from this. */
export const OPTIONS = {
  // The suite
  suite: {
    flag: "--suite <path>",
    config: true,
    type: "text",
    help: "the suite to use when the command names none",
    helpIn: {
      verify: "the suite, so that every other argument is a report",
      site: "the suite that the reports must verify against (default: the config's, or .)",
    },
  },
  format: {
    flag: "--format <name>",
    config: true,
    type: "text",
    help: "the suite's format: the path of a module, or a built-in name",
    helpIn: { init: "write a suite file that pins this public suite" },
  },
  set: {
    flag: "--set <key=value>",
    config: true,
    type: "settings",
    help: "set a parameter of the suite, or an option of its format",
  },
  revision: {
    flag: "--revision <name>",
    config: true,
    type: "text",
    help: "the revision of the spec (default: the claim's spec_version, or else the newest)",
  },
  digest: {
    flag: "--digest <sha256:…>",
    config: true,
    type: "digest",
    help: "run only if the suite has this pin, which a report gives as suite.pin",
  },
  config: { flag: "--config <file>", type: "text", help: "read this file instead of ./concordat.config.*" },

  // Implementations
  impl: {
    flag: "--impl <[name=]target>",
    config: true,
    type: "list",
    help: "the implementation: a module, a command, a URL, or a stdio:, exec:, bowtie: or replay: target",
    helpIn: { report: "keep only the implementation of this name" },
  },
  implementations: {
    config: true,
    type: "implementations",
    help: "implementations by name; all of them run unless impl names some",
  },
  claim: { config: true, type: "claim", help: "the claim of a server or a peer, since it cannot give its own" },
  ready: { config: true, type: "urlPath", help: "a path that answers 2xx once the server is ready" },
  timeout: {
    flag: "--timeout <duration>",
    config: true,
    type: "timeLimit",
    help: "the time limit of each call, such as 500ms, 2s or none; a bare number is seconds (default: 10s)",
  },
  startTimeout: {
    flag: "--start-timeout <duration>",
    config: true,
    type: "duration",
    help: "how long an implementation may take to start (default: 30s for a server that Concordat starts)",
  },
  jobs: { flag: "--jobs <n>", config: true, type: "count", help: "how many processes or HTTP requests run at once" },
  maxAnswer: {
    flag: "--max-answer <size>",
    config: true,
    type: "size",
    help: "the size limit of an answer (default: 64MiB)",
  },
  header: { flag: "--header <'Name: value'>", config: true, type: "list", help: "send this HTTP header" },
  origins: { flag: "--origin <url>", config: true, type: "list", help: "another origin that requests may be sent to" },
  secrets: {
    config: true,
    type: "list",
    help: "more names of variables, flags, headers and parameters whose values are secret",
  },
  trace: {
    flag: "--trace",
    type: "switch",
    help: "make one call at a time, and show each with its reply and all that the implementation prints",
  },
  inspectBrk: {
    flag: "--inspect-brk",
    type: "switch",
    help: "have a Node.js implementation wait for a debugger; implies --trace and --timeout none",
  },

  // Choosing cases
  filter: {
    flag: "--filter <pattern>",
    config: true,
    type: "list",
    help: "run only the cases with this id; * stands for any text",
  },
  exclude: { flag: "--exclude <pattern>", config: true, type: "list", help: "leave out the cases with this id" },
  rule: { flag: "--rule <id>", config: true, type: "list", help: "run only the cases that cite this rule" },
  profile: {
    flag: "--profile <name>",
    config: true,
    type: "list",
    help: "run only the cases of this profile and of those that it implies",
  },
  tag: { flag: "--tag <name>", config: true, type: "list", help: "run only the cases with this tag" },
  shard: { flag: "--shard <I/N>", config: true, type: "text", help: "run only part I of N" },
  failed: {
    flag: "--failed <report>",
    type: "text",
    help: "run only the cases that failed or had an error in this stored report",
  },

  // Judging
  require: {
    flag: "--require <level>",
    config: true,
    type: "level",
    help: "the lowest level at which a failure counts: must (the default), should or may",
  },
  noSkip: { flag: "--no-skip", config: true, type: "switch", help: "make each skip a failure" },
  known: {
    flag: "--known <file>",
    config: true,
    type: "list",
    help: "a YAML list of known failures",
    helpIn: { agree: "a YAML list of accepted disagreements, or of known failures" },
  },
  updateKnown: {
    flag: "--update-known",
    type: "switch",
    help: "rewrite the last list of known failures to match this run",
  },
  updateExpected: {
    flag: "--update-expected",
    type: "switch",
    help: "rewrite the baseline files that failing cases name",
  },
  watch: { flag: "--watch", type: "switch", help: "run again when the suite or an adapter changes" },

  // Outputs
  reporter: {
    flag: "--reporter <name[=file]>",
    config: true,
    type: "list",
    help: "write this kind of report, to standard output or to the file (default: pretty)",
  },
  record: {
    flag: "--record <file>",
    config: true,
    type: "text",
    help: "save the answers in this file, for use with --impl replay:FILE",
  },
  json: { flag: "--json", type: "switch", help: "print the result as JSON" },
  requests: { flag: "--requests", type: "switch", help: "print the lines that a stdio: adapter would get" },
  verbose: {
    flag: "-V, --verbose",
    type: "switch",
    help: "show every assertion, and log each step to standard error",
    helpIn: { audit: "show every finding, surviving mutant and case" },
  },

  // audit
  citations: { flag: "--citations <glob>", type: "list", help: "check how these documents cite the spec's rules" },
  draftRequirements: {
    flag: "--draft-requirements <file>",
    type: "text",
    help: "write the spec's MUST, SHOULD and MAY sentences to this file, instead of auditing",
  },
  strict: { flag: "--strict", type: "switch", help: "exit 1 on a warning too" },

  // agree
  corpus: { flag: "--corpus <glob>", type: "list", help: "also compare on these files; put the glob in quotes" },
  operation: { flag: "--operation <name>", type: "text", help: "with --field: the operation that takes a corpus file" },
  field: {
    flag: "--field <name>",
    type: "text",
    help: "the field of that operation's input that takes the file's text",
  },
  explore: {
    flag: "--explore <n>",
    type: "count",
    help: "also compare on N new inputs, made by changing the suite's inputs",
  },
  seed: { flag: "--seed <n>", type: "count", help: `the random seed for --explore (default: ${DEFAULT_SEED})` },
  shrinkBudget: {
    flag: "--shrink-budget <n>",
    type: "count",
    help: `how many calls each implementation may get while one input is made smaller (default: ${DEFAULT_SHRINK_BUDGET})`,
  },
  ignore: { flag: "--ignore <path>", type: "list", help: "a path in the answers that may differ, such as result.id" },
  minCompared: { flag: "--min-compared <n>", type: "count", help: "fail when fewer inputs than this are compared" },
  save: { flag: "--save <folder>", type: "text", help: "write each disagreement to this folder as a draft case" },

  // test and render
  componentDir: {
    flag: "--component-dir <dir>",
    type: "list",
    help: "look for components in this folder (default: components, then .)",
  },
  testTimeout: {
    flag: "--test-timeout <duration>",
    type: "duration",
    help: "the time limit of each test that has none of its own (default: 20s)",
  },
  raw: { flag: "--raw", type: "switch", help: "print the text exactly, with no tidying of blank lines and no colour" },
  journal: { flag: "-j, --journal <file>", type: "text", help: "record each step in this new JSON Lines file" },
  resume: { flag: "--resume", type: "switch", help: "replay the journal if it exists, and continue from its end" },

  // verify and site
  complete: {
    flag: "--complete",
    type: "switch",
    help: "exit 1 for a report that is filtered or partial, or has cases that were not run",
  },
  out: {
    flag: "--out <folder>",
    type: "text",
    help: "the folder for the site; only the files of an earlier site are replaced",
  },

  // init
  adopt: { flag: "--adopt <folder>", type: "text", help: "write the draft of a suite for the tests in this folder" },
  adapter: {
    flag: "--adapter <language>",
    type: "text",
    help: "write an adapter in this language, instead of a suite",
  },
  protocol: { flag: "--protocol <name>", type: "text", help: "write a suite and a small program for this protocol" },
} as const satisfies Record<string, Option>;

type Table = typeof OPTIONS;

export type OptionKey = keyof Table;

export type OptionTypeOf<Key extends OptionKey> = Table[Key]["type"];

/** These options, as a program gives them. */
export type Options<Keys extends OptionKey> = { [Key in Keys]?: OptionValues[OptionTypeOf<Key>] };

export type ConfigKey = { [Key in OptionKey]: Table[Key] extends { config: true } ? Key : never }[OptionKey];

export const CONFIG_KEYS = Object.entries<Option>(OPTIONS).flatMap(([key, { config }]) =>
  config ? (key as ConfigKey) : [],
);

/** What every command that loads a suite takes. */
export const SUITE_KEYS = ["format", "set"] as const;

/** What a server or a peer cannot say for itself. */
export const PRODUCT_KEYS = ["claim", "ready"] as const;

/** What every command that starts implementations takes, besides `impl`. */
export const ADAPTER_KEYS = [
  "implementations",
  ...PRODUCT_KEYS,
  "timeout",
  "startTimeout",
  "jobs",
  "maxAnswer",
  "header",
  "origins",
  "secrets",
] as const;

export const SESSION_KEYS = ["impl", ...ADAPTER_KEYS, ...SUITE_KEYS, "revision"] as const;

export const SELECTION_KEYS = ["filter", "exclude", "rule", "profile", "tag", "shard"] as const;
