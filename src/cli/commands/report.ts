import { checkDestinations } from "../../files/destinations.ts";
import type { Report } from "../../model/report.ts";
import { REPORTER_NAMES, reporterDestinations, withDefaultReporter, withReporters } from "../../run/reporters.ts";
import { mergeReports } from "../../stored/merge.ts";
import { readReport, reportFiles } from "../../stored/read-report.ts";
import { play } from "../../stored/render.ts";
import { defineCommand } from "../command.ts";

export default defineCommand({
  description: "Merge stored reports, of shards or of several implementations, and render them",
  operands: { "<reports...>": "files written by --reporter json=FILE, or folders of them" },
  options: ["impl", "reporter"],
  choices: { reporter: REPORTER_NAMES },
  examples: [
    "concordat report shard-*.json --reporter json=report.json",
    "concordat report js.json py.json --reporter html=index.html",
    "concordat report all.json --impl py --reporter badge=py.svg",
  ],
  async run({ operands, flags, io }) {
    const reporter = withDefaultReporter(flags.reporter ?? []);
    const listing = reportFiles(operands);
    checkDestinations(reporterDestinations(reporter), await listing.catch(() => operands));
    // The outputs are opened first, so that a missing shard leaves no older verdict in them.
    return withReporters({ reporter, io }, async (reporters) => {
      const files = await listing;
      const reports: Report[] = [];
      for (const file of files) reports.push(await readReport(file));
      return play(mergeReports(reports, { files, impl: flags.impl }), reporters, io.interruptSignal());
    });
  },
});
