import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { ROOT, readJson } from "../support/cli.ts";

const ENTRIES = ["index", "writers", "documents", "vitest", "node-test"];

/** `entry Name` for each export, and `entry Name.member` for each member of a type or a class. */
function exportsOf(root) {
  const files = ENTRIES.map((entry) => join(root, `src/entries/${entry}.ts`));
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const program = ts.createProgram(files, ts.parseJsonConfigFileContent(config, ts.sys, root).options);
  const checker = program.getTypeChecker();
  return ENTRIES.flatMap((entry, index) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(files[index]))).flatMap((symbol) => {
      const declared = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      const members = checker.getPropertiesOfType(checker.getDeclaredTypeOfSymbol(declared));
      return [`${entry} ${symbol.name}`, ...members.map(({ name }) => `${entry} ${symbol.name}.${name}`)];
    }),
  );
}

test("the released exports are all still there", () => {
  const released = readJson(ROOT, "test/compatibility/fixtures/surface-1.json").exports;
  const present = new Set(exportsOf(ROOT));
  expect(released.length).toBeGreaterThan(50);
  expect(released.filter((name) => !present.has(name))).toEqual([]);
});
