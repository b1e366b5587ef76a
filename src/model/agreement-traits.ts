import type { Call, Envelope } from "./adapter.ts";
import type { CaseInfo } from "./case.ts";

/** Texts by relative path. An input made of a single file has one entry, whose name means nothing. */
export type Texts = Readonly<Record<string, string>>;

/** How ordinary files become a call, and how a call's input is taken apart to be varied. */
export interface Subject {
  unit: "file" | "folder";
  toCall(texts: Texts): Call;
  /** Undefined for a call that is not made from text. */
  toTexts(call: Call): Texts | undefined;
}

/** What `agree` needs of a suite. */
export interface AgreementTraits {
  /** Whether two envelopes are the same answer. The default is equality, error text aside. */
  sameAnswer?(a: Envelope, b: Envelope, call: Call, testCase?: CaseInfo): boolean;
  subject?: Subject;
}
