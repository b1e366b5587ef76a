import { existsSync, realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
import { CLAIM_OPERATION, failure } from "../../model/adapter.ts";
import type { CommandConvention, Finished, Launch, TransportHooks } from "../../model/transport-hooks.ts";

// An interpreter that cannot find its script exits non-zero, which a convention may take for a rejection of the input.

export interface CheckedCommand {
  words: readonly string[];
  cwd: string;
}

/** What the command has done in one kind of place: its own folder, or those that the convention chooses. */
interface Trial {
  hasStarted: boolean;
  first?: Finished;
  behaviour?: string;
  /** Whether the samples passed on that behaviour. */
  verdicts: Set<boolean>;
  /** The claim was asked with a launch, and no program takes that for an invalid input. */
  hasClaim?: boolean;
}

const NOT_LAUNCHED = new Error("the command is known to start");

/** All that a process showed, but for its folder, and for numbers, which may be times. */
function behaviourOf({ code, stdout, stderr }: Finished, cwd: string | undefined): string {
  const printed = `${stdout}\n${stderr}`;
  return `${code}\n${(cwd === undefined ? printed : printed.replaceAll(realpathSync(cwd), "")).replace(/\d+/g, "")}`;
}

/** The arguments that might name a script, a module or a class, and are no file. */
function unfoundWords({ words, cwd }: CheckedCommand): string[] {
  return words.slice(1).filter((word) => /^[^\s-]\S*$/.test(word) && !existsSync(resolve(cwd, word)));
}

function whyNeverStarts({ first, verdicts, hasClaim }: Trial, command: CheckedCommand): string | undefined {
  if (!first || verdicts.size === 0) return undefined;
  const printed = `${first.stdout}\n${first.stderr}`;
  const isNamed = (word: string): boolean =>
    new RegExp(`(?<![\\w-])${basename(word).replace(/\W/g, "\\$&")}(?![\\w-])`).test(printed);
  const named = unfoundWords(command).find(isNamed);
  const alike = `it exits with code ${first.code} and the same output whatever it is given`;
  const wayOut = verdicts.has(false) ? "" : ". If it does run, add a case that it must accept";
  if (named !== undefined) return `${alike}, and seems not to find "${named}"${wayOut}`;
  const wouldPass = verdicts.has(true) && (verdicts.has(false) || (hasClaim && printed.trim() !== ""));
  return wouldPass ? `${alike}, so its rejections prove nothing${wayOut}` : undefined;
}

/**
 * Once the claim is answered, tries samples until the command exits 0 or treats two differently. One that does neither has not
 * started, if that would pass some samples and fail others, or if it complains of one of its own arguments.
 */
export function withStartCheck(
  convention: CommandConvention,
  samplesOf: TransportHooks["samples"],
  command: CheckedCommand,
): CommandConvention {
  return async (call, launch) => {
    if (call.operation !== CLAIM_OPERATION) return convention(call, launch);
    const [atHome, elsewhere] = [0, 1].map((): Trial => ({ hasStarted: false, verdicts: new Set() })) as [Trial, Trial];
    let current: Trial | undefined;
    const observe = async (how: Launch): Promise<Finished> => {
      const trial = (current = how.cwd === undefined ? atHome : elsewhere);
      // A crash or a hang is no rejection, and is left for the cases to show.
      const hadStarted = trial.hasStarted;
      trial.hasStarted = true;
      const finished = await launch(how);
      const behaviour = behaviourOf(finished, how.cwd);
      trial.hasStarted = hadStarted || finished.code === 0 || behaviour !== (trial.behaviour ??= behaviour);
      trial.first ??= finished;
      return finished;
    };
    const claim = await convention(call, observe);
    if (current) current.hasClaim = true;
    const samples = claim.kind === "error" ? [] : ((await samplesOf?.()) ?? []);
    if (!samples.some(({ isRejected }) => isRejected) && unfoundWords(command).length === 0) return claim;
    const sample = (how: Launch): Promise<Finished> =>
      (how.cwd === undefined ? atHome : elsewhere).hasStarted ? Promise.reject(NOT_LAUNCHED) : observe(how);
    for (const { call: sent, passes } of samples) {
      current = undefined;
      const reply = await convention(sent, sample).catch(() => undefined);
      const trial = current as Trial | undefined;
      if (trial && !trial.hasStarted) trial.verdicts.add(reply?.kind === "answer" && (await passes(reply.envelope)));
    }
    for (const trial of [atHome, elsewhere]) {
      const why = trial.hasStarted ? undefined : whyNeverStarts(trial, command);
      const moved = trial === elsewhere ? ". This suite runs it in another folder, so make its paths absolute" : "";
      if (why) return failure("protocol", why + moved, trial.first?.stderr);
    }
    return claim;
  };
}
