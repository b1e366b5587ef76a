import { messageOf } from "../../base/errors.ts";
import { equalityKey, stringify, valueAt } from "../../base/json.ts";
import { parseJson, whyNotJson } from "../../base/parse-json.ts";
import { preview } from "../../base/text.ts";
import { decodeUtf8 } from "../../base/utf8.ts";
import { match } from "../../match/match.ts";
import { answer, type Call, CLAIM_OPERATION, type Envelope } from "../../model/adapter.ts";
import type { Subject } from "../../model/agreement-hooks.ts";
import type { CommandConvention, Finished, Sample } from "../../model/transport-hooks.ts";
import type { Judge } from "../call-case.ts";
import { lastLine, NO_CLAIM, unexpectedExit } from "../plain-command.ts";
import { sampleOf } from "../samples.ts";
import { readToml } from "./read-toml.ts";
import { compareTagged } from "./tagged.ts";

export const DECODE = "decode";
export const ENCODE = "encode";

const REJECTION_CODE = 1;
const PLAINEST_DOCUMENTS = ["a = 1\n", ""];

/** Exit 0 accepts the input whatever was printed, so an invalid case fails even where the output is `unreadable`. */
function accepted(operation: string, { stdout }: Finished): Envelope {
  const text = decodeUtf8(stdout);
  if (text === undefined) return { ok: true, unreadable: "stdout is not UTF-8" };
  try {
    return { ok: true, result: operation === ENCODE ? { toml: text } : parseJson(text) };
  } catch (error) {
    return { ok: true, unreadable: `stdout is not JSON (${whyNotJson(error)}): ${preview(text)}` };
  }
}

/** What every decoder accepts, for a suite that may hold only invalid tests. */
export function plainestDocuments(version: string): Sample[] {
  return PLAINEST_DOCUMENTS.map((text) => sampleOf(decoding(text, version), false));
}

/** toml-test's decoders and encoders. */
export const tomlFilter: CommandConvention = async ({ operation, input }, launch) => {
  if (operation === CLAIM_OPERATION) return NO_CLAIM;
  const stdin = operation === ENCODE ? stringify(valueAt(input, "tagged")) : bytesIn(input);
  const finished = await launch({ stdin });
  if (finished.code === 0) return answer(accepted(operation, finished));
  if (finished.code !== REJECTION_CODE) return unexpectedExit(finished);
  return answer({ ok: false, error: lastLine(finished.stderr) || "rejected" });
};

function decoding(text: string, version: string): Call {
  return { operation: DECODE, input: { base64: Buffer.from(text).toString("base64"), version } };
}

function bytesIn(input: unknown): Buffer {
  return Buffer.from(String(valueAt(input, "base64")), "base64");
}

/** The document in an answer, as tagged JSON. Throws when an encoder wrote no TOML. */
function documentIn({ result }: Envelope, { operation, input }: Call): unknown {
  if (operation !== ENCODE) return result;
  const toml = valueAt(result, "toml");
  if (typeof toml !== "string") throw new Error("expected text");
  return readToml(toml, String(valueAt(input, "version")));
}

export const judgeValid: Judge = (envelope, testCase) => {
  if (!envelope.ok) return match(envelope, { ok: true });
  if (typeof envelope.unreadable === "string")
    return { mismatches: [], error: { kind: "protocol", message: envelope.unreadable } };
  let document: unknown;
  try {
    document = documentIn(envelope, testCase);
  } catch (error) {
    const message = `is not TOML (${messageOf(error).split("\n", 1)[0]})`;
    return [{ path: "result.toml", actual: valueAt(envelope, "result.toml"), message }];
  }
  return compareTagged(document, valueAt(testCase.expect, "result"), ["result"]);
};

export function sameAnswer(a: Envelope, b: Envelope, call: Call): boolean {
  if (!a.ok || !b.ok) return a.ok === b.ok;
  if (equalityKey(a) === equalityKey(b)) return true;
  try {
    return a.result !== undefined && compareTagged(documentIn(a, call), documentIn(b, call)).length === 0;
  } catch {
    return false;
  }
}

/** For `agree`: any text is a document to decode. */
export function documents(version: string): Subject {
  return {
    unit: "file",
    toCall: (texts) => decoding(Object.values(texts)[0] ?? "", version),
    toTexts({ operation, input }) {
      if (operation !== DECODE) return undefined;
      const text = decodeUtf8(bytesIn(input));
      return text === undefined ? undefined : { "input.toml": text };
    },
  };
}
