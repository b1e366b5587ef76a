import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CONCORDAT, NODE, ratio } from "./measure.mjs";

const trivialTest = (index) =>
  `<Test name="test ${index}">\n<AssertEquals actual={${index} + 1} expected={${index + 1}} />\n</Test>\n\n`;

export default function* (scratch) {
  const running = (name, text, shows, ...args) => {
    const file = join(scratch, `${name}-${text.length}.md`);
    writeFileSync(file, text);
    return { command: [...CONCORDAT, name, file, ...args], shows };
  };
  // The code span makes the run load and use the Markdown parser, as nearly every real document does.
  const heading = "# The `+` operator\n\n";
  const tests = (count) =>
    running("test", heading + Array.from({ length: count }, (_, index) => trivialTest(index)).join(""), `\`${count}\``);
  const unclosed = (count) =>
    running("render", `${heading}${"<Box> and <Box a={b \n".repeat(count / 2)}end`, "end", "--raw");

  yield {
    what: "a document of 200 trivial tests, against a bare Node start",
    // The command and the document each start a Node, and the document asks the command before each test.
    atMost: 15,
    ...ratio(tests(200), { command: [NODE, "-e", ""] }, 15),
  };
  yield {
    what: "a document of 2,000 trivial tests, against one of 200",
    atMost: 12,
    ...ratio(tests(2000), tests(200)),
  };
  yield { what: "100,000 unclosed tags, against 10,000", atMost: 12, ...ratio(unclosed(100_000), unclosed(10_000), 3) };
}
