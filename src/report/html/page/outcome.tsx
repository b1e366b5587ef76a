import type { JSX } from "preact";
import { equalityKey } from "../../../base/json.ts";
import { formatSource } from "../../../base/problem.ts";
import { printable, printableLines } from "../../../base/text.ts";
import type { Mismatch } from "../../../model/case.ts";
import type { SharedResult } from "../data.ts";
import { useFirst } from "./controls.tsx";
import { Difference } from "./difference.tsx";
import { AnswerValue, Transcript } from "./exchange.tsx";
import { Labelled, Pane, Revealed } from "./value.tsx";

function MismatchView({ mismatch: { path, message, expected, actual } }: { mismatch: Mismatch }): JSX.Element {
  const hasExpectation = expected !== undefined || message === undefined;
  return (
    <div class="mismatch">
      <p class="message">
        {path !== "<root>" && (
          <>
            At <code>{printable(path)}</code>
            {message && ": "}
          </>
        )}
        {message && printableLines(message)}
      </p>
      {hasExpectation && (
        <Difference
          before={{ label: "expected", value: expected }}
          after={{ label: "actual", value: actual, isWrong: true }}
        />
      )}
      {!hasExpectation && actual !== undefined && <Labelled label="actual" value={actual} />}
    </div>
  );
}

interface OutcomeProps {
  outcome: SharedResult;
  /** The inputs that the page shows above. */
  written: readonly unknown[];
  isBrief?: boolean;
}

/** What happened in one case. A brief account shows one difference, and folds the transcript. */
export function Outcome({ outcome, written, isBrief = false }: OutcomeProps): JSX.Element {
  const { status, answer, reason, step, source, cut, redacted, known, stale, transcript = [] } = outcome;
  const stderr = reason && "stderr" in reason ? reason.stderr : outcome.stderr;
  const [mismatches, more] = useFirst(outcome.mismatches ?? [], isBrief ? 1 : 5);
  // That an input was rejected says less than the rejection does.
  const isAnswerShown = mismatches.some(({ path, actual }) => path !== "ok" && actual !== undefined);
  const answerKey = transcript.length > 0 ? equalityKey(answer) : undefined;
  const isInTranscript = transcript.some((entry) => equalityKey(entry.answer) === answerKey);
  return (
    <>
      {stale && <p class="notice">Listed as a known failure, but it passes.</p>}
      {known !== undefined && !stale && (
        <p class="notice">
          Known {status === "skip" ? "skip" : "failure"}
          {known && `: ${printable(known)}`}
        </p>
      )}
      {step !== undefined && <p class="quiet">It stopped at step {step}.</p>}
      {source && !isBrief && (
        <p class="quiet">
          It stopped at <code>{printable(formatSource(source))}</code>.
        </p>
      )}
      {reason && (
        <p class="message">
          {(status === "error" || reason.kind === "unavailable") && <b>{printable(reason.kind)}: </b>}
          {printableLines(reason.message)}
          {status === "fail" && " (a failure under --no-skip)"}
        </p>
      )}
      {stderr && (
        <Pane label="stderr">
          <pre>
            <Revealed text={stderr} />
          </pre>
        </Pane>
      )}
      {mismatches.map((mismatch, nth) => (
        <MismatchView key={nth} mismatch={mismatch} />
      ))}
      {more}
      {answer !== undefined && !isInTranscript && (
        <details open={!isAnswerShown}>
          <summary class="label">
            {cut ? "The answer, cut short" : "Whole answer"}
            {redacted && ", without credentials"}
          </summary>
          <AnswerValue answer={answer} />
        </details>
      )}
      {transcript.length > 0 && <Transcript entries={transcript} written={written} isOpen={!isBrief} />}
      {isInTranscript && (cut || redacted) && (
        <p class="quiet">
          The answer is {[cut && "cut short", redacted && "shown without credentials"].filter(Boolean).join(" and ")}.
        </p>
      )}
    </>
  );
}
