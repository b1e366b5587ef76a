import { listOf } from "../base/collections.ts";
import type { FormatFlag } from "../formats/detector.ts";
import { DETECTORS } from "../formats/registry.ts";
import type { Config } from "../model/config.ts";
import type { OptionKey, Options } from "../model/options.ts";
import { configFor, findConfigFile, loadConfig } from "../run/config.ts";
import { knownListsIn } from "../run/known-files.ts";
import type { Flags, Invocation } from "./command.ts";

export const FORMAT_NAMES = DETECTORS.map(({ name }) => name).sort();

/** The formats' own flags that are short for these options. */
export function formatFlagsFor(...keys: ("tag" | "reporter")[]): FormatFlag[] {
  return DETECTORS.flatMap(({ flags = [] }) => flags).filter(({ expand }) => keys.some((key) => key in expand("")));
}

export interface ResolvedOptions<Key extends OptionKey> {
  suite: string;
  /** The config and the flags together. A flag wins. */
  options: Options<Exclude<Key, "config" | "suite">> & { inputs: string[]; headerFlags?: string[] };
}

/** The config's `known`, `reporter` and `record` are for `run` alone, which takes them through `ownKeys`. */
export async function resolveOptions<Key extends OptionKey>(
  suite: string | undefined,
  { flags, keys, shorthands }: Invocation<Key>,
  ownKeys?: (config: Config) => Config,
): Promise<ResolvedOptions<Key>> {
  const { config: file = findConfigFile(), suite: _suite, ...given }: Flags<OptionKey> = flags;
  const loaded = await loadConfig(file);
  const config = configFor(suite, loaded);
  const { suite: configured = ".", known: _known, reporter: _reporter, record: _record, ...shared } = config;
  const options = {
    ...(Object.fromEntries(Object.entries(shared).filter(([key]) => keys.includes(key as Key))) as Config),
    ...given,
    ...ownKeys?.(config),
    set: { ...config.set, ...given.set },
    ...(keys.includes("header" as Key) && { headerFlags: listOf(given.header) }),
    inputs: [...listOf(file), ...knownListsIn(loaded)],
  };
  for (const { tag, reporter } of shorthands) {
    if (tag) options.tag = [...listOf(options.tag), ...tag];
    if (reporter) options.reporter = [...listOf(options.reporter), ...reporter];
  }
  return { suite: suite ?? configured, options: options as ResolvedOptions<Key>["options"] };
}
