import { basename, dirname, join, relative, sep } from "node:path";
import { listOf } from "../../base/collections.ts";
import { messageOf } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import { builtFile, displayPath, isFile } from "../../base/paths.ts";
import { findFiles } from "../../files/find.ts";
import { readText } from "../../files/read.ts";
import type { SpecText } from "../../model/audit-settings.ts";
import type { Case, CaseInfo } from "../../model/case.ts";
import { defineFormat, type LoadContext } from "../../model/format.ts";
import { AGREEMENT } from "./agreement.ts";
import { fixtureIds, fixturesFolder } from "./detector.ts";
import { DATA_HOST, FULL, readFixture } from "./fixture.ts";
import { buildHosts, type FixtureHost } from "./hosts.ts";
import { shimConvention } from "./shim.ts";
import { refuseLooseFixtures } from "./strays.ts";
import { STUBS } from "./stubs.ts";

/** These mention rules, retired ones too, and define none. */
const ABOUT_THE_SPEC = /^(changelog|contributing|uncovered)\.md$/i;

/** Wording is never binding, so no fixture is to blame for not noticing a change in it. */
const WORDING = ["result.message", "foldProject:result.verdicts*.reason", "rules:result.findings[*].message"];

/** Built here too, so that a broken host is a fault of the suite and not of the implementation. */
async function checkHosts({ suiteFile, path, fault }: LoadContext): Promise<Record<string, FixtureHost | undefined>> {
  const building = Object.entries(buildHosts(suiteFile?.settings.hosts as JsonObject | undefined));
  const settle = async ([name, host]: [string, Promise<FixtureHost>]): Promise<[string, FixtureHost | undefined]> => {
    try {
      return [name, await host];
    } catch (error) {
      fault({ file: displayPath(suiteFile?.path ?? path) }, `hosts.${name} cannot be built: ${messageOf(error)}`);
      return [name, undefined];
    }
  };
  return Object.fromEntries(await Promise.all(building.map(settle)));
}

async function findSpecText(specFolder: string, fixtures: string, root: string): Promise<SpecText | undefined> {
  const fromRoot = (path: string): string => relative(root, path).split(sep).join("/");
  // Any other folder may be a whole repository, whose deeper pages are not the spec.
  const globs = basename(specFolder) === "spec" ? ["**/*.md", "!fixtures/**", "!**/node_modules/**"] : ["*.md"];
  const files = (await findFiles(globs, specFolder)).filter((name) => !ABOUT_THE_SPEC.test(name));
  if (files.length === 0) return undefined;
  const uncovered = [fixtures, specFolder].map((folder) => join(folder, "UNCOVERED.md")).find(isFile);
  return { files: files.map((name) => fromRoot(join(specFolder, name))), uncovered: uncovered && fromRoot(uncovered) };
}

/** The rules of findings are the host's, and not the spec's. */
function rulesNamedBy({ expect }: CaseInfo): string[] {
  const { rejectRule = {} } = expect as { rejectRule?: string | Record<string, string> };
  return typeof rejectRule === "string" ? [rejectRule] : Object.values(rejectRule);
}

export default defineFormat({
  name: "rules",
  suiteKeys: ["hosts"],
  async load(context) {
    const { suiteFile } = context;
    const fixtures = fixturesFolder(context.path);
    const specFolder = basename(fixtures) === "fixtures" ? dirname(fixtures) : fixtures;
    const root = suiteFile ? dirname(suiteFile.path) : specFolder;
    const hosts = await checkHosts(context);
    const cases: Case[] = [];
    const ids = [...fixtureIds(fixtures)];
    for (const id of ids)
      cases.push(...listOf(await context.attempt(() => readFixture(fixtures, id, Object.keys(hosts)))));
    // The files of a broken fixture are unread too, and have been spoken for.
    if (cases.length === ids.length) await refuseLooseFixtures(fixtures, context);
    const versionFile = join(specFolder, "VERSION");
    return {
      ...AGREEMENT,
      name: basename(basename(specFolder) === "spec" ? dirname(specFolder) : specFolder),
      version: (isFile(versionFile) && readText(versionFile).trim()) || undefined,
      root,
      cases,
      profiles: { [FULL]: {}, [DATA_HOST]: {} },
      spec: await findSpecText(specFolder, fixtures, root),
      rulesNamedBy,
      stubs: STUBS,
      mutants: { free: WORDING },
      conventions: {
        command: shimConvention(hosts),
        bridge: {
          file: builtFile("rules-bridge.js"),
          options: { hostsFile: suiteFile?.settings.hosts ? suiteFile.path : undefined },
        },
      },
    };
  },
});
