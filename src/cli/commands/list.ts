import { hideCase } from "../../adapters/secrets/hidden.ts";
import { listOf } from "../../base/collections.ts";
import { UsageError } from "../../base/errors.ts";
import { formatSource } from "../../base/problem.ts";
import { plural, printable, printableJson } from "../../base/text.ts";
import { standardOutput } from "../../files/output.ts";
import type { Case } from "../../model/case.ts";
import { type Claimed, resolveClaim } from "../../model/claim.ts";
import { SELECTION_KEYS, SESSION_KEYS } from "../../model/options.ts";
import { plannedSkip } from "../../model/planned-skip.ts";
import type { Streams } from "../../model/reporter.ts";
import type { SkipReason } from "../../model/result.ts";
import { isInScope, scopeOf } from "../../model/revision-scope.ts";
import type { Suite } from "../../model/suite.ts";
import { printToStderr, printWarning } from "../../report/terminal.ts";
import { checkClaim } from "../../run/check-claim.ts";
import { selectCases, toSelection } from "../../run/select.ts";
import { type RunningImplementation, withSession } from "../../run/session.ts";
import { requireListable } from "../../run/suite-kinds.ts";
import { claimGatesOf } from "../../run/tally.ts";
import { defineCommand, type Invocation } from "../command.ts";
import { FORMAT_NAMES, formatFlagsFor, resolveOptions } from "../options.ts";

/** For each implementation, why the case would be skipped. */
type CasePlan = { name: string; skip: SkipReason | undefined }[];

function asJson(testCase: Case, plan: CasePlan | undefined): string {
  const { id, source, gates, tags, skip, level, since, until, formerly, operation, input, expect, steps } = testCase;
  const calls = { operation, input, expect, steps, script: testCase.script };
  return printableJson({ id, source, gates, tags, skip, level, since, until, formerly, ...calls, plan });
}

function asLine({ id, source, gates, tags, skip, level, since, until }: Case, plan: CasePlan | undefined): string {
  const { profile, capabilities: requires, rules } = gates;
  const described = Object.entries({ profile, requires, rules, tags, level, since, until, skip }).flatMap(
    ([label, names]) => (names?.length ? `${label}: ${listOf(names).join(", ")}` : []),
  );
  const planned = plan?.map(
    ({ name, skip }) => `${plan.length > 1 ? `${name}: ` : ""}${skip ? `skip (${skip.message})` : "run"}`,
  );
  return [id, ...(planned ?? [formatSource(source), described.join("; ")])].filter(Boolean).map(printable).join("\t");
}

/** An invalid claim fails a run. Here nothing is judged, so it is only told. */
function claimsOf(
  started: readonly RunningImplementation[],
  suite: Suite,
  io: Streams,
): { name: string; claimed: Claimed }[] {
  const scope = scopeOf(suite);
  const gates = claimGatesOf(suite, suite.cases, scope);
  return started.map(({ implementation: { name }, claim, secrets }) => {
    for (const { message } of checkClaim(claim, gates, suite.version, scope.revisions).problems)
      printWarning(io, `${name}: ${secrets.hideInLog(message)}`);
    return { name, claimed: resolveClaim(claim, suite) };
  });
}

const KEYS = [...SESSION_KEYS, "config", ...SELECTION_KEYS, "json", "requests"] as const;

async function list(invocation: Invocation<(typeof KEYS)[number]>): Promise<number> {
  const { operands, flags, io } = invocation;
  const { suite: path, options } = await resolveOptions(operands[0], invocation);
  // Only the flag asks for a plan, and not the config's implementations.
  const { impl = [] } = flags;
  if (options.json && options.requests) throw new UsageError("Give --json or --requests, not both.");
  const selection = toSelection(options);
  const signal = io.interruptSignal();
  return withSession(path, { ...options, impl, signal, io }, async (session) => {
    requireListable(session.suite, "`list`");
    const indexes = selectCases(session.suite, selection);
    const started = impl.length > 0 ? await session.start() : undefined;
    const suite = session.suiteFor(started ?? []);
    const scope = scopeOf(suite);
    const claims = started && claimsOf(started, suite, io);
    // A plan accounts for every case. A plain list of a named revision has only that revision's.
    const cases = indexes
      .map((index) => suite.cases[index] as Case)
      .filter((testCase) => claims || options.revision === undefined || isInScope(testCase, scope));
    signal.throwIfAborted();
    const output = standardOutput(io);
    const planOf = (testCase: Case): CasePlan | undefined =>
      claims?.map(({ name, claimed }) => ({ name, skip: plannedSkip(testCase, claimed, scope) }));
    if (options.requests) {
      const { requestLines } = await import("../../run/request-lines.ts");
      const isRun = (testCase: Case): boolean =>
        planOf(testCase)?.some(({ skip }) => !skip) ?? (testCase.skip === undefined && isInScope(testCase, scope));
      for await (const line of requestLines(suite, cases.filter(isRun), session.secrets)) output.write(line);
    } else if (options.json) {
      const items = cases.map((testCase) => asJson(hideCase(testCase, session.secrets), planOf(testCase)));
      for (const [index, item] of items.entries()) output.write(index === 0 ? `[${item}` : `,\n${item}`);
      output.write(items.length === 0 ? "[]\n" : "]\n");
    } else for (const testCase of cases) output.write(`${asLine(testCase, planOf(testCase))}\n`);
    output.commit();
    for (const { message } of suite.warnings ?? []) printWarning(io, message);
    printToStderr(io, `${plural(cases.length, "case")}\n`);
    return 0;
  });
}

export default defineCommand({
  description: "Show the cases, and with --impl which of them would run",
  operands: { "[suite]": "a folder, a file or a package (default: .)" },
  options: KEYS,
  choices: { format: FORMAT_NAMES },
  formatFlags: formatFlagsFor("tag"),
  examples: [
    "concordat list suite/ --profile core",
    "concordat list suite/ --impl ./adapter.mjs",
    "concordat list suite/ --requests --filter ID > requests.jsonl",
  ],
  run: list,
});
