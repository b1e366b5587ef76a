import { posix } from "node:path";
import type { Change } from "../../files/snapshot.ts";
import { callContract, RETURNS, writesAmong } from "../call-contract.ts";
import { actionOf, type Contract, nameInAction, type PrintedWrite, type ReportedChanges } from "../contract.ts";
import { type ContractProblem, showCall, violation } from "../problem.ts";
import type { WriterActivity } from "../recorder.ts";
import { objectOf } from "../snapshot.ts";

function whatHappened({ from, to }: Change): string {
  if (from === undefined) return "was added";
  return to === undefined ? "was removed" : "was changed";
}

function howItMoved({ from, to }: Change): string {
  const short = (value: string): string => value.replace(/^([0-9a-f]{12})[0-9a-f]+/, "$1");
  if (to === undefined) return "was deleted";
  return from === undefined ? `was created at ${short(to)}` : `moved from ${short(from)} to ${short(to)}`;
}

/** Every change but the reported ones. `why` ends each sentence. */
function unexcused(
  { files, filesChangedByWriter, refs }: WriterActivity,
  reported: ReportedChanges,
  why: string,
): ContractProblem[] {
  const reportedFiles = new Set(reported.files?.map((path) => posix.normalize(path)));
  const fileProblem = (change: Change, ending: string): ContractProblem =>
    violation(`the file ${change.name} ${whatHappened(change)} ${ending}`);
  const refProblems = (change: Change): ContractProblem[] => {
    const reports = (reported.refs ?? []).filter(({ ref }) => ref === change.name);
    if (reports.some(({ at }) => at === undefined || at === objectOf(change.to))) return [];
    const ending = reports[0] ? `but the output reports it at ${reports[0].at}` : why;
    return [violation(`the ref ${change.name} ${howItMoved(change)} ${ending}`)];
  };
  return [
    ...filesChangedByWriter.map((change) => fileProblem(change, "by the writer itself, outside any call of the host")),
    ...files.filter(({ name }) => !reportedFiles.has(name)).map((change) => fileProblem(change, why)),
    ...(refs?.flatMap(refProblems) ?? [violation("the repository can no longer be read by git")]),
  ];
}

/** Only what the host's own output reports may change, and only while the host runs. */
export async function checkChanges(
  contract: Contract,
  activity: WriterActivity,
  writes: readonly PrintedWrite[],
): Promise<ContractProblem[]> {
  const all: ReportedChanges[] = [];
  for (const write of writes) {
    const action = actionOf(contract, write.action);
    const reported = await callContract(contract, nameInAction(write.action, "reports"), RETURNS.reports, () =>
      action.reports ? action.reports(write) : {},
    );
    // Without the report, every change would be blamed on the writer.
    if (!reported.ok) return [reported.error];
    all.push(reported.value);
  }
  const reported = { files: all.flatMap(({ files = [] }) => files), refs: all.flatMap(({ refs = [] }) => refs) };
  return unexcused(activity, reported, "but is not reported");
}

/** Outside `write()`, a writer may only read. */
export async function checkOnlyReads(
  contract: Contract,
  subject: string,
  activity: WriterActivity,
): Promise<ContractProblem[]> {
  const writes = await writesAmong(contract, activity.calls);
  return [
    ...writes.map(({ argv }) => violation(`${subject} made a call that is not a read: ${showCall(argv)}`)),
    ...unexcused(activity, {}, `during ${subject}`),
  ];
}
