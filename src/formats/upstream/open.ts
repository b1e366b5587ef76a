import { existsSync } from "node:fs";
import { dirname, isAbsolute, normalize, resolve, sep } from "node:path";
import { isUsageError } from "../../base/errors.ts";
import { errorInFile } from "../../files/data-file.ts";
import type { Upstream } from "../../model/report.ts";
import type { SuiteFile } from "../suite-file.ts";
import { resolveAddress, withoutLogin } from "./address.ts";
import { checkoutOf } from "./cache.ts";

function leavesFolder(path: string): boolean {
  return isAbsolute(path) || normalize(path).split(sep)[0] === "..";
}

/** Where the cases of a suite file with an `upstream` are, and how reports name that. Throws `FileError`. */
export async function openUpstream(
  { path: file, data, settings }: SuiteFile,
  { git, commit }: Upstream,
  signal?: AbortSignal,
): Promise<{ path: string; upstream: Upstream }> {
  const refusal = (key: string, message: string): Error => errorInFile(data, [{ path: [key], message }]);
  const { path = ".", cases = [] } = settings;
  const globs = Array.isArray(cases) ? cases : cases.files;
  // A report names the commit, so no case may come from anywhere else.
  for (const glob of globs) {
    if (typeof glob !== "string")
      throw refusal("upstream", "`upstream` cannot be used with a list of cases. Keep one of them.");
    if (isAbsolute(glob) || leavesFolder(`${path}/${glob}`))
      throw refusal("cases", `"${glob}" leads out of the upstream checkout. Start it from the repository's root.`);
  }
  if (leavesFolder(path))
    throw refusal("path", `"${path}" leads out of the upstream checkout. Start it from the repository's root.`);
  const checkout = await checkoutOf({ git: resolveAddress(git, dirname(file)), commit }, signal).catch((error) => {
    throw isUsageError(error) ? refusal("upstream", error.message) : error;
  });
  if (!existsSync(resolve(checkout, path)))
    throw refusal("path", `the upstream commit has no "${path}". See what it has in ${checkout}.`);
  return { path: resolve(checkout, path), upstream: { git: withoutLogin(git), commit } };
}
