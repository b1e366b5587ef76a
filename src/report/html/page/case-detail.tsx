import type { ComponentChildren, JSX } from "preact";
import { isRecord, type JsonObject, stringify } from "../../../base/json.ts";
import { formatSource } from "../../../base/problem.ts";
import { printable, printableLines } from "../../../base/text.ts";
import { ruleKey } from "../../../model/rule.ts";
import type { PlacedStep } from "../../../model/steps.ts";
import { causeLabel } from "../../causes.ts";
import { rerunCommand } from "../../describe.ts";
import {
  FACETS,
  type IndexedCause,
  type IndexedRun,
  type Labels,
  type ReportIndex,
  type SharedResult,
} from "../data.ts";
import { httpRequestOf, speaksHttp } from "../http-message.ts";
import { Command } from "./controls.tsx";
import { useDetails } from "./embedded.ts";
import { Input } from "./exchange.tsx";
import { Pill } from "./marks.tsx";
import { rulesByKey } from "./matrix-rows.ts";
import { Outcome } from "./outcome.tsx";
import { RuleText } from "./rule-text.tsx";
import { Labelled, Pane } from "./value.tsx";
import { linkToCases } from "./view.ts";

const LONGEST_UNFOLDED = 300;
const URGENCY = { fail: 0, error: 0, pass: 1, skip: 2 };

function Parts({ parts, children }: { parts: JsonObject; children?: ComponentChildren }): JSX.Element {
  const given = Object.entries(parts).filter(([, value]) => value !== undefined);
  return (
    <div class="panes">
      {children}
      {given.map(([label, value]) => (
        <Labelled key={label} label={label} value={value} />
      ))}
    </div>
  );
}

interface CallProps {
  operation: string | undefined;
  call: JsonObject;
  isHttp: boolean;
}

/** One call, with whatever else decides its verdict. Much of that is folded, or it would push the answers out of sight. */
function Call({ operation, call: { input, expect, ...others }, isHttp }: CallProps): JSX.Element {
  const isBulky = stringify(others).length > LONGEST_UNFOLDED;
  // A server has no envelope of its own, and its suite does not write one.
  const isResponse = isHttp && httpRequestOf(operation, input) && isRecord(expect) && expect.ok === true;
  return (
    <>
      <Parts parts={{ expectation: (isResponse && expect.result) || expect, ...(isBulky ? {} : others) }}>
        {input !== undefined && <Input label="input" {...{ operation, input, isHttp }} />}
      </Parts>
      {isBulky && (
        <details>
          <summary class="label">More about this case</summary>
          <Parts parts={others} />
        </details>
      )}
    </>
  );
}

function Step({ step, isHttp }: { step: PlacedStep; isHttp: boolean }): JSX.Element {
  const { number, name, phase, opens, operation, source, ...call } = step;
  return (
    <>
      <h3>
        {opens ? "Opening" : `Step ${number}${phase ? ` (${phase})` : ""}`}
        {name !== undefined && `: ${printable(String(name))}`} <code class="quiet">{printable(operation)}</code>{" "}
        {source.line !== undefined && <span class="quiet">line {source.line}</span>}
      </h3>
      <Call {...{ operation, call, isHttp }} />
    </>
  );
}

interface AnswerProps {
  run: IndexedRun;
  outcome: SharedResult;
  cause: IndexedCause | undefined;
  written: readonly unknown[];
  rerun: JSX.Element;
}

function Answer({ run, outcome, cause, written, rerun }: AnswerProps): JSX.Element {
  const isAdvisory = cause?.standing === "advisory";
  const tone = isAdvisory ? "error" : outcome.status;
  return (
    <section class={`answer ${tone}`} aria-label={`Answer of ${printable(run.name)}`}>
      <h3 class="spread">
        {printable(run.name)} <Pill tone={tone} word={isAdvisory ? causeLabel(cause) : outcome.status} />
      </h3>
      {isAdvisory && <p class="notice">The case is below the required level, so this failure changes no verdict.</p>}
      <Outcome outcome={outcome} written={written} />
      {rerun}
    </section>
  );
}

interface CaseDetailProps {
  index: ReportIndex;
  place: number;
  /** The implementation that the reader came for. It goes first, and then those that do not pass. */
  focus: string | undefined;
}

export function CaseDetail({ index, place, focus }: CaseDetailProps): JSX.Element | undefined {
  const details = useDetails(place);
  if (!details) return undefined;
  const {
    source,
    note,
    input,
    expect,
    detail,
    script,
    since,
    until,
    formerly,
    steps = [],
    outcomes,
    outcomeOf,
  } = details;
  const id = index.cases.id[place] as string;
  const labels = index.labels[index.cases.labels[place] as number] as Labels;
  const isHttp = speaksHttp(outcomes);
  const written = [input, ...steps.map((step) => step.input)];
  const rules = rulesByKey(index);
  const history = Object.entries({ since, until, formerly: formerly?.join(", ") });
  const rank = (run: IndexedRun, { status }: SharedResult): number => (run.name === focus ? -1 : URGENCY[status]);
  const answers = index.runs
    .map((run, column) => ({ run, outcome: outcomes[outcomeOf[column] as number] as SharedResult }))
    .sort((a, b) => rank(a.run, a.outcome) - rank(b.run, b.outcome));
  return (
    <article>
      <header>
        <h2>{printable(id)}</h2>
        <p class="facts">
          {FACETS.flatMap((facet) =>
            labels[facet].map((name) => (
              <span key={`${facet} ${name}`}>
                {facet} <a href={linkToCases({ [facet]: name })}>{printable(name)}</a>
              </span>
            )),
          )}
          {history.map(([word, names]) => names && <span key={word}>{printable(`${word} ${names}`)}</span>)}
          <code>{printable(formatSource(source))}</code>
        </p>
        {labels.rule
          .flatMap((name) => rules.get(ruleKey(name)) ?? [])
          .map((rule) => (
            <RuleText key={rule.id} rule={rule} />
          ))}
        {note && <p class="message">{printableLines(note)}</p>}
      </header>
      <Call operation={labels.operation[0]} call={{ input, expect, ...detail }} isHttp={isHttp} />
      {script !== undefined && (
        <Pane label="script">
          <pre>{printableLines(script)}</pre>
        </Pane>
      )}
      {steps.map((step) => (
        <Step key={step.number} step={step} isHttp={isHttp} />
      ))}
      {answers.map(({ run, outcome }) => (
        <Answer
          key={run.name}
          run={run}
          outcome={outcome}
          cause={run.causes.find(({ places }) => places.includes(place))}
          written={written}
          rerun={<Command text={rerunCommand(index, run, id)} headers={index.invocation.headers} />}
        />
      ))}
    </article>
  );
}
