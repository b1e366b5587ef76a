import { resolve } from "node:path";
import { importUserModule } from "../files/import-module.ts";
import { isScript } from "../files/paths.ts";
import { fileError } from "../files/read.ts";
import { UsageError } from "../model/errors.ts";
import type { Format } from "../model/format.ts";
import { unknownName } from "../model/suggest.ts";
import { layout as commands } from "./commands/layout.ts";
import { layout as commonmark } from "./commonmark/layout.ts";
import { layout as contract } from "./contract/layout.ts";
import { layout as document } from "./document/layout.ts";
import { layout as jsonSchema } from "./json-schema/layout.ts";
import type { Layout } from "./layout.ts";
import { layout as rules } from "./rules/layout.ts";
import { layout as tasknotes } from "./tasknotes/layout.ts";
import { layout as toml } from "./toml/layout.ts";

/** What a suite is when no layout recognises it. */
export const DEFAULT_FORMAT = "native";

/** In the order in which they are tried. */
export const LAYOUTS: readonly (Layout & { load(): Promise<{ default: Format }> })[] = [
  { ...tasknotes, load: () => import("./tasknotes/format.ts") },
  { ...commands, load: () => import("./commands/format.ts") },
  { ...rules, load: () => import("./rules/format.ts") },
  { ...jsonSchema, load: () => import("./json-schema/format.ts") },
  { ...toml, load: () => import("./toml/format.ts") },
  { ...commonmark, load: () => import("./commonmark/format.ts") },
  { ...document, load: () => import("./document/format.ts") },
  { ...contract, load: () => import("./contract/format.ts") },
  { name: DEFAULT_FORMAT, load: () => import("./native/format.ts") },
];

/** `name` is a built-in's, or a module's path relative to `from`. */
export async function loadFormat(name: string, from: string): Promise<Format> {
  const builtIn = LAYOUTS.find((layout) => layout.name === name);
  if (builtIn) return (await builtIn.load()).default;
  if (!isScript(name))
    throw new UsageError(
      `--format: ${unknownName(
        "format",
        name,
        LAYOUTS.map((layout) => layout.name),
      )}`,
    );
  const format = (await importUserModule(resolve(from, name))).default as Partial<Format> | undefined;
  if (typeof format?.name === "string" && typeof format.load === "function") return format as Format;
  throw fileError(resolve(from, name), "is not a format. Write `export default defineFormat({ name, load })`.");
}
