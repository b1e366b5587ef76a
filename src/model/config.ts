import type { ADAPTER_KEYS, ConfigKey, Options, PRODUCT_KEYS, SELECTION_KEYS, SUITE_KEYS } from "./options.ts";

export type ProductOptions = Options<(typeof PRODUCT_KEYS)[number]>;
export type SuiteOptions = Options<(typeof SUITE_KEYS)[number]>;
export type SelectionOptions = Options<(typeof SELECTION_KEYS)[number]>;
export type AdapterOptions = Options<(typeof ADAPTER_KEYS)[number]>;

/** What `concordat.config.*` holds. Each key is the flag of the same name. */
export type Config = Options<ConfigKey>;

export function defineConfig(config: Config): Config {
  return config;
}
