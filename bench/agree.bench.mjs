import { CONCORDAT, timed } from "./measure.mjs";

const EXPLORED = 20_000;

export default function* () {
  const exploring = (count) =>
    timed({
      command: [
        ...CONCORDAT,
        ...["agree", "node_modules/commonmark-spec", "--json"],
        ...["--impl", "examples/commonmark/commonmark.mjs", "--impl", "examples/commonmark/markdown-it.mjs"],
        ...["--corpus", "node_modules/**/*.md", "--explore", String(count), "--seed", "1"],
      ],
      exit: 1,
    });
  const [fewer, { ms, stdout }] = [EXPLORED / 10, EXPLORED].map(exploring);
  const { sources, disagreements, problems } = JSON.parse(stdout);
  if (problems.length > 0 || sources.suite.disagreed > 0 || sources.explore.compared !== EXPLORED)
    throw new Error(`The comparison was not whole: ${JSON.stringify({ sources, problems })}`);
  yield {
    what: "agree on commonmark and markdown-it, with a corpus: 20,000 explored inputs against 2,000",
    value: ms / fewer.ms,
    atMost: 12,
    detail: `${Math.round(ms)} ms against ${Math.round(fewer.ms)} ms, with ${sources.corpus.compared} files`,
  };
  yield {
    what: "agree: distinct inputs on which they differ",
    value: disagreements.length,
    unit: "",
    atLeast: 3,
    detail: `folded from ${sources.corpus.disagreed} files and ${sources.explore.disagreed} explored inputs`,
  };
  yield {
    what: "agree: the longest of them, once shrunk",
    value: Math.max(0, ...disagreements.map(({ text }) => text.length)),
    unit: " characters",
    atMost: 40,
  };
}
