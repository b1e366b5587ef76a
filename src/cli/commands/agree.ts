import { agree } from "../../agree/agree.ts";
import { AGREE_KEYS } from "../../agree/options.ts";
import { SESSION_KEYS } from "../../model/options.ts";
import { RESULT_REPORTERS } from "../../report/result-outputs.ts";
import { defineCommand } from "../command.ts";
import { FORMAT_NAMES, formatFlagsFor, resolveOptions } from "../options.ts";
import { resultReporters } from "../result-options.ts";

export default defineCommand({
  description: "Compare the answers of several implementations, on the suite's inputs and on others",
  operands: { "[suite]": "a folder or a file (default: .)" },
  options: [...SESSION_KEYS, "config", ...AGREE_KEYS, "json"],
  choices: { format: FORMAT_NAMES, reporter: RESULT_REPORTERS },
  formatFlags: formatFlagsFor("tag"),
  examples: [
    "concordat agree suite/ --impl ./a.mjs --impl 'py=python3 b.py'",
    "concordat agree spec.txt --impl ./a.mjs --impl ./b.mjs --corpus 'docs/**/*.md' --explore 20000 --save drafts",
  ],
  async run(invocation) {
    const { operands, flags, io } = invocation;
    const { suite, options } = await resolveOptions(operands[0], invocation);
    const { json: _, ...given } = options;
    return (await agree(suite, { ...given, reporter: resultReporters(flags), signal: io.interruptSignal(), io }))
      .exitCode;
  },
});
