import { posix } from "node:path";
import { actionOf, type Contract, isRead, type Reported, type Write } from "../contract.ts";
import { askContract, type Fault, faultsOf, showCall } from "../fault.ts";
import type { Observation } from "../recorder.ts";
import { type Change, objectOf } from "../snapshot.ts";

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
function unexcused({ files, filesByHand, refs }: Observation, reported: Reported, why: string): Fault[] {
  const reportedFiles = new Set(reported.files?.map((path) => posix.normalize(String(path))));
  const fileFault = (change: Change, ending: string): Fault => ({
    subject: `the file ${change.name}`,
    message: `${whatHappened(change)} ${ending}`,
  });
  const refFaults = (change: Change): Fault[] => {
    const reports = (reported.refs ?? []).filter(({ ref }) => ref === change.name);
    // An `at` that is there but undefined comes from a field that the output lacks, and must not mean "anywhere".
    if (reports.some((report) => !("at" in report) || (change.to && report.at === objectOf(change.to)))) return [];
    const ending = reports[0] ? `but the output reports it at ${reports[0].at}` : why;
    return [{ subject: `the ref ${change.name}`, message: `${howItMoved(change)} ${ending}` }];
  };
  return [
    ...filesByHand.map((change) => fileFault(change, "by the writer itself, outside any call of the host")),
    ...files.filter(({ name }) => !reportedFiles.has(name)).map((change) => fileFault(change, why)),
    ...(refs?.flatMap(refFaults) ?? [{ subject: "the repository", message: "can no longer be read by git" }]),
  ];
}

/** Only what the host's own output reports may change, and only while the host runs. */
export async function checkChanges(contract: Contract, seen: Observation, writes: readonly Write[]): Promise<Fault[]> {
  const reported = await askContract("reports", (): Reported => {
    const all = writes.map((write) => actionOf(contract, write.action).reports?.(write) ?? {});
    return { files: all.flatMap(({ files = [] }) => files), refs: all.flatMap(({ refs = [] }) => refs) };
  });
  return [...faultsOf(reported), ...unexcused(seen, reported.ok ? reported.value : {}, "but is not reported")];
}

/** Outside `write()`, a writer may only read. */
export function checkOnlyReads(contract: Contract, subject: string, seen: Observation): Fault[] {
  const writes = seen.calls.filter(({ argv }) => !isRead(contract, argv));
  return [
    ...writes.map(({ argv }) => ({ subject, message: `made a call that is not a read: ${showCall(argv)}` })),
    ...unexcused(seen, {}, `during ${subject}`),
  ];
}
