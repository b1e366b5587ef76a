import { setImmediate as nextTurn } from "node:timers/promises";
import { inOrder } from "../run/in-order.ts";
import { compare } from "./compare.ts";
import { type Disagreeing, Findings } from "./findings.ts";
import type { Ledger } from "./ledger.ts";
import type { Panel } from "./panel.ts";
import { callOf, type Specimen, sizeOf } from "./specimen.ts";

const BATCH = { inputs: 512, characters: 8_000_000 };

function nextBatch(specimens: Iterator<Specimen>): Specimen[] {
  const batch: Specimen[] = [];
  for (let characters = 0; batch.length < BATCH.inputs && characters < BATCH.characters; ) {
    const next = specimens.next();
    if (next.done) break;
    batch.push(next.value);
    characters += sizeOf(next.value);
  }
  return batch;
}

/**
 * Compares the implementations on inputs that belong to no case, until those or the implementations run out. A batch
 * is counted and shrunk in its own order before the next is sent, so the order of the replies changes nothing.
 */
export async function survey(
  specimens: Iterator<Specimen>,
  panel: Panel,
  ledger: Ledger,
  budget: number,
): Promise<void> {
  const findings = new Findings(panel, ledger, budget);
  while (!panel.isSpent) {
    const batch = nextBatch(specimens);
    if (batch.length === 0) break;
    const found: Disagreeing[] = [];
    await inOrder(
      batch,
      (specimen) => panel.hear(callOf(specimen), specimen.gates),
      (sides, specimen) => {
        const comparison = compare(sides, panel.sameness, specimen.model);
        ledger.count(comparison, specimen.origin);
        if (comparison.kind === "split") found.push({ specimen, split: comparison });
      },
    );
    await findings.add(found);
    // Adapters that never wait for anything would otherwise keep Ctrl-C from being heard.
    await nextTurn();
  }
  if (panel.isSpent) ledger.countRestAs("not-run");
  ledger.disagreements.sort((a, b) => b.count - a.count);
}
