import { diffArrays } from "diff";

/** Within a line it stands for any text. On a line of its own it stands for any number of lines. */
const WILDCARD = "…";

const linesOf = (text: string) =>
  text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n")
    .map((line) => line.trimEnd());
const isGap = (line: string) => line.trim() === WILDCARD;
const patternOf = (line: string) => line.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll(WILDCARD, ".*");

/** Whether the manual's text accounts for all that was printed. */
export function isShownRightly(shown: string, printed: string): boolean {
  const pattern = linesOf(shown).map((line) => (isGap(line) ? "(?:.*\\n)*?" : `${patternOf(line)}\\n`));
  return new RegExp(`^${pattern.join("")}$`).test(`${linesOf(printed).join("\n")}\n`);
}

const withoutTimesAndPorts = (line: string) =>
  line
    .replace(/\b\d+(?:\.\d+)?( ?m?s)\b/g, `${WILDCARD}$1`)
    .replace(/\b(localhost|127\.0\.0\.1):\d+/g, `$1:${WILDCARD}`);

/** What the manual should show. It keeps the wildcards of the old text wherever they still fit. */
export function correctedOutput(shown: string, printed: string): string {
  const [old, real] = [linesOf(shown), linesOf(printed)];
  const comparator = (line, other) => !isGap(line) && new RegExp(`^${patternOf(line)}$`).test(other);
  const lines = [];
  let isOmitted = false;
  for (const { added, removed, value, count } of diffArrays([...old], real, { comparator })) {
    if (added) {
      if (!isOmitted) lines.push(...value.map(withoutTimesAndPorts));
      continue;
    }
    const taken = old.splice(0, count);
    isOmitted = removed && taken.every(isGap);
    if (!removed || isOmitted) lines.push(...taken);
  }
  return lines.join("\n");
}
