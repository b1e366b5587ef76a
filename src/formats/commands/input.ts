import { existsSync } from "node:fs";
import { extname, join, posix, relative, resolve, sep } from "node:path";
import { nearMissOf } from "../../base/near-miss.ts";
import { displayPath, isFile, isFolder } from "../../base/paths.ts";
import { decodeUtf8 } from "../../base/utf8.ts";
import { namesIn } from "../../files/find.ts";
import { readBytes } from "../../files/read.ts";
import type { Subject, Texts } from "../../model/agreement-hooks.ts";
import type { CaseFile, FlagField } from "./case-file.ts";

const LETTERS_PER_SLIP = 6;

type InputFile = string | { base64: string };

/** The input of a call. It carries the files themselves, so that the digest covers them and no one needs the suite's folder. */
export interface CommandInput {
  /** `{file}` stands for the absolute path of a copy of that entry of `files`. */
  args: (string | { file: string })[];
  /** By path from the suite's root. */
  files: Record<string, InputFile>;
  /** How stdout is to be read. */
  output: "json" | "text" | "none";
}

/** A file outside the root gets a place inside it, so that its copy stays among the others. */
export function keyOf(path: string, root: string): string {
  const steps = relative(root, resolve(root, path)).split(sep);
  return steps.map((step) => (step === ".." ? "_" : step)).join("/");
}

function contentOf(path: string): InputFile {
  const bytes = readBytes(path);
  return decodeUtf8(bytes) ?? { base64: bytes.toString("base64") };
}

/** A command refuses a file that is not there, so a mistake in an input's name would pass a case that expects a refusal. */
function flagMisnamedInputs(
  { args, expect, path_args }: CaseFile,
  root: string,
  folder: string,
  flag: FlagField,
): void {
  if (!path_args || expect.exit_code === 0) return;
  const unused = namesIn(folder).filter((name) => !args.includes(name) && name !== expect.file);
  // With a baseline or another file, the refusal may be for the right reason, and the value only a label.
  const isGivenNoFile = expect.kind === "exit-only" && !args.some((arg) => isFile(resolve(folder, arg)));
  for (const [index, arg] of args.entries()) {
    const [, option, value = ""] = /^(-[^=]*)=(.*)/s.exec(arg) ?? [];
    if (isGivenNoFile && isFile(resolve(folder, value)) && !existsSync(resolve(root, value)))
      flag(
        ["args", index],
        `the command would not find ${value} in the root. Write "${option}", "${value}" as two arguments, or give its path from the root.`,
      );
    if (extname(arg) === "" || existsSync(resolve(folder, arg))) continue;
    const meant =
      unused.find((name) => name.startsWith(arg)) ?? nearMissOf(arg, unused, Math.floor(arg.length / LETTERS_PER_SLIP));
    if (meant)
      flag(
        ["args", index],
        `there is no file "${arg}"; did you mean "${meant}"? If it is meant to be missing, set "path_args": false.`,
      );
  }
}

export function readCommandInput(written: CaseFile, root: string, flag: FlagField): Omit<CommandInput, "output"> {
  const folder = resolve(root, written.fixture_dir);
  if (!isFolder(folder))
    flag(
      ["fixture_dir"],
      `there is no folder ${displayPath(folder)}. It is looked for in the suite's root, which --set root=FOLDER moves.`,
    );
  flagMisnamedInputs(written, root, folder, flag);
  const files = new Map<string, InputFile>();
  const include = (path: string): string => {
    const key = keyOf(path, root);
    files.set(key, contentOf(path));
    return key;
  };
  const args = written.args.map((arg) => {
    if (written.path_args && isFile(resolve(folder, arg))) return { file: include(resolve(folder, arg)) };
    // A literal argument is a path from the working directory, if it is a path at all.
    if (isFile(join(root, arg)) && !posix.normalize(arg).startsWith("../")) include(join(root, arg));
    return arg;
  });
  for (const [index, name] of written.inputs.entries()) {
    if (isFile(resolve(folder, name))) include(resolve(folder, name));
    else flag(["inputs", index], `there is no file ${displayPath(resolve(folder, name))}.`);
  }
  return { args, files: Object.fromEntries(files) };
}

/** For `agree`: the text of a call's files may vary, while its arguments stay those of a case. */
export const inputFiles: Subject = {
  unit: "file",
  needsLike: true,
  toCall(texts, like) {
    if (!like) throw new Error("a command needs the arguments of a case");
    const input = like.input as CommandInput;
    return { operation: like.operation, input: { ...input, files: { ...input.files, ...texts } } };
  },
  toTexts({ input }) {
    const texts = Object.entries((input as CommandInput).files).filter(([, content]) => typeof content === "string");
    return texts.length > 0 ? (Object.fromEntries(texts) as Texts) : undefined;
  },
};
