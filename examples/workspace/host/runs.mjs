// An agent's runs live on the ledger alone.
import { openLedger } from "./ledger.mjs";
import { Refusal } from "./store.mjs";

/** Each entry holds the whole run as it then stood, so the last one counts. */
function runsOn(ledger) {
  return new Map(ledger.entries.filter(({ run }) => run).map(({ run }) => [run.id, run]));
}

function begin(event, fields, state) {
  const ledger = openLedger();
  if (typeof fields.id !== "string") throw new Refusal("run-invalid", "a run needs an id");
  if (runsOn(ledger).has(fields.id)) throw new Refusal("run-exists", `there already is a run ${fields.id}`);
  const run = { ...fields, state };
  return { run, ledger: ledger.append({ event, run }) };
}

export function start({ from }) {
  return begin("run-start", from, "running");
}

export function record({ from }) {
  return begin("run-record", from, "ended");
}

export function end({ id, from }) {
  const ledger = openLedger();
  const started = runsOn(ledger).get(id);
  if (started?.state !== "running") throw new Refusal("run-not-running", `no run ${id} is running`);
  const run = { ...started, ...from, id, state: "ended" };
  return { run, ledger: ledger.append({ event: "run-end", run }) };
}

export function list() {
  return { runs: [...runsOn(openLedger()).values()] };
}
