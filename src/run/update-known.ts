import { groupBy, groupByEach } from "../base/collections.ts";
import { isFile } from "../base/paths.ts";
import type { Problem } from "../base/problem.ts";
import { firstOf } from "../base/text.ts";
import type { CaseInfo } from "../model/case.ts";
import { PLACEHOLDER_REASON } from "../report/describe.ts";
import { withFileLock } from "./file-lock.ts";
import type { Observations } from "./known-failures.ts";
import { type Ending, excuses, KnownIndex } from "./known-index.ts";
import { type KnownEntry, readKnownList, type WrittenEntry } from "./known-list.ts";
import { type KnownEdit, rewriteKnownList } from "./rewrite-known.ts";

export interface KnownUpdate extends Observations {
  cases: readonly CaseInfo[];
  /** False where the suite broke off or is part of another, so that an entry without a case may be for one that was not reached. */
  areAllCases: boolean;
}

const MOST_IDS_NAMED = 5;

function entryFor(id: string, reason: string, { status, step, stepName }: Ending): WrittenEntry {
  return { id, reason, status: status as WrittenEntry["status"], step: stepName ?? step };
}

function planEdit(entries: readonly KnownEntry[], { cases, areAllCases, passed, toExcuse }: KnownUpdate): KnownEdit {
  const list = new KnownIndex(entries, cases);
  const covered = groupByEach(
    cases.map(({ id }) => id),
    (id) => list.covering(id),
  );
  const unexcused = new Map(
    [...toExcuse].filter(([id, ending]) => !list.entriesFor(id).some((entry) => excuses(entry, ending))),
  );
  const toAdd = new Map(unexcused);
  const successorsOf = (entry: KnownEntry): KnownEntry | WrittenEntry[] => {
    const ids = covered.get(entry.id);
    if (!ids) return areAllCases ? [] : entry;
    if (entry.flaky) return entry;
    const [only = ""] = ids;
    const isOnlyEntry = ids.length === 1 && list.idsOf(only).includes(entry.id) && list.entriesFor(only).length === 1;
    const changed = isOnlyEntry && unexcused.get(only);
    if (changed) {
      toAdd.delete(only);
      return [entryFor(only, entry.reason, changed)];
    }
    if (!ids.some((id) => passed.has(id))) return entry;
    const stillNeeds = (id: string): boolean =>
      !passed.has(id) && !unexcused.has(id) && list.entriesFor(id).includes(entry);
    return ids.filter(stillNeeds).map((id) => ({ ...entry, id }));
  };
  const successors = entries.map(successorsOf);
  return { successors, added: [...toAdd].map(([id, ending]) => entryFor(id, PLACEHOLDER_REASON, ending)) };
}

function droppedReasons(file: string, entries: readonly KnownEntry[], { successors }: KnownEdit): Problem[] {
  const dropped = entries.filter(
    ({ reason }, index) => reason !== PLACEHOLDER_REASON && [successors[index]].flat().length === 0,
  );
  return [...groupBy(dropped, ({ reason }) => reason)].map(([reason, group]) => {
    const ids = firstOf(
      group.map(({ id }) => `"${id}"`),
      MOST_IDS_NAMED,
    );
    return { kind: "known-dropped", message: `${file}: dropped ${ids.join(", ")}, with the reason: ${reason}` };
  });
}

/** Applies what a run saw to the list as it is now, which another run may have changed. Tells each reason that it drops. */
export function updateKnownList(file: string, update: KnownUpdate): Promise<Problem[]> {
  return withFileLock(file, async () => {
    const entries = isFile(file) ? await readKnownList(file) : [];
    const edit = planEdit(entries, update);
    rewriteKnownList(file, edit);
    return droppedReasons(file, entries, edit);
  });
}
