// A snapshot is a commit of the whole working tree, on a ref beside its branch. HEAD and the index stay as they are.
import { resolve } from "node:path";
import { git, Refusal, resolveRef } from "./store.mjs";

const REFS = "refs/chant/wip/";
const INDEX = resolve(".git/workspace.index");

const gitOnOwnIndex = (args, input) => git(args, { input, env: { ...process.env, GIT_INDEX_FILE: INDEX } });

/** The newest first. A snapshot's message is its description, as JSON. */
function snapshotsOn(ref) {
  const lines = git(["log", "--format=%H %T %s", ref]).split("\n");
  return lines.map((line) => {
    const [commit, tree, ...description] = line.split(" ");
    return { commit, tree, ...JSON.parse(description.join(" ")) };
  });
}

function currentBranch() {
  const ref = REFS + git(["symbolic-ref", "--short", "HEAD"]);
  return { ref, snapshots: resolveRef(ref) ? snapshotsOn(ref) : [] };
}

function workingTree() {
  gitOnOwnIndex(["read-tree", "HEAD"]);
  gitOnOwnIndex(["add", "--all"]);
  return gitOnOwnIndex(["write-tree"]);
}

function addSnapshot({ ref, snapshots: [tip] }, tree, description) {
  const commit = git(["commit-tree", tree, ...(tip ? ["-p", tip.commit] : []), "-m", JSON.stringify(description)]);
  git(["update-ref", ref, commit, tip?.commit ?? ""]);
  return { commit, tree, ...description };
}

export function save({ label = null, by = null }) {
  const branch = currentBranch();
  return { ref: branch.ref, snapshot: addSnapshot(branch, workingTree(), { kind: "save", label, by }), paths: [] };
}

/** Saves the working tree first, unless the newest snapshot has it, so that a restore can be undone. */
export function restore({ snapshot: commit, by = null }) {
  const branch = currentBranch();
  const snapshot = branch.snapshots.find((one) => one.commit === commit);
  if (!snapshot) throw new Refusal("snapshot-not-found", `${branch.ref} has no snapshot ${commit}`);
  const tree = workingTree();
  const [tip] = branch.snapshots;
  const checkpoint = tip.tree === tree ? tip : addSnapshot(branch, tree, { kind: "pre-restore", label: null, by });
  const paths = git(["diff-tree", "-r", "-z", "--name-only", tree, snapshot.tree]).split("\0").filter(Boolean);
  if (paths.length > 0) gitOnOwnIndex(["read-tree", "--reset", "-u", snapshot.tree]);
  return { ref: branch.ref, snapshot, checkpoint: { snapshot: checkpoint }, paths };
}

export function list() {
  const refs = git(["for-each-ref", "--format=%(refname)", REFS]).split("\n").filter(Boolean);
  return { branches: refs.map((ref) => ({ branch: ref.slice(REFS.length), ref, snapshots: snapshotsOn(ref) })) };
}
