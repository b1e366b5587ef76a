import { setMaxListeners } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { systemCause, UsageError } from "../base/errors.ts";
import { onExit } from "../process/exit.ts";
import { noteTemporaryPath } from "../process/temporary-paths.ts";

/** Git reads the user's ignore and attributes files even when it reads no configuration, unless it is told of others. */
const GIT_CONFIG = `[user]
name = Concordat
email = concordat@example.invalid
[init]
defaultBranch = main
[core]
excludesFile =
attributesFile =
[gc]
auto = 0
[maintenance]
auto = false
`;

function removeFolder(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}

/** The temporary folders of one run. They go when it ends, and when the process does. */
export class Workspace {
  readonly dir: string;
  readonly stateDir: string;
  readonly inputs: string;
  /** Tells a writer in another process where to call the host. */
  readonly addressFile: string;
  /** The whole environment of the host and of git. */
  readonly env: NodeJS.ProcessEnv;
  readonly #removal = new AbortController();
  /** Each with the function that takes it off the paths to remove at a forced end. */
  readonly #folders = new Map<string, () => void>();
  readonly #cancelOnExit = onExit(() => this.remove());

  /** Throws `UsageError`. */
  constructor(hostEnv: Readonly<Record<string, string>> = {}) {
    // Each running process listens, and a writer may start any number of them.
    setMaxListeners(0, this.signal);
    try {
      // Each has a random name of its own, so that the two that a writer sees do not lead to the third.
      const root = this.#newFolder("workspace");
      const writerRoot = this.#newFolder("writer");
      this.stateDir = join(writerRoot, "state");
      this.addressFile = join(writerRoot, "host-address");
      this.inputs = this.#newFolder("inputs");
      this.dir = join(root, "workspace");
      mkdirSync(this.dir);
      mkdirSync(this.stateDir);
      mkdirSync(join(root, "template"));
      writeFileSync(join(root, "gitconfig"), GIT_CONFIG);
    } catch (error) {
      this.remove();
      throw new UsageError(`cannot make a workspace in ${tmpdir()}: ${systemCause(error)}. Point TMPDIR elsewhere.`);
    }
    this.env = { ...isolatedEnvironment(dirname(this.dir)), ...hostEnv };
  }

  /** Aborts just before the folders go, which stops whatever still runs in them. */
  get signal(): AbortSignal {
    return this.#removal.signal;
  }

  emptyStateDir(): void {
    this.signal.throwIfAborted();
    removeFolder(this.stateDir);
    mkdirSync(this.stateDir);
  }

  remove(): void {
    this.#removal.abort(new Error("the run was interrupted"));
    this.#cancelOnExit();
    for (const [folder, forget] of this.#folders) {
      forget();
      try {
        removeFolder(folder);
      } catch (error) {
        process.emitWarning(`could not remove ${folder}: ${systemCause(error)}`);
      }
    }
  }

  #newFolder(role: string): string {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), `concordat-${role}-`)));
    this.#folders.set(folder, noteTemporaryPath(folder));
    return folder;
  }
}

function isolatedEnvironment(root: string): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(GIT_|FORCE_COLOR$|PWD$)/i.test(name));
  return {
    ...Object.fromEntries(inherited),
    NO_COLOR: "1",
    GIT_CONFIG_GLOBAL: join(root, "gitconfig"),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_ATTR_NOSYSTEM: "1",
    GIT_TEMPLATE_DIR: join(root, "template"),
    GIT_CEILING_DIRECTORIES: root,
    GIT_TERMINAL_PROMPT: "0",
  };
}
