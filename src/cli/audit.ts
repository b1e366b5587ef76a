import type { Command } from "commander";
import { audit } from "../audit/audit.ts";
import { renderTerminal } from "../audit/output/terminal.ts";
import { type Audit, hasFailed } from "../audit/result.ts";
import { fileOutput, type OpenOutput, standardOutput } from "../files/output.ts";
import { listOf } from "../model/config.ts";
import { UsageError } from "../model/errors.ts";
import { own } from "../model/json.ts";
import { unknownName } from "../model/suggest.ts";
import { printableJson } from "../model/text.ts";
import { painterFor } from "../report/terminal.ts";
import { interruptSignal } from "./interrupt.ts";
import { addImplementationOptions, addSuiteOptions, repeatable, resolveOptions, withExample } from "./options.ts";

interface AuditFlags {
  strict?: boolean;
  json?: boolean;
  verbose?: boolean;
}

type Render = (result: Audit, flags: AuditFlags, output: OpenOutput) => string | Promise<string>;

const RENDERERS: Readonly<Record<string, Render>> = {
  pretty: (result, { strict = false, verbose = false }, output) =>
    renderTerminal(result, { paint: painterFor(output), strict, verbose }),
  json: (result) => `${printableJson(result, 2)}\n`,
  async html(result, { strict = false }) {
    const [{ renderFindingsPage }, { toFindingsPage }] = await Promise.all([
      import("../report/html/findings.ts"),
      import("../audit/output/page.ts"),
    ]);
    return renderFindingsPage(toFindingsPage(result, strict));
  },
};

function chooseRenderers(specs: readonly string[]): { render: Render; file?: string }[] {
  const chosen = [...new Set(specs)].map((spec) => {
    const [name = "", file] = spec.split(/=(.*)/s);
    const render = own(RENDERERS, name);
    if (!render)
      throw new UsageError(`--reporter: for an audit, ${unknownName("reporter", name, Object.keys(RENDERERS))}`);
    if (file === "") throw new UsageError(`--reporter ${spec} names no file. Write ${name}=FILE.`);
    return { render, file: file === "-" ? undefined : file };
  });
  const files = chosen.map(({ file }) => file);
  if (new Set(files).size < files.length)
    throw new UsageError(
      "Two reporters would write to one place. Give each a file of its own, as in --reporter html=FILE.",
    );
  return files.includes(undefined) ? chosen : [...chosen, { render: RENDERERS.pretty as Render }];
}

async function runAudit(suite: string | undefined, command: Command): Promise<void> {
  const options = await resolveOptions<AuditFlags>(suite, command);
  // A config's reporters, recording and list of implementations are for `run`, and only a lone one is a reference.
  const renderers = chooseRenderers([...listOf<string>(command.opts().reporter), ...(options.json ? ["json"] : [])]);
  const named = options.impl === undefined ? Object.keys(options.implementations ?? {}) : listOf(options.impl);
  const hasReference = command.opts().impl !== undefined || named.length === 1;
  const signal = interruptSignal();
  // Opened first, so that a file that cannot be written is known before the work.
  const outputs = renderers.map(({ render, file }) => ({
    render,
    output: file === undefined ? standardOutput() : fileOutput(file),
  }));
  const reference = hasReference ? {} : { impl: [], implementations: {} };
  const result = await audit(options.suite, { ...options, ...reference, record: undefined, signal });
  if (signal.aborted) {
    process.stderr.write("concordat: the audit was interrupted, and has no result.\n");
    process.exitCode = 130;
    return;
  }
  for (const { render, output } of outputs) {
    output.write(await render(result, options, output));
    output.commit();
  }
  process.exitCode = hasFailed(result, options.strict ?? false) ? 1 : 0;
}

export default function defineAudit(command: Command): void {
  command
    .description("Judge a suite: its coverage, what stubs pass, and what damage its cases miss")
    .argument("[suite]", "a folder or a file (default: .)");
  for (const add of [addImplementationOptions, addSuiteOptions]) add(command);
  command
    .option("--strict", "exit 1 on a warning too")
    .option("--verbose", "show every finding, survivor and case")
    .option("--json", "print the result as JSON")
    .option(
      "--reporter <name[=file]>",
      `${Object.keys(RENDERERS).join(", ")} (repeatable; default: pretty)`,
      repeatable,
    )
    .action((suite: string | undefined) => runAudit(suite, command));
  withExample(
    command,
    "concordat audit suite/",
    "concordat audit suite/ --impl ./reference.mjs --strict --reporter html=audit.html",
  );
}
