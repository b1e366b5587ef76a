import { basename, dirname, join } from "node:path";
import { isFile } from "../../base/paths.ts";
import { namesIn } from "../../files/find.ts";
import { isKnownListName, isOwnOutput, isToolFile } from "../../files/own-files.ts";
import { readHead } from "../../files/read.ts";
import { mentions } from "../mentions.ts";
import { isSuiteFileName } from "../suite-file.ts";

/** Where a public suite keeps its files, for those that keep them in one folder. */
export interface Layout {
  /** From the repository's root, in the order in which they are tried before the named folder itself. */
  folders: readonly string[];
  name: RegExp;
  /** Tells the suite's files from others with such a name. One is enough to recognise a folder. */
  holdsTests(file: string): boolean;
}

const begins = (file: string, pattern: RegExp): boolean => pattern.test(readHead(file));

export const LAYOUTS = {
  url: {
    folders: ["url/resources", "resources"],
    name: /^urltestdata(-javascript-only)?\.json$/,
    holdsTests: () => true,
  },
  "uri-template": {
    folders: [],
    name: /\.json$/i,
    holdsTests: (file) =>
      begins(file, /^\s*\{\s*"[^"]*"\s*:\s*\{\s*"(level|variables|testcases)"/) && mentions(file, /"testcases"\s*:/),
  },
  mustache: {
    folders: ["specs"],
    name: /\.(ya?ml|json)$/i,
    holdsTests: (file) =>
      begins(file, /^\s*\{\s*"(__ATTN__|overview|tests)"|^(overview|tests):/m) &&
      [/\btemplate"?\s*:/, /\bexpected"?\s*:/].every((key) => mentions(file, key)),
  },
  "html-tree": {
    folders: ["tree-construction", "html/syntax/parsing/resources", "resources"],
    name: /\.dat$/i,
    holdsTests: (file) => begins(file, /^\s*#data\r?\n/) && mentions(file, /^#document/m),
  },
  grapheme: {
    folders: ["ucd/auxiliary", "auxiliary"],
    name: /BreakTest.*\.txt$/i,
    holdsTests: () => true,
  },
  msgpack: {
    folders: ["src", "dist"],
    name: /\.ya?ml$|^msgpack-test-suite\.json$/i,
    holdsTests: (file) => basename(file) === "msgpack-test-suite.json" || begins(file, /^[- ] msgpack:/m),
  },
  jq: {
    folders: ["tests"],
    name: /\.test$/i,
    holdsTests: (file) =>
      isFile(join(dirname(file), "jq.test")) || begins(file, /^(%%FAIL|# Tests are groups of three lines)/m),
  },
} satisfies Record<string, Layout>;

function mayHoldTests(file: string): boolean {
  return !isToolFile(file) && !isSuiteFileName(basename(file)) && !isKnownListName(file) && !isOwnOutput(file);
}

/** The files that `path` stands for: a repository, the folder of its tests, or one file. */
export function findTests(path: string, layout: Layout): { folder: string; files: string[] } {
  if (isFile(path)) return { folder: dirname(path), files: [basename(path)] };
  const named = (folder: string): string[] => namesIn(folder).filter((name) => layout.name.test(name));
  const folders = [...layout.folders.map((name) => join(path, name)), path];
  const folder = folders.find((one) => named(one).some((name) => layout.holdsTests(join(one, name)))) ?? path;
  return { folder, files: named(folder).filter((name) => mayHoldTests(join(folder, name))) };
}
