import { isRecord, keysOf, parsePath, recordOf } from "../../base/json.ts";
import { REDACTED } from "../../model/adapter.ts";
import type { CaseInfo, Mismatch } from "../../model/case.ts";
import type { Target } from "../../model/implementation.ts";
import type { CaseRecord } from "../../model/report.ts";
import type { Result } from "../../model/result.ts";
import { Secrets } from "./secrets.ts";

// The parts of a run without their secrets. Each is hidden field by field, so that no secret can rename a field of ours.

/** The fields of a case that may hold what a suite's module took from elsewhere. */
export const CASE_CONTENT = ["input", "expect", "detail", "steps", "script", "note", "skip"] as const;

const PLACE = /(?:^|\.)(headers|query)(?:\.([^.[\]]+))?(?:\[\d+\])?$/;

/** For showing a target before any run has its secrets. */
export function targetHider(target: Target): Secrets["hideInLog"] {
  const text = "command" in target ? target.command.join(" ") : "address" in target ? target.address : "";
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([, value = ""]) => text.includes(value)));
  const secrets = new Secrets({ inherited });
  secrets.addImplementation({ target });
  return secrets.hideInLog;
}

/** For a refusal that quotes the command line or a variable, which may come before any run has its secrets. */
export function hideArguments(message: string, args: readonly string[]): string {
  const secrets = new Secrets();
  secrets.addImplementation({ target: { kind: "command", command: [...args] } });
  return secrets.hideInLog(message);
}

/** A mismatch holds a value without the message around it, so only its path tells that it stood in a secret's place. */
function hideAt(path: string, value: unknown, secrets: Secrets): unknown {
  const key = secrets.readsCalls ? parsePath(path)?.find(secrets.coverageOf) : undefined;
  const [, field = key, name] = (secrets.hasMessages && PLACE.exec(path)) || [];
  if (field === undefined) return secrets.hide(value);
  const [hidden] = Object.values(secrets.hide({ [field]: name === undefined ? value : { [name]: value } }));
  return name === undefined ? hidden : Object.values(hidden as object)[0];
}

function hideMismatch(mismatch: Mismatch, answer: unknown, secrets: Secrets): Mismatch {
  const { path, expected, actual, message } = mismatch;
  const isLeftOut =
    path === "result.base64" && isRecord(answer) && isRecord(answer.result) && answer.result.base64 === REDACTED;
  return {
    ...mismatch,
    path: secrets.hide(path),
    expected: hideAt(path, expected, secrets),
    actual: isLeftOut ? REDACTED : hideAt(path, actual, secrets),
    message: secrets.hide(message),
  };
}

export function hideReason<Reason extends { message: string; stderr?: string }>(
  reason: Reason,
  secrets: Secrets,
): Reason {
  const [message, stderr] = [secrets.hideInLog(reason.message), secrets.hideInLog(reason.stderr)];
  return message === reason.message && stderr === reason.stderr ? reason : { ...reason, message, stderr };
}

export function hideResult(result: Result, secrets: Secrets): Result {
  if (secrets.isEmpty) return result;
  const { mismatches, reason, transcript, stderr } = result;
  const answer = secrets.hide(result.answer);
  const hidden = { ...result };
  if (answer !== result.answer) Object.assign(hidden, { answer, redacted: true });
  if (mismatches) hidden.mismatches = mismatches.map((mismatch) => hideMismatch(mismatch, answer, secrets));
  if (reason) hidden.reason = hideReason(reason, secrets);
  if (stderr) hidden.stderr = secrets.hideInLog(stderr);
  if (transcript)
    hidden.transcript = transcript.map(({ input, answer, unanswered, ...entry }) => ({
      ...entry,
      input: secrets.hide(input),
      ...(unanswered === undefined ? { answer: secrets.hide(answer) } : { unanswered: secrets.hideInLog(unanswered) }),
    }));
  return hidden;
}

/** Most reporters read little of most cases, so a field is searched only when it is read. */
export function hideCase<Info extends CaseInfo>(testCase: Info, secrets: Secrets): Info {
  if (secrets.isEmpty) return testCase;
  return new Proxy({} as Info, {
    get(_, key) {
      const value = Reflect.get(testCase, key);
      return (CASE_CONTENT as readonly unknown[]).includes(key) ? secrets.hide(value) : value;
    },
    has: (_, key) => key in testCase,
    ownKeys: () => Reflect.ownKeys(testCase),
    getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
  });
}

/** The record keeps the hash of the case as it ran. */
export function hideRecord(record: CaseRecord, secrets: Secrets): CaseRecord {
  let hidden = record;
  for (const field of CASE_CONTENT) {
    const value = secrets.hide(record[field]);
    if (value !== record[field]) hidden = { ...hidden, [field]: value, redacted: true };
  }
  return hidden;
}

function isHidden(value: unknown): boolean {
  return typeof value === "string" && value.includes(REDACTED);
}

/** `hidden`, with each text in which something was hidden taken from the same place in `original`. */
export function restored(hidden: unknown, original: unknown): unknown {
  if (isHidden(hidden)) return original;
  if (Array.isArray(hidden) && Array.isArray(original))
    return hidden.map((item, index) => restored(item, original[index]));
  if (!isRecord(hidden) || !isRecord(original)) return hidden;
  const originalKeys = keysOf(original);
  return recordOf(
    keysOf(hidden).map((key, index) => {
      const name = isHidden(key) ? (originalKeys[index] ?? key) : key;
      return [name, restored(hidden[key], original[name])];
    }),
  );
}
