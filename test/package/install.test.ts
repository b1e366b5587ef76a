import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { exec, folder, ROOT, readJson } from "../support/cli.ts";

const MINUTES = 60_000;

async function succeed(command: string[], cwd: string): Promise<string> {
  const { code, stdout, stderr } = await exec(command, { cwd });
  expect(code, `${command.join(" ")}\n${stdout}\n${stderr}`).toBe(0);
  return stdout;
}

const CONSUMER = `
import { defineConfig, defineFormat, defineSuite, loadSuite, type Report, run } from "concordat";
import { execute } from "concordat/documents";
import * as nodeTest from "concordat/node-test";
import { defineContract, runWriterConformance } from "concordat/writers";

const { report }: { report: Report } = await run(await loadSuite("slug"), { impl: "slug/adapter.ts" });
const passed: number = report.runs[0].summary.pass;
// @ts-expect-error: were the types missing, this would be no error
defineSuite({ name: 1 });
const exported = [defineConfig, defineFormat, execute, defineContract, runWriterConformance, ...Object.values(nodeTest)];
console.log(passed, exported.every((value) => typeof value === "function"));
`;

async function installAndUse(source: string): Promise<void> {
  const project = folder({ "package.json": { private: true, type: "module" }, "main.ts": CONSUMER });
  cpSync(join(ROOT, "examples/slug"), join(project, "slug"), { recursive: true });
  await succeed(["npm", "install", "--no-audit", "--no-fund", source], project);
  expect(await succeed(["npx", "--no", "concordat", "run", "slug", "--impl", "slug/adapter.ts"], project)).toMatch(
    /\d+ pass, 0 fail/,
  );
  // Without Node's own types, as in a project that has installed nothing else.
  await succeed(
    [join(ROOT, "node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "--target", "es2023", "main.ts"],
    project,
  );
  expect(await succeed([process.execPath, "main.js"], project)).toMatch(/^[1-9]\d* true\n$/);
  expect(readJson(project, "node_modules/concordat/schemas/report.schema.json")).toHaveProperty("properties.runs");
}

test("the packed tarball works in an empty project", { timeout: 5 * MINUTES }, async () => {
  const destination = folder();
  await succeed(["npm", "pack", "--ignore-scripts", "--pack-destination", destination], ROOT);
  const tarball = join(destination, readdirSync(destination)[0]);
  await succeed([join(ROOT, "node_modules/.bin/publint"), "run", tarball, "--strict"], ROOT);
  await installAndUse(tarball);
});

test("the committed source works from a git URL", { timeout: 15 * MINUTES }, () =>
  installAndUse(`git+${pathToFileURL(ROOT)}`),
);
