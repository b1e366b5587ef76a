import type { JSX } from "preact";
import { equalityKey } from "../../../base/json.ts";
import { plural, printableLines } from "../../../base/text.ts";
import type { TranscriptEntry } from "../../../model/result.ts";
import { type HttpMessage, httpAnswerOf, httpRequestOf, peerAnswerOf } from "../http-message.ts";
import { Labelled, Pane, Revealed, Value } from "./value.tsx";

function Message({ of: { start, headers, body, others } }: { of: HttpMessage }): JSX.Element {
  return (
    <div class="fields http">
      <pre class="start">
        <Revealed text={start} />
      </pre>
      {body?.form === "base64" && <span class="label">In base64</span>}
      {body && <Value value={body.value} asJson={body.form === "json"} />}
      {headers.length > 0 && (
        <pre class="quiet">
          <Revealed text={headers.join("\n")} />
        </pre>
      )}
      {Object.keys(others).length > 0 && <Value value={others} asJson />}
    </div>
  );
}

interface InputProps {
  label: string;
  operation: string | undefined;
  input: unknown;
  isHttp: boolean;
  /** The page shows the same request already, so its first line will do. */
  isRepeat?: boolean;
}

export function Input({ label, operation, input, isHttp, isRepeat }: InputProps): JSX.Element {
  const request = isHttp ? httpRequestOf(operation, input) : undefined;
  if (!request) return <Labelled label={label} value={input} />;
  const isShortened = isRepeat && (request.body !== undefined || request.headers.length > 0);
  return (
    <Pane label={isShortened ? `${label}, as written above` : label}>
      <Message of={isShortened ? { start: request.start, headers: [], others: {} } : request} />
    </Pane>
  );
}

export function AnswerValue({ answer }: { answer: unknown }): JSX.Element {
  const message = httpAnswerOf(answer);
  return message ? <Message of={message} /> : <Value value={answer} />;
}

/** A call such as `send` has nothing to say in answer. */
function Reply({ answer, unanswered }: Pick<TranscriptEntry, "answer" | "unanswered">): JSX.Element | undefined {
  if (unanswered !== undefined)
    return (
      <Pane label="no answer">
        <pre>{printableLines(unanswered)}</pre>
      </Pane>
    );
  const shown = httpAnswerOf(answer) ? answer : peerAnswerOf(answer);
  return shown === undefined ? undefined : (
    <Pane label="answer">
      <AnswerValue answer={shown} />
    </Pane>
  );
}

interface TranscriptProps {
  entries: readonly TranscriptEntry[];
  /** The inputs that the page shows above. */
  written: readonly unknown[];
  isOpen: boolean;
}

export function Transcript({ entries, written, isOpen }: TranscriptProps): JSX.Element {
  const omitted = (entries[0]?.number ?? 1) - 1;
  const shown = new Set(written.map(equalityKey));
  return (
    <details class="transcript" open={isOpen}>
      <summary class="label">
        Transcript: {plural(entries.length, "call")}
        {omitted > 0 && `, after ${plural(omitted, "earlier one")}`}
      </summary>
      {entries.map(({ number, operation, input, answer, unanswered }) => (
        <div key={number} class="panes">
          <Input
            label={`${number}. ${operation}`}
            {...{ operation, input }}
            isHttp
            isRepeat={shown.has(equalityKey(input))}
          />
          <Reply {...{ answer, unanswered }} />
        </div>
      ))}
    </details>
  );
}
