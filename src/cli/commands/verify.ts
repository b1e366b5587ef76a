import { parseAdapterSettings } from "../../adapters/settings.ts";
import { groupBy } from "../../base/collections.ts";
import { isUsageError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import type { Problem } from "../../base/problem.ts";
import { clip, firstOf, plural, printable, printableJson } from "../../base/text.ts";
import { mentions } from "../../formats/mentions.ts";
import { claimant } from "../../model/claim.ts";
import { SESSION_KEYS } from "../../model/options.ts";
import { describeSummary } from "../../report/describe.ts";
import { suiteTitle } from "../../report/describe-report.ts";
import { print, type Styler, stylerFor } from "../../report/terminal.ts";
import { whyIncomplete } from "../../stored/derive.ts";
import { reportFiles } from "../../stored/read-report.ts";
import { type Verification, verifier } from "../../stored/verify/verify.ts";
import { complain, defineCommand, type Invocation } from "../command.ts";
import { FORMAT_NAMES, resolveOptions } from "../options.ts";

const KEYS = ["suite", "complete", "json", ...SESSION_KEYS, "config"] as const;

/** A report's first key, or the two that stand together once its keys are sorted. */
const REPORT_MARK = /^[^[{]{0,9}\{\s*"concordat"\s*:|"complete"\s*:\s*\w+\s*,\s*"concordat"\s*:/;
const MOST_OF_A_KIND = 20;

function mismatchLines(mismatches: readonly Problem[], styled: Styler): string[] {
  return [...groupBy(mismatches, ({ kind }) => kind)].flatMap(([kind, same]) => {
    const messages = same.map(({ message }) => clip(message, 500));
    return firstOf(messages, MOST_OF_A_KIND).map(
      (one) => `  ${styled("red", `✗ ${kind}`.padEnd(13))}${printable(one)}`,
    );
  });
}

function verificationLines(
  title: string,
  { report, mismatches, checked, unchecked }: Verification,
  styled: Styler,
): string[] {
  const row = (label: string, text: string): string => `  ${styled("dim", label.padEnd(13))}${printable(text)}`;
  const { require: required } = report.invocation;
  const options = Object.entries(report.invocation.set ?? {}).map(([key, value]) => ` --set ${key}=${value}`);
  return [
    printable(
      `${title} on ${suiteTitle(report.suite)}${options.join("")}${required ? `, with --require ${required}` : ""}`,
    ),
    ...report.runs.map((run) => row("states", `${run.name} (${claimant(run.claim)}): ${describeSummary(run.summary)}`)),
    ...checked.map((what) => row("checked", what)),
    ...unchecked.map((what) => row("not checked", what)),
    ...mismatchLines(mismatches, styled),
    mismatches.length > 0
      ? styled("red", `Not verified: ${plural(mismatches.length, "mismatch", "mismatches")}.`)
      : styled("green", "Verified: all that was checked agrees."),
  ];
}

/** What `--json` gives for one file. One that could not be checked has only `error`. */
interface FileVerdict extends JsonObject {
  file: string;
  ok: boolean;
  error?: string;
}

function toVerdict(file: string, { ok, report, ...checks }: Verification): FileVerdict {
  const { suite, created, invocation } = report;
  const runs = report.runs.map(({ name, claim, summary, verdicts }) => ({ name, claim, summary, verdicts }));
  return { file, ok, complete: !whyIncomplete(report), ...checks, suite, created, require: invocation.require, runs };
}

/** The last of several words is the suite, unless it is a report too, whole or cut short. */
function splitArguments(
  words: readonly string[],
  suite: string | undefined,
): { files: readonly string[]; path?: string } {
  const last = words.at(-1) as string;
  if (suite !== undefined || words.length === 1 || mentions(last, REPORT_MARK)) return { files: words, path: suite };
  return { files: words.slice(0, -1), path: last };
}

async function verifyFiles(invocation: Invocation<(typeof KEYS)[number]>): Promise<number> {
  const { operands, flags, io } = invocation;
  const { files: named, path } = splitArguments(operands, flags.suite);
  const files = await reportFiles(named);
  const { suite, options: given } = await resolveOptions(path, invocation);
  const { json, impl, ...options } = given;
  // Only the flag asks for a rerun, and a config's `impl` does not.
  const reruns = flags.impl !== undefined;
  // Without a rerun nothing else reads these values, and a bad one is refused all the same.
  if (!reruns) parseAdapterSettings(options);
  const hasSuite = path !== undefined || suite !== "." || reruns;
  const signal = io.interruptSignal();
  const verify = verifier(hasSuite ? suite : undefined, { ...options, impl: reruns ? impl : undefined, signal, io });
  const styled = stylerFor({ io });
  const isOne = files.length === 1 && files[0] === named[0];
  const verdicts: FileVerdict[] = [];
  for (const file of files) {
    try {
      const verification = await verify(file);
      verdicts.push(toVerdict(file, verification));
      if (!json)
        print(
          io,
          `${verificationLines(isOne ? "Report" : `${file}: a report`, verification, styled).join("\n")}\n${isOne ? "" : "\n"}`,
        );
    } catch (error) {
      if (!isUsageError(error) || signal.aborted) throw error;
      if (!verdicts.some((earlier) => earlier.error === error.message)) complain(io, error.message);
      verdicts.push({ file, ok: false, error: error.message });
    }
  }
  const refused = verdicts.filter(({ ok }) => !ok).map(({ file }) => file);
  const closing = `${files.length - refused.length} of ${plural(files.length, "report")} verified.`;
  if (json) print(io, `${printableJson({ ok: refused.length === 0, reports: verdicts }, 2)}\n`);
  else if (!isOne)
    print(
      io,
      `${refused.length > 0 ? styled("red", `${closing} Not verified: ${refused.join(", ")}`) : styled("green", closing)}\n`,
    );
  if (verdicts.some(({ error }) => error !== undefined)) return 2;
  return refused.length > 0 ? 1 : 0;
}

export default defineCommand({
  description: "Check published reports: by themselves, against their suite, and with --impl by running them again",
  usage: "[options] <reports...> [suite]",
  operands: {
    "<reports...>":
      "files written by --reporter json=FILE, or folders of them, and then their suite (default: the config's; with --impl, .)",
  },
  options: KEYS,
  choices: { format: FORMAT_NAMES },
  examples: [
    "concordat verify report.json suite/",
    "concordat verify report.json suite/ --impl 'python3 adapter.py'",
    "concordat verify reports/ --suite suite/ --complete --json",
  ],
  run: verifyFiles,
});
