import { formatBytes } from "../../base/limits.ts";
import { decodeUtf8 } from "../../base/utf8.ts";
import { describeExit } from "../../process/child.ts";
import { runToEnd } from "../../process/run-to-end.ts";
import { TimeoutError } from "../errors.ts";
import { documentLimits } from "../limits.ts";
import type { Scope } from "../scope.ts";
import { withPrinted } from "./printed.ts";

export interface Command {
  language: string;
  code: string;
  /** The command is killed when this ends. */
  scope: Scope;
  /** In place of the program that the language names. @internal */
  launch?: Launch;
}

export interface Launch {
  command: readonly string[];
  cwd?: string;
  env?: Record<string, string | undefined>;
}

export interface CommandResult {
  exitCode: number;
  stdout: string;
  /** Only the last of it. */
  stderr: string;
  /** `stdout` is not what was printed, since that was not UTF-8. @internal */
  isBinary?: boolean;
}

export function wordsFor(language: string, code: string): string[] {
  if (language === "bash" || language === "sh") return ["bash", "-c", code];
  if (language === "python" || language === "py") return ["python", "-c", code];
  return ["js", "javascript", "node"].includes(language) ? [process.execPath, "-e", code] : [language, "-c", code];
}

export function launchOf({ language, code, launch }: Command): Launch {
  return launch ?? { command: wordsFor(language, code) };
}

export async function runCommand(request: Command): Promise<CommandResult> {
  const { scope } = request;
  const { command, cwd, env } = launchOf(request);
  const maxBytes = documentLimits.outputLength;
  scope.throwIfHalted();
  const running = runToEnd(command, { cwd, env, maxBytes, signal: scope.signal });
  const forget = scope.defer(async () => {
    const { stdout, stderr } = await running;
    const { reason } = scope.signal;
    // A timeout's error is made before the command is killed, and shown only after this cleanup.
    if (reason instanceof TimeoutError)
      reason.message = withPrinted(reason.message, { stdout: String(stdout), stderr: String(stderr) });
  });
  const { end, stdout, stderr } = await scope.race(running);
  forget();
  if (end.kind === "unstarted") throw new Error(`${command[0]} could not be started: ${end.cause}`);
  if (end.kind === "signal")
    throw new Error(withPrinted(describeExit(end).message, { stdout: String(stdout), stderr: String(stderr) }));
  if (end.kind !== "code") throw new Error(`the command printed more than the limit of ${formatBytes(maxBytes)}`);
  const text = decodeUtf8(stdout);
  return {
    exitCode: end.code,
    stdout: text ?? "",
    stderr: String(stderr),
    ...(text === undefined && { isBinary: true }),
  };
}
