import { printableJson } from "../../base/text.ts";
import { print, stylerFor } from "../../report/terminal.ts";
import { diff } from "../../stored/diff.ts";
import { diffText } from "../../stored/diff-text.ts";
import { readReport } from "../../stored/read-report.ts";
import { defineCommand } from "../command.ts";

export default defineCommand({
  description: "Show what changed between two stored reports, and exit 1 on a regression",
  operands: { "<old>": "the earlier report", "<new>": "the later report" },
  options: ["json"],
  examples: ["concordat diff main.json branch.json"],
  async run({ operands: [oldFile = "", newFile = ""], flags, io }) {
    const changes = diff(await readReport(oldFile), await readReport(newFile));
    print(io, `${flags.json ? printableJson(changes, 2) : diffText(changes, stylerFor({ io }))}\n`);
    return changes.regressions > 0 ? 1 : 0;
  },
});
