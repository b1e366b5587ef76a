import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../base/errors.ts";
import { environmentWith, findProgram } from "../../process/command.ts";
import { runToEnd } from "../../process/run-to-end.ts";
import { hideLogin, withoutLogin } from "./address.ts";

const MOST_OUTPUT = 1024 * 1024;
const SHA256_LENGTH = 64;

/** Inside a hook of git, these name the user's own repository. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|NAMESPACE|SHALLOW_FILE)$/;

/** The user's own settings still say how to reach a repository, but they may not change a file or run a hook. */
const SETTINGS = [
  "core.autocrlf=false",
  "core.eol=lf",
  "core.attributesFile=/dev/null",
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.sparseCheckout=false",
  "gc.auto=0",
  "maintenance.auto=false",
  "http.lowSpeedLimit=1",
  "http.lowSpeedTime=60",
].flatMap((setting) => ["-c", setting]);

type Outcome = { ok: true; output: string } | { ok: false; cause: string };

/** A scratch repository that takes one commit from an address. Its methods throw `UsageError`. */
export class Fetcher {
  readonly #folder: string;
  readonly #address: string;
  readonly #signal: AbortSignal | undefined;

  constructor(folder: string, address: string, signal?: AbortSignal) {
    this.#folder = folder;
    this.#address = address;
    this.#signal = signal;
  }

  /** Writes the files of the commit into `destination`. */
  async checkOut(commit: string, destination: string): Promise<void> {
    await this.#create(commit.length === SHA256_LENGTH ? ["--object-format=sha256"] : []);
    // Some servers hand out no commit by its hash. Asking for everything also tells a missing commit from a missing server.
    if (!(await this.#git("fetch", "--no-tags", "--depth=1", "--", this.#address, commit)).ok) await this.#fetchAll();
    if ((await this.#find(commit)) !== commit) throw this.#noCommit(commit);
    mkdirSync(destination, { recursive: true });
    mkdirSync(join(this.#folder, "info"), { recursive: true });
    writeFileSync(join(this.#folder, "info", "attributes"), "* -filter\n");
    const written = await this.#git(`--work-tree=${destination}`, "read-tree", "-u", "--reset", commit);
    if (!written.ok) throw this.#failed("Cannot check out", written.cause, "Check that the cache can be written.");
  }

  /** The full hash of the commit that begins so. */
  async expand(shortHash: string): Promise<string> {
    await this.#create([]);
    await this.#fetchAll();
    const commit = await this.#find(shortHash);
    if (!commit?.startsWith(shortHash)) throw this.#noCommit(shortHash);
    return commit;
  }

  async #create(flags: readonly string[]): Promise<void> {
    if (findProgram("git").kind !== "found")
      throw this.#failed("Cannot fetch", "there is no `git` on the PATH", "Install git, and run again.");
    const created = await this.#git("init", "--bare", "--template=", ...flags);
    if (!created.ok) throw this.#failed("Cannot fetch", created.cause, "Check that the cache can be written.");
  }

  async #fetchAll(): Promise<void> {
    const refs = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"];
    const fetched = await this.#git("fetch", "--update-shallow", "--", this.#address, ...refs);
    if (!fetched.ok)
      throw this.#failed("Cannot fetch", fetched.cause, "Check the address, the network and your access to it.");
  }

  async #find(hash: string): Promise<string | undefined> {
    const found = await this.#git("rev-parse", "--verify", "--quiet", `${hash}^{commit}`);
    return found.ok ? found.output : undefined;
  }

  #noCommit(hash: string): UsageError {
    return new UsageError(
      `${withoutLogin(this.#address)} has no commit ${hash}. Copy the hash from \`git log\` there, and check that the commit was pushed.`,
    );
  }

  #failed(what: string, cause: string, advice: string): UsageError {
    return new UsageError(`${what} ${withoutLogin(this.#address)}: ${hideLogin(cause, this.#address)}. ${advice}`);
  }

  async #git(...words: string[]): Promise<Outcome> {
    const variables = Object.entries(environmentWith({ GIT_TERMINAL_PROMPT: "0" }));
    const { end, stdout, stderr } = await runToEnd(["git", ...SETTINGS, `--git-dir=${this.#folder}`, ...words], {
      env: Object.fromEntries(variables.filter(([name]) => !REPOSITORY_VARIABLES.test(name))),
      maxBytes: MOST_OUTPUT,
      keepsStderr: true,
      signal: this.#signal,
    });
    if (end.kind === "aborted") throw new UsageError(`Fetching ${withoutLogin(this.#address)} was interrupted.`);
    if (end.kind === "code" && end.code === 0) return { ok: true, output: stdout.toString().trim() };
    const [complaint = ""] = stderr
      .toString()
      .trim()
      .split(/\r?\n\r?\n/);
    const said = complaint.replace(/\s*\n/g, "; ").replace(/\.$/, "");
    return { ok: false, cause: end.kind === "unstarted" ? end.cause : said ? `git says "${said}"` : "git was stopped" };
  }
}
