import type { JsonObject } from "../../base/json.ts";
import type { WrittenSettings } from "../../model/format.ts";
import type { Params } from "../../model/params.ts";
import type { CaseSettings } from "../../model/suite-definition.ts";
import type { Protocol } from "../protocols/protocol.ts";
import type { FieldChecker } from "./field-checker.ts";
import type { Judging } from "./judging.ts";
import type { Step } from "./steps.ts";
import type { TextFiles } from "./text-files.ts";

/** What all the cases of a suite are built with. */
export interface SuiteContext extends Pick<CaseSettings, "operations" | "values"> {
  root: string;
  judging: Judging;
  textFiles: TextFiles;
  protocol?: Protocol;
  checker: FieldChecker;
  params?: Params;
  /** The suite's defaults for every request, with each `$file` read. */
  request?: JsonObject;
  /** Gathers the origins that requests spell out. */
  origins: Set<string>;
  /** The steps that open every case. */
  before: readonly Step[];
  /** What such cases mean for their suite. */
  implied: WrittenSettings;
}

export interface BuildContext extends SuiteContext {
  /** Of the case file. */
  folder: string;
  /** The cases were made by code, and may hold what JSON cannot. */
  fromCode?: boolean;
  /** The case was built before, and had no problem. */
  wasChecked?: boolean;
  /** Numbers an id that has come before. */
  distinctId?(id: string): string;
}
