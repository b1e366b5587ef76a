import { availableParallelism } from "node:os";
import { startDeadline } from "../../base/deadline.ts";
import { messageOf } from "../../base/errors.ts";
import { formatDuration } from "../../base/units.ts";
import { CLAIM_OPERATION, type ErrorReason, exitedWith, failureFrom, type Reply } from "../../model/adapter.ts";
import type { CommandConvention, Finished, Launch } from "../../model/transport-hooks.ts";
import { describeExit } from "../../process/child.ts";
import { anchorCommand, environmentWith } from "../../process/command.ts";
import { runToEnd } from "../../process/run-to-end.ts";
import { decodeBody, encodeRequest, overLimit } from "../wire.ts";
import type { Connection, ConnectionEvents, Transport, TransportOptions } from "./transport.ts";

class LaunchFailure {
  readonly reason: ErrorReason;

  constructor(reason: ErrorReason) {
    this.reason = reason;
  }
}

/** The `exec:` protocol. Each process sees one request, so its id is always 1. */
export const envelopeConvention: CommandConvention = async (call, launch) => {
  const { code, stdout, stderr } = await launch({ stdin: encodeRequest(1, call) });
  const reply = code === 0 ? decodeBody(stdout) : failureFrom(exitedWith(code));
  return reply.kind === "error" ? failureFrom(reply.reason, stderr) : reply;
};

/** How a plain command is asked for its claim. */
interface Start {
  claimIsOptional?: boolean;
  /** The start may take several launches, and each has this long. */
  launchTimeoutMs?: number;
}

const MOST_LAUNCHES_IN_A_START = 1000;

/** One process for each call, started as the convention says. */
export function execTransport(
  command: readonly string[],
  convention: CommandConvention,
  options: TransportOptions,
  { claimIsOptional = false, launchTimeoutMs }: Start = {},
): Transport {
  const { cwd, maxAnswerBytes: maxBytes } = options;
  const env = environmentWith(options.env);
  let hasStarted = false;
  const connect = (events: ConnectionEvents): Connection => {
    const killer = new AbortController();
    let working: Promise<void> | undefined;
    let stderr = "";
    const launch = async (how: Launch, signal = killer.signal): Promise<Finished> => {
      const words = how.cwd === undefined ? command : anchorCommand(command, cwd);
      const { end, ...output } = await runToEnd([...words, ...(how.args ?? [])], {
        env: how.env ? { ...env, ...how.env } : env,
        cwd: how.cwd ?? cwd,
        stdin: how.stdin ?? "",
        maxBytes,
        signal,
      });
      stderr = output.stderr.toString();
      hasStarted ||= end.kind !== "unstarted";
      if (end.kind === "code") return { code: end.code, stdout: output.stdout, stderr };
      if (end.kind === "signal" || end.kind === "unstarted") throw new LaunchFailure(describeExit(end));
      throw new LaunchFailure(
        end.kind === "over-limit" ? overLimit(maxBytes) : { kind: "not-run", message: "the call was abandoned" },
      );
    };
    const launchInStart = async (how: Launch): Promise<Finished> => {
      if (launchTimeoutMs === undefined) return launch(how);
      const overdue = new AbortController();
      const cancel = startDeadline(launchTimeoutMs, () => overdue.abort());
      try {
        return await launch(how, AbortSignal.any([killer.signal, overdue.signal]));
      } catch (error) {
        if (!overdue.signal.aborted) throw error;
        throw new LaunchFailure({ kind: "timeout", message: `no answer within ${formatDuration(launchTimeoutMs)}` });
      } finally {
        cancel();
      }
    };
    const failed = (error: unknown): Reply =>
      failureFrom(
        error instanceof LaunchFailure ? error.reason : { kind: "protocol", message: messageOf(error) },
        stderr,
      );
    return {
      send(id, call) {
        stderr = "";
        working = convention(call, call.operation === CLAIM_OPERATION ? launchInStart : (how) => launch(how))
          .catch(failed)
          .then((reply) => events.reply(id, reply));
      },
      evidence: () => stderr,
      async kill() {
        killer.abort();
        // The convention may have files to remove.
        await working;
      },
    };
  };
  return {
    workers: options.jobs ?? availableParallelism(),
    depth: 1,
    longLived: false,
    startTimeoutMs: launchTimeoutMs && launchTimeoutMs * MOST_LAUNCHES_IN_A_START,
    claimIsOptional: ({ kind }) => claimIsOptional && hasStarted && (kind === "timeout" || kind === "crash"),
    connect,
  };
}
