import { execFileSync } from "node:child_process";
import { delimiter, dirname } from "node:path";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

// Loading extra certificates doubles the time that each Node process takes to start. Only an install needs them.
const { NODE_EXTRA_CA_CERTS = "" } = process.env;
delete process.env.NODE_EXTRA_CA_CERTS;
delete process.env.FORCE_COLOR;

// A version manager's wrapper takes longer to start than Python or Node does.
const python = execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();
process.env.PATH = [dirname(process.execPath), dirname(python), process.env.PATH].join(delimiter);

const apart = [
  "slow",
  "docs",
  "slips",
  "runners",
  "corpora",
  "browser",
  "consumers",
  "examples",
  "languages",
  "package",
];
const shared = {
  testTimeout: 120_000,
  hookTimeout: 240_000,
  unstubEnvs: true,
  // A worker loads the package once, and runs one file after another.
  isolate: false,
  // Both cores are busy, so the threads that collect garbage beside a worker only take time from other tests.
  execArgv: ["--single-threaded-gc", "--max-semi-space-size=32"],
  // The built package finds its sibling files by URL, so it must load as Node loads it.
  server: { deps: { external: [/\/dist\//] } },
};

/** These take longest, so they begin first. A new clone has no record of how long each file takes. */
const LONG = /test\/(package|corpora|languages|slow|docs\/examples|process|transports\/faults|agree\/explore)/;

class LongFirst extends BaseSequencer {
  override async sort(files: Parameters<BaseSequencer["sort"]>[0]) {
    const isLong = (file: { moduleId: string }): number => Number(LONG.test(file.moduleId));
    return (await super.sort(files)).toSorted((a, b) => isLong(b) - isLong(a));
  }
}

export default defineConfig({
  test: {
    // Many tests wait on a process, so two cores keep four workers busy.
    maxWorkers: 4,
    sequence: { sequencer: LongFirst },
    projects: [
      {
        test: {
          ...shared,
          name: "main",
          include: ["test/**/*.test.ts"],
          exclude: apart.map((name) => `test/${name}/**`),
        },
      },
      ...apart.map((name) => ({
        test: {
          ...shared,
          name,
          include: [`test/${name}/**/*.test.ts`],
          env: name === "package" ? { NODE_EXTRA_CA_CERTS } : {},
        },
      })),
    ],
  },
});
