import { join } from "node:path";
import { parseJson } from "../../base/parse-json.ts";
import { answer, type Call, CLAIM_OPERATION, type Reply } from "../../model/adapter.ts";
import type { CommandConvention, Finished, Launch, TransportHooks } from "../../model/transport-hooks.ts";
import type { CallCase } from "../call-case.ts";
import { lastLine, withStdoutText } from "../plain-command.ts";
import { claimFrom } from "./claim.ts";
import { makeCopies, withTemporaryFolder } from "./copies.ts";
import type { CommandInput } from "./input.ts";

const MANIFEST: Call = { operation: "manifest", input: { args: [], files: {} } };

/** Text that should have been JSON and is not stays text, for the judge to explain. */
function printed(text: string, output: CommandInput["output"]): { json?: unknown; stdout?: string } {
  try {
    return output === "json" ? { json: parseJson(text) } : { stdout: text };
  } catch {
    return { stdout: text };
  }
}

function toReply(finished: Finished, output: CommandInput["output"]): Reply {
  const { code, stderr } = finished;
  const reply = (more: object): Reply => {
    const result = { exit_code: code, ...more };
    return answer(code === 0 ? { ok: true, result } : { ok: false, error: lastLine(stderr), result });
  };
  return output === "none" ? reply({}) : withStdoutText(finished, (text) => reply(printed(text, output)));
}

/** Runs `IMPLEMENTATION COMMAND ARGS…` in the suite's root, on copies of its inputs. */
function runCall(
  { operation, input }: Call,
  root: string,
  launch: (how: Launch) => Promise<Finished>,
): Promise<Finished> {
  const commandInput = input as CommandInput;
  return withTemporaryFolder(async (copies) => {
    const cwd = await makeCopies(commandInput, root, copies);
    const words = commandInput.args.map((arg) => (typeof arg === "string" ? arg : join(copies, arg.file)));
    return launch({ args: [operation, ...words], cwd });
  });
}

export function subcommands(root: string, cases: readonly CallCase[]): TransportHooks {
  const hasProfiles = cases.some(({ gates }) => gates.profile !== undefined);
  const command: CommandConvention = async (call, launch) =>
    call.operation === CLAIM_OPERATION
      ? claimFrom(await runCall(MANIFEST, root, launch), hasProfiles)
      : toReply(await runCall(call, root, launch), (call.input as CommandInput).output);
  return { command, claimIsOptional: !hasProfiles };
}
