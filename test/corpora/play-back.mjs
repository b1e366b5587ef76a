// Plays back the recorded answers of UW Markdown's own command: node play-back.mjs CORPUS COMMAND ARGS…
// A case is told by its command line, in which each file stands for its content.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

const [corpus, ...words] = process.argv.slice(2);
const readJson = (...path) => JSON.parse(readFileSync(join(corpus, ...path), "utf8"));
const signature = (line, folder) =>
  JSON.stringify(
    line.map((word) => (existsSync(resolve(folder, word)) ? readFileSync(resolve(folder, word), "utf8") : word)),
  );

const CASES = "conformance/runner/cases";
const asked = readdirSync(join(corpus, CASES))
  .map((name) => readJson(CASES, name))
  .find(
    ({ command, args, fixture_dir }) =>
      signature([command, ...args], join(corpus, fixture_dir)) === signature(words, "."),
  );
const recorded = readJson("recorded-answers.json").find(({ id }) => id === asked?.id);
process.stdout.write(recorded?.stdout ?? "");
process.exitCode = recorded?.exit ?? 2;
