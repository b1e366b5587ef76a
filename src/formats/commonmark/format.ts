import { dirname } from "node:path";
import { listOf } from "../../base/collections.ts";
import { equalityKey, valueAt } from "../../base/json.ts";
import { displayPath } from "../../base/paths.ts";
import { readText } from "../../files/read.ts";
import { match } from "../../match/match.ts";
import { answer, CLAIM_OPERATION, type Envelope } from "../../model/adapter.ts";
import type { Subject } from "../../model/agreement-hooks.ts";
import type { CaseInfo } from "../../model/case.ts";
import { defineFormat } from "../../model/format.ts";
import type { CommandConvention } from "../../model/transport-hooks.ts";
import { CallCase, gatesOf, type Judge } from "../call-case.ts";
import { switchOption } from "../options.ts";
import { NO_CLAIM, unexpectedExit, withStdoutText } from "../plain-command.ts";
import { specFile } from "./detector.ts";
import { type Example, readExamples } from "./examples.ts";
import { normaliseHtml } from "./normalise.ts";

const OPERATION = "render";
const DISABLED = "disabled";
const ANY_HTML = "<IGNORE>";

interface RenderInput {
  markdown: string;
  extensions?: string[];
}

type SameHtml = (a: string, b: string) => boolean;

const sameExactly: SameHtml = (a, b) => a === b;
const sameOnceNormalised: SameHtml = (a, b) => a === b || normaliseHtml(a) === normaliseHtml(b);

function renderTheSame(a: unknown, b: unknown, sameHtml: SameHtml): boolean {
  const [first, second] = [a, b].map((envelope) => valueAt(envelope, "result.html"));
  return typeof first === "string" && typeof second === "string" && sameHtml(first, second);
}

function sameAnswer(a: Envelope, b: Envelope, sameHtml: SameHtml): boolean {
  if (!a.ok || !b.ok) return a.ok === b.ok;
  return renderTheSame(a, b, sameHtml) || equalityKey(a.result) === equalityKey(b.result);
}

const subject: Subject = {
  unit: "file",
  toCall: (texts, like) => ({
    operation: OPERATION,
    input: { ...(like?.input as RenderInput | undefined), markdown: Object.values(texts)[0] ?? "" },
  }),
  toTexts({ input }) {
    const markdown = valueAt(input, "markdown");
    return typeof markdown === "string" ? { "input.md": markdown } : undefined;
  },
};

/** Extensions are named as cmark-gfm takes them. */
const markdownFilter: CommandConvention = async ({ operation, input }, launch) => {
  if (operation === CLAIM_OPERATION) return NO_CLAIM;
  const { markdown, extensions = [] } = input as RenderInput;
  const finished = await launch({ stdin: markdown, args: extensions.flatMap((name) => ["-e", name]) });
  if (finished.code !== 0) return unexpectedExit(finished);
  return withStdoutText(finished, (html) => answer({ ok: true, result: { html } }));
};

const judgeAnyHtml: Judge = (envelope) => match(envelope, { ok: true, result: { html: { $type: "string" } } });

function caseOf({ markdown, html, words, section, source }: Example, index: number): CaseInfo & { operation: string } {
  const extensions = [...new Set(words)].filter((word) => word !== DISABLED);
  return {
    id: String(index + 1),
    source,
    gates: gatesOf([], extensions, listOf(section)),
    operation: OPERATION,
    input: extensions.length > 0 ? { markdown, extensions } : { markdown },
    expect: { ok: true, result: { html } },
    skip: words.includes(DISABLED) ? "the spec marks this example as disabled" : undefined,
  };
}

function versionOf(text: string): string | undefined {
  const frontMatter = /^---\r?\n(.*?)^(?:\.\.\.|---)/ms.exec(text)?.[1] ?? "";
  return /^version:\s*['"]?([\w.-]+)/m.exec(frontMatter)?.[1];
}

export default defineFormat({
  name: "commonmark",
  options: { exact: "compare the HTML as it is, without the spec's normalisation" },
  load(context) {
    const exact = switchOption(context, "exact");
    const sameHtml = exact ? sameExactly : sameOnceNormalised;
    const judge: Judge = (envelope, { expect }) =>
      envelope.ok && renderTheSame(envelope, expect, sameHtml) ? [] : match(envelope, expect);
    const file = specFile(context.path);
    const text = readText(file);
    const examples = readExamples(text, displayPath(file), context.fault);
    const detail = exact ? { exact } : undefined;
    const cases = examples.map(
      (example, index) =>
        new CallCase({ ...caseOf(example, index), detail }, example.html.trim() === ANY_HTML ? judgeAnyHtml : judge),
    );
    return {
      name: "commonmark",
      version: versionOf(text),
      root: dirname(file),
      cases,
      conventions: { command: markdownFilter },
      operations: { [OPERATION]: [] },
      spec: { rules: [...new Set(examples.flatMap(({ section }) => section ?? []))] },
      sameAnswer: (a, b) => sameAnswer(a, b, sameHtml),
      subject,
    };
  },
});
