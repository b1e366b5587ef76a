import type { JSX } from "preact";
import { formatCount, printable } from "../../../base/text.ts";
import type { Status, Verdict } from "../../../model/result.ts";
import { STATUSES } from "../data.ts";
import type { Counts } from "./counts.ts";

// Every colour comes with a sign, and with a word wherever there is room.

const SIGNS: Record<Status, string> = { pass: "✓", fail: "✕", error: "!", skip: "○" };

export function Sign({ status }: { status: Status }): JSX.Element {
  return <span class={`sign ${status}`} data-sign={SIGNS[status]} aria-hidden="true" />;
}

/** Any word, in the colour and with the sign of a status. */
export function Pill({ tone, word, title }: { tone: Status; word: string; title?: string }): JSX.Element {
  return (
    <span class={`pill ${tone}`} title={title}>
      <Sign status={tone} />
      {word}
    </span>
  );
}

export const VERDICTS: Record<Verdict["verdict"] | "not claimed", { tone: Status; meaning: string }> = {
  upheld: { tone: "pass", meaning: "all its cases pass" },
  broken: { tone: "fail", meaning: "one of its cases fails or ends in an error" },
  incomplete: { tone: "error", meaning: "some of its cases were declined, or left out of the run" },
  untested: { tone: "skip", meaning: "it is claimed, but no case is left to test it" },
  "not claimed": { tone: "skip", meaning: "the implementation does not offer it" },
};

export function VerdictPill({ verdict }: { verdict: keyof typeof VERDICTS }): JSX.Element {
  return <Pill tone={VERDICTS[verdict].tone} word={verdict} title={VERDICTS[verdict].meaning} />;
}

export function Bar({ counts }: { counts: Counts }): JSX.Element {
  return (
    <div class="bar" aria-hidden="true">
      {STATUSES.filter((status) => counts[status] > 0).map((status) => (
        <span key={status} class={status} style={{ flexGrow: counts[status] }} />
      ))}
    </div>
  );
}

interface CountLinksProps {
  counts: Counts;
  /** Where the counted cases are listed, if anywhere, and how to name them to a screen reader. */
  linkTo?(status: Status): string | undefined;
  scopeName?: string;
  withZeros?: boolean;
}

export function CountLinks({ counts, linkTo, scopeName = "", withZeros }: CountLinksProps): JSX.Element {
  return (
    <div class="counts">
      {STATUSES.filter((status) => withZeros || counts[status] > 0).map((status) => {
        const count = formatCount(counts[status]);
        const content = (
          <>
            <Sign status={status} />
            <b>{count}</b> <span class="word">{status}</span>
          </>
        );
        const href = counts[status] > 0 ? linkTo?.(status) : undefined;
        return href === undefined ? (
          <span key={status} class={`count ${counts[status] > 0 ? status : "zero"}`}>
            {content}
          </span>
        ) : (
          <a
            key={status}
            class={`count ${status}`}
            href={href}
            aria-label={`${count} ${status}: ${printable(scopeName)}`}
          >
            {content}
          </a>
        );
      })}
    </div>
  );
}
