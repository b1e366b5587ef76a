// The reference implementation of spec.md.
import { readFileSync } from "node:fs";

const read = (file) => readFileSync(file, "utf8");
const json = (value, code = 0) => ({ text: JSON.stringify(value), code });

function linesOf(file) {
  return read(file).trimEnd().split(/\r?\n/).slice(1);
}

function readTab(file) {
  const entries = [];
  const issues = [];
  for (const line of linesOf(file).filter((text) => text !== "" && !text.startsWith("#"))) {
    const [, name, cents] = /^(.+) (-?\d+)$/.exec(line) ?? [];
    if (name === undefined) issues.push({ code: "TAB-01", severity: "error" });
    else entries.push({ name, cents: Number(cents) });
    if (Number(cents) === 0) issues.push({ code: "TAB-02", severity: "warning" });
  }
  return { entries, issues };
}

const commands = {
  manifest: () => ({ text: read(new URL(`manifests/${process.env.TAB_MANIFEST ?? "full"}.json`, import.meta.url)) }),
  parse: (file) => json({ entries: readTab(file).entries }),
  validate(file) {
    const { issues } = readTab(file);
    if (issues.some(({ severity }) => severity === "error")) return json({ overall_status: "errors", issues }, 1);
    return json({ overall_status: issues.length > 0 ? "warnings" : "clean", issues });
  },
  render(file) {
    const lines = readTab(file).entries.map(({ name, cents }) => `${name}: ${(cents / 100).toFixed(2)}`);
    return { text: lines.join("\n") };
  },
  add(file, entryFile) {
    const { name, cents } = JSON.parse(read(entryFile));
    if (!Number.isInteger(cents)) return json({ error: "cents must be a whole number" }, 1);
    const lines = [`last_modified: "${new Date().toISOString()}"`, ...linesOf(file), `${name} ${cents}`];
    return json({ content: `${lines.join("\n")}\n` });
  },
  total: (file) => json({ cents: readTab(file).entries.reduce((sum, { cents }) => sum + cents, 0) }),
};

try {
  const [command, ...args] = process.argv.slice(2);
  const { text, code = 0 } = commands[command](...args);
  console.log(text);
  process.exitCode = code;
} catch (error) {
  // Node exits 1 on an uncaught exception, and that would pass for a refusal.
  console.error(error.message);
  process.exitCode = 2;
}
