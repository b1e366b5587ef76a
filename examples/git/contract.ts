// A release tool may touch a repository only through these git commands. The host is plain git, which prints text.
import { defineContract, type Read } from "concordat/writers";

const NOTES = "refs/notes/commits";
const DEPLOYED = "refs/deploy/production";
const RACERS = ["deploy-a", "deploy-b", "deploy-c"];

const readRef = async (read: Read, ref: string): Promise<string> =>
  (await read(["for-each-ref", "--format=%(objectname)", ref])).trim();

const printsNothing = { const: "" };

export default defineContract({
  name: "git-releases",
  // The conflict is read from git's message, which must therefore be in English.
  host: { command: ["git"], output: "text", env: { LC_ALL: "C" } },

  async setup({ git }) {
    await git(["init"]);
    // By default git waits only 100 ms for another process's lock, and then reports the lock and not a conflict.
    await git(["config", "core.filesRefLockTimeout", "60000"]);
    const commits: Record<string, string> = {};
    for (const name of ["first", ...RACERS]) {
      await git(["commit", "--allow-empty", "--message", name]);
      commits[name] = (await git(["rev-parse", "HEAD"])).trim();
    }
    return commits;
  },

  actions: {
    "notes add": {
      argv: ({ commit, text }) => ({ args: ["--file", "-", commit], input: text }),
      schema: printsNothing,
      reports: () => ({ refs: [{ ref: NOTES }] }),
      readBack: async ({ params }, read) =>
        (await read(["notes", "show", params.commit])) === params.text || `${params.commit} has another note`,
    },
    tag: {
      argv: ({ name, commit }) => ({ args: [name, commit] }),
      schema: printsNothing,
      reports: ({ params }) => ({ refs: [{ ref: `refs/tags/${params.name}`, at: params.commit }] }),
      readBack: async ({ params }, read) =>
        (await readRef(read, `refs/tags/${params.name}`)) === params.commit || `no tag ${params.name} is on the commit`,
    },
    "update-ref": {
      // Git moves the ref only if it still has the old value. An empty one means that it must not exist yet.
      argv: ({ ref, commit, old }) => ({ args: ["--create-reflog", ref, commit, old] }),
      schema: printsNothing,
      reports: ({ params }) => ({ refs: [{ ref: params.ref, at: params.commit }] }),
      readBack: async ({ params }, read) =>
        (await read(["rev-list", "--walk-reflogs", params.ref])).includes(params.commit) ||
        `${params.ref} was never at ${params.commit}`,
    },
  },

  steps: [
    { id: "note", action: "notes add", params: ({ setup }) => ({ commit: setup.first, text: "Tested: all green\n" }) },
    { id: "tag", action: "tag", params: ({ setup }) => ({ name: "v1.0.0", commit: setup.first }) },
    { id: "deploy", action: "update-ref", params: ({ setup }) => ({ ref: DEPLOYED, commit: setup.first, old: "" }) },
  ],

  isRead: ([command = "", next = ""]) =>
    command === "notes" ? ["list", "show"].includes(next) : ["for-each-ref", "rev-list", "cat-file"].includes(command),

  holds: {
    ref: async ({ ref }, read) => (await readRef(read, ref)) !== "" || `there is no ref ${ref}`,
  },

  concurrent: {
    action: "update-ref",
    ids: RACERS,
    digest: (_, read) => readRef(read, DEPLOYED),
    params: ({ id, expect }, { setup }) => ({ ref: DEPLOYED, commit: setup[id], old: expect }),
    written: ({ params }) => params.commit,
    conflict({ call }) {
      const [, digest, expected] = /is at (\w+) but expected (\w+)/.exec(call.stderr) ?? [];
      return digest && expected ? { digest, expected } : undefined;
    },
  },
});
