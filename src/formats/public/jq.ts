import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineFormat } from "../../model/format.ts";
import type { CaseDefinition, NumberedText, Reader } from "../../model/suite-definition.ts";
import { findTests, LAYOUTS } from "./layouts.ts";
import { demand, otherSuites, REJECTION, resultOf, textSubject } from "./mapping.ts";

const [COMPILE_ERROR, RUNTIME_ERROR] = [3, 5];

/** Numbers are doubles, and one that is too large is the largest, as jq prints it. */
function parse(text: string): unknown {
  const clamp = (number: number): number => Math.max(-Number.MAX_VALUE, Math.min(number, Number.MAX_VALUE)) + 0;
  return JSON.parse(text.trim(), (_key, value) => (typeof value === "number" ? clamp(value) : value));
}

function outputIn({ text, line }: NumberedText): unknown {
  try {
    return parse(text);
  } catch {
    demand(false, line, "expected an output, as JSON on one line. A blank line ends a test.");
  }
}

function toCase([first, second, ...outputs]: NumberedText[]): CaseDefinition {
  demand(first && second, first?.line, "a test needs a program, an input and its outputs, each on its own line.");
  const common = { id: String(first.line), line: first.line, operation: "run" };
  if (first.text.startsWith("%%FAIL"))
    return { ...common, input: { program: second.text, input: "null" }, expect: REJECTION };
  return { ...common, input: { program: first.text, input: second.text }, expect: resultOf(outputs.map(outputIn)) };
}

function map(_text: string, _file: string, read: Reader): CaseDefinition[] {
  const blocks: NumberedText[][] = [[]];
  for (const row of read.lines()) {
    if (/^\s*(#|$)/.test(row.text)) blocks.push([]);
    else blocks.at(-1)?.push(row);
  }
  return blocks.filter((block) => block.length > 0).map(toCase);
}

function filesBelow(folder: string): string[] {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

export default defineFormat({
  name: "jq",
  async load(context) {
    const { folder, files } = findTests(context.path, LAYOUTS.jq);
    const chosen = files.includes("jq.test") ? ["jq.test"] : files.slice(0, 1);
    const modules = join(folder, "modules");
    const moduleFiles = filesBelow(modules);
    for (const file of moduleFiles) context.files.add(file);
    return {
      name: "jq",
      cases: await context.mapFiles({ files: chosen, as: "text", map }, folder),
      warnings: otherSuites(files, chosen[0]),
      codeTexts: moduleFiles.map((file) => readFileSync(file, "utf8")),
      // The manual's examples read it, and upstream's runner sets it for them.
      env: { PAGER: "less" },
      // Names of days and months follow the locale.
      baseEnv: { LC_ALL: "C" },
      command: {
        // The space keeps a program such as `-1` from being taken for a flag.
        call: (_operation, { program, input }) => ({ args: ["-c", "-L", modules, ` ${program}`], stdin: input }),
        answer({ stdout, stderr, status }) {
          if (status === COMPILE_ERROR) return { ok: false, error: stderr.trim() };
          if (status !== 0 && status !== RUNTIME_ERROR) throw new Error(`jq exited with ${status}: ${stderr.trim()}`);
          return { ok: true, result: stdout.split("\n").filter(Boolean).map(parse) };
        },
      },
      operations: { run: [] },
      stubs: { "no-output": () => ({ ok: true, result: [] }) },
      subject: textSubject("run", "program", { input: "null" }),
    };
  },
});
