import { UsageError } from "../../base/errors.ts";
import { getOwn } from "../../base/json.ts";
import { unknownName } from "../../base/suggest.ts";
import { PUBLIC_SUITES } from "../../formats/public/upstreams.ts";
import { DETECTORS } from "../../formats/registry.ts";
import { fullHashOf } from "../../formats/upstream/cache.ts";

const SHA1_LENGTH = 40;

/** The text of a suite file that pins a public suite. Throws `UsageError`. */
export async function pinnedSuiteFile(name: string): Promise<string> {
  const suite = getOwn(PUBLIC_SUITES, name);
  const names = Object.keys(PUBLIC_SUITES);
  if (!suite && DETECTORS.some((detector) => detector.name === name))
    throw new UsageError(
      `--format: no repository is known for ${name}. Get its files yourself and name them to \`concordat run\`. These have one: ${names.join(", ")}.`,
    );
  if (!suite) throw new UsageError(`--format: ${unknownName("public suite", name, names)}`);
  const commit = suite.commit.length < SHA1_LENGTH ? await fullHashOf(suite) : suite.commit;
  return `# The first run fetches this commit, and later runs need no network. To take newer tests, change the commit.
format: ${suite.format}
upstream:
  git: ${suite.git}
  commit: "${commit}"
${suite.path === undefined ? "" : `path: ${suite.path}\n`}`;
}
