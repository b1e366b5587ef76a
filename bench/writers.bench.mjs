import { CONCORDAT, median, NODE, timed } from "./measure.mjs";

const ROUNDS = 5;
const RUN = ["run", "examples/workspace/contract.ts", "--impl", "examples/workspace/writer.ts", "--reporter", "json"];

/** The time for which at least one of the commands ran, so that concurrent ones count once. */
function covered(spans) {
  let total = 0;
  let reached = 0;
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    total += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return total;
}

/** The host's commands are timed inside the very run that they are compared with. */
function measure() {
  const { ms, stdout, stderr } = timed({ command: [NODE, "--import", "./bench/host-time.mjs", CONCORDAT[1], ...RUN] });
  const spans = JSON.parse(/host spans (.*)/.exec(stderr)[1]);
  const steps = JSON.parse(stdout).runs[0].results.filter(({ id }) => id.startsWith("step/"));
  return {
    whole: { ms, spans },
    steps: { ms: steps.reduce((sum, step) => sum + step.ms, 0), spans: spans.slice(0, steps.length) },
  };
}

function figure(what, rounds) {
  const ms = median(rounds.map((round) => round.ms));
  const hostMs = median(rounds.map(({ spans }) => covered(spans)));
  const detail = `${Math.round(ms)} ms against ${Math.round(hostMs)} ms for ${rounds[0].spans.length} commands`;
  return { what, value: ms / hostMs, atMost: 1.5, detail };
}

export default function* () {
  const rounds = Array.from({ length: ROUNDS }, measure);
  yield figure(
    "workspace contract, the whole command, against its host commands",
    rounds.map(({ whole }) => whole),
  );
  yield figure(
    "workspace contract, its 21 steps, against their host commands",
    rounds.map(({ steps }) => steps),
  );
}
