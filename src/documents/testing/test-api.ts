import type { Gates } from "../../model/case.ts";
import { Api } from "../api.ts";
import type { Scope } from "../scope.ts";

/** The props of a `<Test>` that gate it. */
export const GATE_PROPS = { profile: "profile", requires: "capabilities", rules: "rules" } as const;

export const FAILURE_KINDS = ["assertion", "timeout", "teardown", "error"] as const;

export interface DaemonLog {
  readonly location: string;
  readonly text: string;
}

export interface TestFailure {
  readonly kind: (typeof FAILURE_KINDS)[number];
  readonly message: string;
  /** As they are shown. */
  readonly actual?: string;
  readonly expected?: string;
  /** The end of what each daemon in reach of the test has printed. */
  readonly logs?: readonly DaemonLog[];
}

export interface TestResult {
  readonly status: "pass" | "fail";
  readonly name?: string;
  /** `path:line:column` of the tag. */
  readonly location: string;
  readonly error?: TestFailure;
}

/** What is known of a test before it runs. */
export interface TestInfo {
  name?: string;
  location: string;
  gates: Gates;
  /** The test as it is written. */
  text: string;
}

/** The two sides of a failed assertion, for reports: as JSON where they are that, and otherwise as shown. */
export interface Compared {
  /** The assertion's name and place. */
  by?: string;
  actual?: unknown;
  expected?: unknown;
}

export interface TestOutcome {
  result: TestResult;
  compared?: Compared;
}

export interface FoundTest extends TestInfo {
  /** Runs the test and records its result. `prepare` may add middleware for this test alone. */
  run(prepare?: (scope: Scope) => void): Promise<TestOutcome>;
}

/** How a `<Testing>` ended. */
export interface Boundary {
  location: string;
  tests: number;
  failed: number;
}

interface TestOperations {
  /** Whether tests run. */
  testing(): boolean;
  record(result: TestResult): void;
  results(): readonly TestResult[];
}

/** Testing as other middleware sees it. */
export const TestApi: Api<TestOperations> = new Api<TestOperations>({
  testing: () => false,
  record: () => {},
  results: () => Object.freeze([]),
});

interface HarnessOperations {
  isInstalled(): boolean;
  hasSession(): boolean;
  isInTest(): boolean;
  isVerbose(): boolean;
  timeoutMs(): number;
  hideSecrets(text: string): string;
  /** Middleware may run the test in its own way, or leave it out. */
  attempt(test: FoundTest): Promise<unknown>;
  closeBoundary(boundary: Boundary): void;
}

/** What the parts of the testing extension tell each other. */
export const Harness: Api<HarnessOperations> = new Api<HarnessOperations>({
  isInstalled: () => false,
  hasSession: () => false,
  isInTest: () => false,
  isVerbose: () => false,
  timeoutMs: () => 20_000,
  hideSecrets: (text) => text,
  attempt: (test) => test.run(),
  closeBoundary: () => {},
});
