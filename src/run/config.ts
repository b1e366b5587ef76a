import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { hideArguments } from "../adapters/secrets/hidden.ts";
import { listOf } from "../base/collections.ts";
import { isUsageError, UsageError } from "../base/errors.ts";
import { getOwn, mapValues } from "../base/json.ts";
import { displayPath, isFile, isScript } from "../base/paths.ts";
import { type DataFile, errorInFile, readDataFile } from "../files/data-file.ts";
import { realDestination } from "../files/destinations.ts";
import { namesIn } from "../files/find.ts";
import { findInstalled, resolvePackage } from "../files/packages.ts";
import { readHead } from "../files/read.ts";
import type { Config } from "../model/config.ts";
import type { NamedImplementation } from "../model/options.ts";
import { NOT_PLAIN } from "../model/schemas/plain.ts";
import { plainConfig } from "../model/schemas/plain-config.ts";

export function findConfigFile(folder = "."): string | undefined {
  const candidates = namesIn(folder).filter((name) => /^concordat\.config(\.\w+(\.txt)?)?$/i.test(name));
  const names = candidates.filter((name) => isScript(name) || /\.(ya?ml|json)$/i.test(name));
  if (names.length === 0 && candidates[0] !== undefined)
    throw new UsageError(
      `${candidates[0]} cannot be read as a config. Give it one of the extensions .yaml, .json, .mjs and .ts, or another name.`,
    );
  if (names.length > 1)
    throw new UsageError(
      `There are several config files here: ${names.join(", ")}. Keep one, or choose with --config.`,
    );
  return names[0];
}

/** A config's paths start from its own folder, where its named implementations also run. */
function rebase(config: Config, folder: string): Config {
  if (folder === process.cwd()) return config;
  const move = (path: string | undefined): string | undefined => path && displayPath(resolve(folder, path));
  const moveImplementation = (given: string | NamedImplementation): NamedImplementation => {
    const named = typeof given === "string" ? { command: given } : given;
    return { ...named, cwd: resolve(folder, named.cwd ?? "."), known: move(named.known) };
  };
  const moveTarget = (spec: string): string => {
    const [, head = "", file = "", exported = ""] = /^((?:[\w.-]+=)?(?:replay:)?)(.*?)(#[\w$]+)?$/s.exec(spec) ?? [];
    const isPath = head.endsWith("replay:") || (isScript(file) && isFile(resolve(folder, file)));
    return isPath && !getOwn(config.implementations, file) ? `${head}./${move(file)}${exported}` : spec;
  };
  const moveReporter = (spec: string): string =>
    spec.replace(/=(.+)/s, (_, file) => `=${file === "-" ? file : move(file)}`);
  const { suite } = config;
  return {
    ...config,
    impl: config.impl && listOf(config.impl).map(moveTarget),
    suite:
      suite &&
      move(
        existsSync(resolve(folder, suite))
          ? suite
          : (resolvePackage(suite, folder) ?? findInstalled(suite, folder) ?? suite),
      ),
    known: config.known && listOf(config.known).map((file) => move(file) as string),
    record: move(config.record),
    format: config.format && isScript(config.format) ? move(config.format) : config.format,
    reporter: config.reporter && listOf(config.reporter).map(moveReporter),
    implementations: config.implementations && mapValues(config.implementations, moveImplementation),
  };
}

/** Where a config names implementations, its `header` and `claim` are theirs, and reach no other that `--impl` names. */
function handedToNamed(config: Config): Config {
  const { header, claim, implementations = {}, ...others } = config;
  if (Object.keys(implementations).length === 0 || (!header && !claim)) return config;
  const handTo = (given: string | NamedImplementation): NamedImplementation => {
    const named: NamedImplementation = typeof given === "string" ? { command: given } : given;
    return { ...named, header: [...listOf(header), ...listOf(named.header)], claim: named.claim ?? claim };
  };
  return { ...others, implementations: mapValues(implementations, handTo) };
}

export function isConfigOf(suite: string, config: Pick<Config, "suite">): boolean {
  return config.suite === undefined || realDestination(suite) === realDestination(config.suite);
}

/** A config's known failures and recording are those of its own suite, where it names one. */
export function configFor(suite: string | undefined, config: Config): Config {
  if (suite === undefined || isConfigOf(suite, config)) return config;
  const { known: _, record: __, implementations, ...others } = config;
  const withoutKnown = (given: string | NamedImplementation): string | NamedImplementation =>
    typeof given === "string" ? given : { ...given, known: undefined };
  return { ...others, implementations: implementations && mapValues(implementations, withoutKnown) };
}

async function checkConfig(data: DataFile): Promise<Config & { $schema?: string }> {
  const config = plainConfig(data.value ?? {});
  if (config !== NOT_PLAIN) return config;
  const [{ checkValue }, { configSchema }] = await Promise.all([
    import("../model/schemas/common.ts"),
    import("../model/schemas/config-file.ts"),
  ]);
  const checked = checkValue(configSchema, data.value);
  if (!checked.ok) throw errorInFile(data, checked.error);
  return checked.value;
}

/** A refusal may quote a mistyped setting. YAML's own signs are no part of the value that was meant. */
function throwWithoutSecrets(error: unknown, file: string): never {
  const text = readHead(file);
  if (isUsageError(error))
    error.message = hideArguments(error.message, [text, text.replace(/(?<=: )[*!&]/g, "").replace(/[[\]{},]/g, " ")]);
  throw error;
}

/** Its paths are made to start from the working directory. Without `file`, the working directory's `concordat.config.*` is read if there is one. */
export async function loadConfig(file: string | undefined = findConfigFile()): Promise<Config> {
  if (file === undefined) return {};
  const { $schema: _, ...config } = await readDataFile(file)
    .then(checkConfig)
    .catch((error) => throwWithoutSecrets(error, file));
  return rebase(handedToNamed(config), dirname(resolve(file)));
}
