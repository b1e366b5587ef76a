// The ledger is one file of JSON lines on a branch of its own, which is never checked out.
import { git, now, resolveRef } from "./store.mjs";

const BRANCH = "refs/heads/chant/lifecycle";
const FILE = "ledger.jsonl";

/** The entries so far, and a way to add one that fails if the branch has moved since. */
export function openLedger() {
  const tip = resolveRef(BRANCH);
  const lines = tip ? git(["cat-file", "blob", `${tip}:${FILE}`]).split("\n") : [];
  return {
    entries: lines.map((line) => JSON.parse(line)),
    append(entry) {
      const content = [...lines, JSON.stringify({ ...entry, at: now() }), ""].join("\n");
      const blob = git(["hash-object", "-w", "--stdin"], { input: content });
      const tree = git(["mktree"], { input: `100644 blob ${blob}\t${FILE}\n` });
      const commit = git(["commit-tree", tree, ...(tip ? ["-p", tip] : []), "-m", entry.event]);
      git(["update-ref", BRANCH, commit, tip]);
      return { path: FILE, commit };
    },
  };
}
