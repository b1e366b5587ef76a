import type { JSX } from "preact";
import { clip, formatCount, plural, printable } from "../../../base/text.ts";
import { describeParamsOfRuns } from "../../../model/params.ts";
import { isWholeSuite } from "../../../model/report.ts";
import { describeSelection } from "../../describe-report.ts";
import type { ReportIndex } from "../data.ts";
import { focusList } from "./case-list.tsx";
import { Cases } from "./cases.tsx";
import { CausesView } from "./causes.tsx";
import { SearchBox } from "./controls.tsx";
import { KeptView } from "./kept-view.tsx";
import { Pill } from "./marks.tsx";
import { Overview } from "./overview.tsx";
import { linkTo, linkToCases, NO_CASE, useView } from "./view.ts";

const VIEWS = { causes: "Causes", matrix: "Matrix", cases: "Cases" };
const FAILURES_ON_A_SCREEN = 12;

/** On every view, so that no link leads to a part of a run that looks like the whole. */
function Caveats({ index: { complete, selection, suite, cases } }: { index: ReportIndex }): JSX.Element {
  return (
    <>
      {!complete && (
        <p class="caveat">
          <Pill tone="error" word="interrupted" /> The run was stopped early. Cases that it never reached count as
          errors.
        </p>
      )}
      {(!isWholeSuite(selection) || cases.id.length < suite.total) && (
        <p class="caveat">
          <Pill tone="error" word="partial" /> Only {formatCount(cases.id.length)} of {plural(suite.total, "case")} were
          selected. <span class="quiet">{clip(printable(describeSelection(selection)), 300)}</span>
        </p>
      )}
    </>
  );
}

function firstView({ runs }: ReportIndex): keyof typeof VIEWS {
  return runs.some(({ summary }) => summary.fail + summary.error > FAILURES_ON_A_SCREEN) ? "causes" : "matrix";
}

function subtitle({ runs, cases, suite, invocation }: ReportIndex): string {
  const params = describeParamsOfRuns({ suite, invocation, runs });
  const facts = [
    plural(runs.length, "implementation"),
    plural(cases.id.length, "case"),
    suite.revision && `revision ${suite.revision}`,
    params && `with ${params}`,
    invocation.require && `${invocation.require.toUpperCase()} required`,
  ];
  return `Conformance report: ${facts.filter(Boolean).join(", ")}`;
}

export function ReportPage({ index }: { index: ReportIndex }): JSX.Element {
  const [view, adjust] = useView();
  const shown = Object.hasOwn(VIEWS, view.view ?? "") ? view.view : firstView(index);
  const isCases = shown === "cases";
  const { suite, created, runnerVersion } = index;
  const search = (q: string | undefined): void => {
    if (!isCases) location.hash = linkToCases({ q });
    adjust({ q, ...NO_CASE });
  };
  return (
    <div class={isCases ? "page fills-window" : "page"}>
      <header class="masthead">
        <h1>
          {printable(suite.name)} {suite.version && <span class="quiet">{printable(suite.version)}</span>}
        </h1>
        <p class="quiet">{printable(subtitle(index))}</p>
        <SearchBox
          label="Search ids, inputs, answers and rules"
          value={isCases ? view.q : undefined}
          onSearch={search}
          onEnter={focusList}
        />
        <nav aria-label="Views">
          {Object.entries(VIEWS).map(([name, label]) => (
            <a key={name} href={linkTo({ view: name })} aria-current={name === shown ? "page" : undefined}>
              {label}
            </a>
          ))}
        </nav>
      </header>
      <Caveats index={index} />
      {isCases && <Cases index={index} view={view} adjust={adjust} />}
      <KeptView isShown={shown === "causes"}>
        <CausesView index={index} />
      </KeptView>
      <KeptView isShown={shown === "matrix"}>
        <Overview index={index} />
      </KeptView>
      <footer hidden={isCases}>
        {printable(
          ["Made by Concordat", runnerVersion, created && `on ${created.slice(0, 10)}`].filter(Boolean).join(" "),
        )}{" "}
        from the suite <code>{printable(suite.digest)}</code>
        {suite.upstream && printable(`, taken from ${suite.upstream.git} at ${suite.upstream.commit}`)}
      </footer>
    </div>
  );
}
