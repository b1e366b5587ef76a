import { join, resolve } from "node:path";
import { parse } from "smol-toml";
import { messageOf, UsageError } from "../../base/errors.ts";
import { nearMissOf } from "../../base/near-miss.ts";
import { displayPath, isFile } from "../../base/paths.ts";
import { unknownName } from "../../base/suggest.ts";
import { findFiles, namesIn } from "../../files/find.ts";
import { fileError, readText } from "../../files/read.ts";
import type { LoadContext } from "../../model/format.ts";
import { LIST_PREFIX, listedVersions } from "./detector.ts";

export const DEFAULT_VERSION = "1.0.0";
const LATEST_VERSION = "1.1.0";

function inFull(version: string): string {
  return version === "latest" ? LATEST_VERSION : version.replace(/^\d+\.\d+$/, "$&.0");
}

/** `toml-test copy` writes the tests of one version, and says which in this file. */
function copiedVersion(file: string): string | undefined {
  if (!isFile(file)) return undefined;
  const text = readText(file);
  try {
    return parse(text)["toml-version"]?.toString();
  } catch (error) {
    throw fileError(file, `is not TOML (${messageOf(error).split("\n", 1)[0]}). Copy the tests again.`);
  }
}

export function chooseVersion(tests: string, { options }: LoadContext): string {
  const file = join(tests, "version.toml");
  const copied = copiedVersion(file);
  const version = inFull(options.version ?? copied ?? DEFAULT_VERSION);
  if (copied !== undefined && inFull(copied) !== version)
    throw fileError(file, `these are the tests of TOML ${copied}. Drop --set version, or copy those of ${version}.`);
  const listed = listedVersions(tests);
  const known = listed.length > 0 ? listed : [DEFAULT_VERSION, LATEST_VERSION];
  if (known.includes(version)) return version;
  const message = unknownName("TOML version", version, known);
  throw copied === undefined ? new UsageError(`--set version: ${message}`) : fileError(file, message);
}

function readList(tests: string, version: string): string[] {
  return readText(join(tests, LIST_PREFIX + version))
    .split("\n")
    .map((line) => line.trim());
}

function whyNotListable(name: string, tests: string, listed: ReadonlySet<string>): string | undefined {
  if (!/^(in)?valid\/.+\.(toml|json)$/i.test(name)) return "is not a .toml or .json file under valid/ or invalid/.";
  if (!isFile(join(tests, name))) return "does not exist. Add the file, or remove this line.";
  const input = name.toLowerCase().replace(/json$/, "toml");
  return listed.has(input) ? undefined : "is listed without its .toml file, so its test would not run. List both.";
}

/** The tree holds the tests of every version, which contradict each other, so a version's list decides where there is one. */
export async function findInputs(tests: string, version: string, context: LoadContext): Promise<string[]> {
  const list = join(tests, LIST_PREFIX + version);
  if (!isFile(list)) return findFiles(["valid/**/*.toml", "invalid/**/*.toml"], tests);
  const names = readList(tests, version);
  const listed = new Set(names.map((name) => name.toLowerCase()));
  return names.filter((name, index) => {
    const why = name === "" ? undefined : whyNotListable(name, tests, listed);
    if (why) context.fault({ file: displayPath(list), line: index + 1 }, `${name} ${why}`);
    return !why && /\.toml$/i.test(name);
  });
}

/** A file that another version's list names is used. So is a `.multi` file, from which toml-test generates tests. */
export async function refuseUnlistedTests(tests: string, context: LoadContext): Promise<void> {
  const versions = listedVersions(tests);
  for (const name of versions.flatMap((version) => readList(tests, version)).filter(Boolean))
    context.files.add(resolve(tests, name));
  const lists = versions.length > 0 ? `, named in a ${LIST_PREFIX}VERSION list` : "";
  const folders = namesIn(tests).filter((name) => nearMissOf(name, ["valid", "invalid"]));
  await context.refuseUnused(
    tests,
    [...folders.map((name) => `${name}/**/*`), "!**/*.{multi,md}"],
    `A test is valid/NAME.toml with NAME.json, or invalid/NAME.toml${lists}. Rename this file, or move it out of the folder.`,
  );
}
