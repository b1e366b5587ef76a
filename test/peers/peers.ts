import { join } from "node:path";
import { run } from "concordat";
import { folder, isAlive, ROOT, read, until } from "../support/cli.ts";

export const fixture = (name: string) => join(ROOT, "test/peers/fixtures", name);
export const PEER = fixture("peer.mjs");

/** A suite of cases, each given whole or as its steps. */
export const suiteOf = (protocol: string, cases: Record<string, object>, more = {}) =>
  folder({
    "suite.json": { protocol, ...more },
    "cases.json": Object.entries(cases).map(([id, steps]) => (Array.isArray(steps) ? { id, steps } : { id, ...steps })),
  });

export const peerFor = (protocol: string, more = {}) => ({
  implementations: { peer: { command: [process.execPath, PEER, protocol], ...more } },
});

/** `outcomes` holds each case's status, or the kind of its error. */
export async function outcomesOf(suite: string, options) {
  const { exitCode, report } = await run(suite, options);
  const [{ results, ...totals }] = report.runs;
  return {
    ...totals,
    exitCode,
    byId: Object.fromEntries(results.map((result) => [result.id, result])),
    outcomes: Object.fromEntries(results.map(({ id, status, reason }) => [id, reason?.kind ?? status])),
  };
}

/** A table of `[outcome, case]` by id, as the cases and the outcomes that they should have. */
export const split = (table: Record<string, [string, object]>) =>
  [1, 0].map((part) => Object.fromEntries(Object.entries(table).map(([id, row]) => [id, row[part]])));

const listeners = () => process.getActiveResourcesInfo().filter((kind) => kind === "TCPServerWrap").length;

/** A fixture as an implementation that logs each start. `left` sees our ports closed, and gives the processes that live on. */
export function logged(name: string, args: string[], more: { env?: object; address?: string } = {}) {
  const LOG = join(folder({ log: "" }), "log");
  const listenersBefore = listeners();
  const starts = () =>
    read(LOG)
      .split("\n")
      .filter(Boolean)
      .map((line) => line.split(" "));
  const command = [process.execPath, fixture(name), ...args];
  return {
    options: { implementations: { it: { command, ...more, env: { LOG, ...more.env } } } },
    starts,
    async left() {
      await until(() => listeners() <= listenersBefore, "our ports to close");
      return starts().filter(([pid]) => isAlive(Number(pid)));
    },
  };
}
