import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { copyFile, mkdir, readdir, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { mapValues } from "../../base/json.ts";
import { isFile, isFolder } from "../../base/paths.ts";
import { onExit } from "../../process/exit.ts";
import type { CommandInput } from "./input.ts";

const NEVER_COPIED = [".git", "node_modules"];

export async function writeInputs(files: Readonly<Record<string, string | Uint8Array>>, copies: string): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    const path = join(copies, name);
    if (!path.startsWith(copies + sep)) throw new Error(`the input file ${name} is outside its folder`);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
  }
}

/** Links are followed, since a write through a copied link would reach the original. Node's `cp` would keep a folder read-only. */
async function copyTree(name: string, root: string, copies: string): Promise<void> {
  const [from, to] = [join(root, name), join(copies, name)];
  if (isFile(from) && !existsSync(to)) {
    await mkdir(dirname(to), { recursive: true });
    await copyFile(from, to);
  }
  if (!isFolder(from) || from === copies) return;
  await mkdir(to, { recursive: true });
  for (const inner of await readdir(from))
    if (!NEVER_COPIED.includes(inner)) await copyTree(join(name, inner), root, copies);
}

/** What the literal arguments name within the root, also after the `=` of an option. */
function pathsNamedBy(args: CommandInput["args"], root: string): string[] {
  return args
    .flatMap((arg) => (typeof arg === "string" ? [arg, /^-[^=]*=(.*)/s.exec(arg)?.[1] ?? ""] : []))
    .filter((word) => word !== "" && !isAbsolute(word) && existsSync(resolve(root, word)))
    .map((word) => relative(root, resolve(root, word)))
    .filter((name) => name.split(sep)[0] !== "..");
}

/** Fills `copies` with all that a call names, and gives the folder to run in. From the root, a literal path would reach the original. */
export async function makeCopies({ args, files }: CommandInput, root: string, copies: string): Promise<string> {
  await writeInputs(
    mapValues(files, (one) => (typeof one === "string" ? one : Buffer.from(one.base64, "base64"))),
    copies,
  );
  const named = pathsNamedBy(args, root);
  for (const name of named) await copyTree(name, root, copies);
  return named.length > 0 ? copies : root;
}

/** The folder is removed when `work` ends, or the process does. */
export async function withTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "concordat-")));
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  const forget = onExit(remove, folder);
  try {
    return await work(folder);
  } finally {
    forget();
    remove();
  }
}
