import { AUDIT_KEYS, audit } from "../../audit/audit.ts";
import { listOf } from "../../base/collections.ts";
import { UsageError } from "../../base/errors.ts";
import { ADAPTER_KEYS, SESSION_KEYS } from "../../model/options.ts";
import { RESULT_REPORTERS } from "../../report/result-outputs.ts";
import { print } from "../../report/terminal.ts";
import { defineCommand } from "../command.ts";
import { firstFlagOf } from "../command-line.ts";
import { FORMAT_NAMES, resolveOptions } from "../options.ts";
import { resultReporters } from "../result-options.ts";

export default defineCommand({
  description: "Check what a suite covers, and which wrong answers it would miss",
  operands: { "[suite]": "a folder or a file (default: .)" },
  options: [...SESSION_KEYS, "config", ...AUDIT_KEYS, "json", "draftRequirements"],
  choices: { format: FORMAT_NAMES, reporter: RESULT_REPORTERS },
  examples: [
    "concordat audit suite/",
    "concordat audit suite/ --impl ./reference.mjs --strict --reporter html=audit.html",
  ],
  async run(invocation) {
    const { operands, flags, io } = invocation;
    const { suite, options } = await resolveOptions(operands[0], invocation);
    const { json: _, draftRequirements: file, ...given } = options;
    if (file !== undefined) {
      const idle = firstFlagOf(flags, ["impl", ...ADAPTER_KEYS, ...AUDIT_KEYS, "json"]);
      if (idle)
        throw new UsageError(
          `--draft-requirements does not audit, so it cannot be used with ${idle}. Audit the suite afterwards.`,
        );
      const { draftRequirements, describeDraft } = await import("../../audit/draft.ts");
      const { format, set, revision } = given;
      print(io, describeDraft(file, await draftRequirements(suite, file, { format, set, revision })));
      return 0;
    }
    // Of a config's implementations, only a lone one is a reference.
    const named = listOf(given.impl ?? Object.keys(given.implementations ?? {}));
    const impl = flags.impl !== undefined || named.length === 1 ? named : [];
    const reporter = resultReporters(flags);
    return (await audit(suite, { ...given, impl, reporter, signal: io.interruptSignal(), io })).exitCode;
  },
});
