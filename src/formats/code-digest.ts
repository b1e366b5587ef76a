import { realpathSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { canonical } from "../base/json.ts";
import { isFile, isScript } from "../base/paths.ts";
import { withImports } from "../files/imports.ts";
import { filesReadBy } from "../files/module-reads.ts";
import { isOwnOutput, isToolFile } from "../files/own-files.ts";
import { readBytes } from "../files/read.ts";
import { digestOfCode } from "../model/digest.ts";
import type { WrittenSettings } from "../model/format.ts";
import type { CodeDigests } from "../model/report.ts";

/** A hidden file, such as .env, is one user's own. */
const OUTSIDE_HIDDEN_OR_INSTALLED = /(^|\/)(\.|node_modules\/)/;

/** The texts of the files in `root` that the modules read. Each comes with its name, since two may swap their contents. */
function dataOf(modules: ReadonlySet<string>, root: string, imported: ReadonlySet<string>): string[] {
  return [...new Set([...modules].flatMap(filesReadBy))].flatMap((file) => {
    const name = relative(realpathSync(root), file).replaceAll("\\", "/");
    // Node itself reads these, in ways that differ between its versions.
    if (imported.has(file) || isScript(file) || isToolFile(file)) return [];
    if (isAbsolute(name) || OUTSIDE_HIDDEN_OR_INSTALLED.test(name) || isOwnOutput(file)) return [];
    return `${name}\n${readBytes(file).toString("latin1")}`;
  });
}

/** Of all that decides verdicts and is in no case: modules, the data in `root` that they read as they load, and some settings. */
export function digestsOfCode(
  modules: ReadonlySet<string>,
  root: string,
  { env, values, protocol, fresh }: WrittenSettings,
  otherCode: readonly string[],
): CodeDigests {
  const conditions = env || values || protocol || fresh ? [canonical({ env, values, protocol, fresh })] : [];
  const imported = withImports(modules);
  const texts = [...imported].filter(isFile).map((file) => readBytes(file).toString());
  const code = [...texts, ...otherCode, ...conditions];
  if (code.length === 0) return {};
  const data = dataOf(modules, root, imported);
  return { code: digestOfCode(code), data: data.length > 0 ? digestOfCode(data) : undefined };
}
