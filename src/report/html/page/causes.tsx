import type { JSX } from "preact";
import { formatSource } from "../../../base/problem.ts";
import { formatCount, plural, printable } from "../../../base/text.ts";
import type { Status } from "../../../model/result.ts";
import { causeLabel } from "../../causes.ts";
import { describeSummary, rerunCommand } from "../../describe.ts";
import { type ExplainedProblem, explainProblems } from "../../explain.ts";
import type { IndexedCause, IndexedRun, ReportIndex, SharedResult } from "../data.ts";
import { speaksHttp } from "../http-message.ts";
import { Command, useFirst } from "./controls.tsx";
import { useDetails } from "./embedded.ts";
import { Input } from "./exchange.tsx";
import { Pill, Sign } from "./marks.tsx";
import { Outcome } from "./outcome.tsx";
import { Standing } from "./overview.tsx";
import { Prose } from "./value.tsx";
import { linkToCases } from "./view.ts";

/** The implementations share `ranked` and `causes`, so that the first screen holds them all. */
const FIRST = { ranked: 8, causes: 12, messages: 5, skips: 10 };

interface RunProps {
  index: ReportIndex;
  run: IndexedRun;
}

function share(budget: number, { runs }: ReportIndex): number {
  return Math.max(3, Math.floor(budget / runs.length));
}

function toneOf({ standing, status }: IndexedCause): Status {
  return standing === "counts" ? status : "error";
}

function linkToCause({ name }: IndexedRun, nth: number): string {
  return linkToCases({ impl: name, cause: String(nth + 1) });
}

function Ranking({ index, run }: RunProps): JSX.Element {
  const { name, causes, summary } = run;
  const ranked = causes.slice(0, share(FIRST.ranked, index));
  const rest = causes.slice(ranked.length);
  const largest = Math.max(...ranked.map(({ count }) => count));
  return (
    <section class="card run ranking" aria-label={`Largest causes of ${printable(name)}`}>
      <h2 class="spread">
        {printable(name)} <Standing run={run} index={index} />
      </h2>
      <p class="quiet">{describeSummary(summary)}</p>
      {explainProblems(run, index.selection).map(({ kind, title }) => (
        <p key={kind} class="notice">
          <b>Problem:</b> {title}
        </p>
      ))}
      <ol>
        {ranked.map((cause, nth) => (
          <li key={nth} class={toneOf(cause)} style={{ "--share": `${(100 * cause.count) / largest}%` }}>
            <b>{formatCount(cause.count)}</b>
            <a href={linkToCause(run, nth)}>
              {printable(cause.title)} {causeLabel(cause) !== "fail" && <small>{causeLabel(cause)}</small>}
            </a>
          </li>
        ))}
      </ol>
      {rest.length > 0 && (
        <p class="quiet">
          Below: {plural(rest.length, "more cause")} with{" "}
          {plural(
            rest.reduce((sum, { count }) => sum + count, 0),
            "case",
          )}
          .
        </p>
      )}
    </section>
  );
}

function ProblemCard({ problem: { title, sentence, messages } }: { problem: ExplainedProblem }): JSX.Element {
  const [shown, more] = useFirst(messages, FIRST.messages);
  return (
    <article class="answer fail problem">
      <h3 class="finding">
        <Pill tone="fail" word="problem" /> {title}
      </h3>
      <p>{sentence}</p>
      {shown.map((message, nth) => (
        <p key={nth} class="notice">
          <Prose text={message} />
        </p>
      ))}
      {more}
    </article>
  );
}

function CauseCard({ index, run, nth }: RunProps & { nth: number }): JSX.Element | undefined {
  const cause = run.causes[nth] as IndexedCause;
  const place = cause.places[0] as number;
  const id = index.cases.id[place] as string;
  const details = useDetails(place);
  if (!details) return undefined;
  const { outcomes, outcomeOf, steps = [], ...testCase } = details;
  const outcome = outcomes[outcomeOf[index.runs.indexOf(run)] as number] as SharedResult;
  const step = steps.find(({ number }) => number === outcome.step);
  const { input, source } = step ?? testCase;
  const operation = step?.operation ?? index.labels[index.cases.labels[place] as number]?.operation[0];
  return (
    <article class={`answer cause ${toneOf(cause)}`}>
      <header>
        <Pill tone={toneOf(cause)} word={`${formatCount(cause.count)} ${causeLabel(cause)}`} />
        <h3>{printable(cause.title)}</h3>
        <p>{printable(cause.sentence)}</p>
        <a href={linkToCause(run, nth)}>See {cause.count === 1 ? "the case" : `all ${plural(cause.count, "case")}`}</a>
      </header>
      <div class="example">
        <p class="facts">
          <span>
            For example <a href={linkToCases({ impl: run.name, cause: String(nth + 1), case: id })}>{printable(id)}</a>
          </span>
          <code>{printable(formatSource(outcome.source ?? source))}</code>
        </p>
        {input !== undefined && <Input label="input" {...{ operation, input }} isHttp={speaksHttp(outcomes)} />}
        <Outcome outcome={outcome} written={[input]} isBrief />
        <Command text={rerunCommand(index, run, id)} headers={index.invocation.headers} />
      </div>
    </article>
  );
}

function Skips({ run }: { run: IndexedRun }): JSX.Element {
  const [skips, more] = useFirst(run.skips, FIRST.skips);
  return (
    <article class="answer skip skips">
      <h3>{plural(run.summary.skip, "skipped case")}</h3>
      {skips.map(({ sentence }, nth) => (
        <p key={nth}>
          <Sign status="skip" /> <a href={linkToCause(run, run.causes.length + nth)}>{printable(sentence)}</a>
        </p>
      ))}
      {more}
    </article>
  );
}

function Explanations({ index, run }: RunProps): JSX.Element | undefined {
  const problems = explainProblems(run, index.selection);
  const [causes, more] = useFirst(run.causes, share(FIRST.causes, index));
  const [warnings, moreWarnings] = useFirst(run.warnings, FIRST.messages);
  if (problems.length + causes.length + run.skips.length + warnings.length === 0) return undefined;
  return (
    <section class="card findings" aria-label={`Causes of ${printable(run.name)}`}>
      <h2>What to fix in {printable(run.name)}</h2>
      {problems.map((problem) => (
        <ProblemCard key={problem.kind} problem={problem} />
      ))}
      {causes.map((_, nth) => (
        <CauseCard key={nth} index={index} run={run} nth={nth} />
      ))}
      {more}
      {run.skips.length > 0 && <Skips run={run} />}
      {warnings.map(({ message }, nth) => (
        <p key={nth} class="notice">
          <b>Warning:</b> <Prose text={message} />
        </p>
      ))}
      {moreWarnings}
    </section>
  );
}

/** Each implementation's largest causes at a glance, and then every problem, cause and skip explained. */
export function CausesView({ index }: { index: ReportIndex }): JSX.Element {
  const hasCauses = ({ causes }: IndexedRun): number => Number(causes.length > 0);
  const runs = [...index.runs].sort((a, b) => hasCauses(b) - hasCauses(a));
  return (
    <main class="overview">
      <div class="runs rankings">
        {runs.map((run) => (
          <Ranking key={run.name} index={index} run={run} />
        ))}
      </div>
      {runs.map((run) => (
        <Explanations key={run.name} index={index} run={run} />
      ))}
    </main>
  );
}
