import type { Fault } from "../fault.ts";
import type { Trial } from "../trial.ts";
import type { Writer } from "../writer.ts";

export interface Facts {
  /** Undefined when `facts()` threw or timed out. */
  shown?: { value: unknown };
  faults: Fault[];
}

/** `JSON.stringify` would make every Map and Set the same empty object, and so equal. */
function asJson(_key: string, value: unknown): unknown {
  return value instanceof Map || value instanceof Set ? [...value] : value;
}

/** Takes a copy, since the writer may go on changing the object that it returned. */
export async function readFacts(trial: Trial, writer: Writer): Promise<Facts> {
  const { tried, faults } = await trial.reading("facts()", async () => {
    const text: string | undefined = JSON.stringify(await writer.facts(), asJson);
    return text === undefined ? undefined : JSON.parse(text);
  });
  return { shown: tried.ok ? { value: tried.value } : undefined, faults };
}

/** Without facts, amnesia would compare nothing with nothing. */
export function requireFacts({ shown, faults }: Facts): Facts {
  if (!shown || (shown.value !== undefined && shown.value !== null)) return { shown, faults };
  return { faults: [...faults, { subject: "facts()", message: `returned ${shown.value}, not what the writer shows` }] };
}
