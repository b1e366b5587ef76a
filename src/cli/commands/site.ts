import { join } from "node:path";
import { UsageError } from "../../base/errors.ts";
import { displayPath } from "../../base/paths.ts";
import { plural, printable } from "../../base/text.ts";
import { SUITE_KEYS } from "../../model/options.ts";
import { print } from "../../report/terminal.ts";
import { FRONT_PAGE } from "../../site/file-names.ts";
import { site } from "../../site/site.ts";
import { defineCommand } from "../command.ts";
import { FORMAT_NAMES, resolveOptions } from "../options.ts";

export default defineCommand({
  description: "Build a static site of results, with badges, from the stored reports of many implementations",
  operands: { "<reports...>": "files written by --reporter json=FILE, or folders of them" },
  options: ["suite", "out", "require", ...SUITE_KEYS, "revision", "config"],
  choices: { format: FORMAT_NAMES },
  examples: ["concordat site reports/ --suite suite/ --out public"],
  async run(invocation) {
    const { operands, flags, io } = invocation;
    const { out } = flags;
    if (out === undefined) throw new UsageError("Name the folder for the site, as in --out public.");
    const { suite, options } = await resolveOptions(flags.suite, invocation);
    const { implementations } = await site(operands, { ...options, suite, out, signal: io.interruptSignal() });
    const history = implementations.flatMap((one) => one.history);
    const older = history.filter(({ olderSuite }) => olderSuite).length;
    const counts = `${plural(implementations.length, "implementation")}, ${plural(history.length, "report")}`;
    const caveat = older > 0 ? ` (${older} of an older state of the suite)` : "";
    print(io, `Wrote ${printable(displayPath(join(out, FRONT_PAGE)))}: ${counts}${caveat}.\n`);
    return 0;
  },
});
