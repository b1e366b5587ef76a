import { withReadLog } from "../files/read-log.ts";
import type { Suite } from "../model/suite.ts";
import { type LocatedSuite, locateSuite } from "./locate-suite.ts";
import type { LoadOptions } from "./read-suite.ts";

export type { LoadOptions };

/** As `loadSuite`. `onLocated` is called once the suite file is read, and before the code that reads the cases is loaded. */
export function locateAndLoad(
  name: string,
  options: LoadOptions,
  onLocated?: (located: LocatedSuite) => void,
): Promise<Suite> {
  return withReadLog(async (log) => {
    const located = await locateSuite(name, options.format, options.signal);
    onLocated?.(located);
    return (await import("./read-suite.ts")).readSuite(name, located, options, log);
  });
}

/** Loads and checks a whole suite. A broken one throws a `UsageError` that lists all its problems. */
export function loadSuite(name = ".", options: LoadOptions = {}): Promise<Suite> {
  return locateAndLoad(name, options);
}
