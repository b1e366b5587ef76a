import { createHash } from "node:crypto";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { isUsageError, systemCause, UsageError } from "../../base/errors.ts";
import { isFolder } from "../../base/paths.ts";
import { firstOf } from "../../base/text.ts";
import type { Upstream } from "../../model/report.ts";
import { onExit } from "../../process/exit.ts";
import { repositoryName, withoutLogin } from "./address.ts";
import { Fetcher } from "./git.ts";
import { changesSince, manifestOf } from "./manifest.ts";

const MANIFEST = ".manifest.json";
const DRAFT = ".fetching-";
/** No fetch takes a day, so the run that made such a draft was killed. */
const ABANDONED_MS = 24 * 60 * 60 * 1000;
const MOST_CHANGES_SHOWN = 5;

/** XDG's specification says to ignore a relative path. */
function cacheFolder(): string {
  const given = process.env.XDG_CACHE_HOME;
  return join(given && isAbsolute(given) ? given : join(homedir(), ".cache"), "concordat");
}

function remove(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

function removeAbandonedDrafts(cache: string): void {
  for (const name of readdirSync(cache).filter((one) => one.startsWith(DRAFT))) {
    const madeAt = statSync(join(cache, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - madeAt > ABANDONED_MS) remove(join(cache, name));
  }
}

/** Lends `work` a folder of the cache that no other run uses, and removes it however the work ends. */
async function inDraft<T>(work: (draft: string) => Promise<T>): Promise<T> {
  const cache = cacheFolder();
  try {
    mkdirSync(cache, { recursive: true });
    removeAbandonedDrafts(cache);
    const draft = mkdtempSync(join(cache, DRAFT));
    const cancelCleanup = onExit(() => remove(draft));
    return await work(draft).finally(() => {
      cancelCleanup();
      remove(draft);
    });
  } catch (error) {
    if (isUsageError(error)) throw error;
    throw new UsageError(`Cannot write in ${cache}: ${systemCause(error)}. Set XDG_CACHE_HOME to another folder.`);
  }
}

/** One rename makes the entry, so it is whole or absent. */
function fetchEntry(entry: string, { git, commit }: Upstream, signal?: AbortSignal): Promise<void> {
  return inDraft(async (draft) => {
    const [fetched, files] = [join(draft, "entry"), join(draft, "entry", repositoryName(git))];
    await new Fetcher(join(draft, "git"), git, signal).checkOut(commit, files);
    writeFileSync(join(fetched, MANIFEST), JSON.stringify(manifestOf(files)));
    try {
      renameSync(fetched, entry);
    } catch (error) {
      // Another run has fetched the same commit meanwhile.
      if (!isFolder(entry)) throw error;
    }
  });
}

function changesIn(entry: string, files: string): string[] {
  try {
    return changesSince(JSON.parse(readFileSync(join(entry, MANIFEST), "utf8")), files);
  } catch (error) {
    return [`a part of it cannot be read (${systemCause(error)})`];
  }
}

/** The folder that holds exactly the files of that commit, which is fetched the first time. Throws `UsageError`. */
export async function checkoutOf(upstream: Upstream, signal?: AbortSignal): Promise<string> {
  const { git, commit } = upstream;
  const source = createHash("sha256").update(withoutLogin(git)).digest("hex").slice(0, 8);
  const entry = join(cacheFolder(), `${commit}-${source}`);
  if (!isFolder(entry)) await fetchEntry(entry, upstream, signal);
  const files = join(entry, repositoryName(git));
  const changes = changesIn(entry, files);
  if (changes.length === 0) return files;
  throw new UsageError(
    `The checkout of ${withoutLogin(git)} was edited, and is no longer that commit: ${firstOf(changes, MOST_CHANGES_SHOWN).join(", ")}. Save what you want to keep, and delete ${entry} to fetch it again.`,
  );
}

/** Asks the repository for the whole of a short hash. Throws `UsageError`. */
export function fullHashOf({ git, commit }: Upstream, signal?: AbortSignal): Promise<string> {
  return inDraft((draft) => new Fetcher(join(draft, "git"), git, signal).expand(commit));
}
