import { isRecord, withPlainNumbers } from "../../base/json.ts";
import { preview } from "../../base/text.ts";
import type { Contract, Read } from "../contract.ts";
import { lookUp } from "../host-output.ts";
import type { CheckOutcome } from "../outcome.ts";
import { type ContractProblem, violation, within } from "../problem.ts";
import { callReadOnly, readerOf, type WriterSession } from "../session.ts";
import { CATEGORIES_IN_WORDS, isCategory } from "./state.ts";

/** A lookup may trip over an item that the writer made up, so its throw does not show that the contract is broken. */
function asError(problem: ContractProblem): ContractProblem {
  return problem.kind === "mistake" ? { kind: "threw", message: problem.message } : problem;
}

async function checkItem(contract: Contract, item: unknown, read: Read): Promise<ContractProblem[]> {
  const { holds = {} } = contract;
  const has = (key: string): boolean => isRecord(item) && Object.hasOwn(item, key);
  // Every key that names something is looked up: `exempt` beside one does not hide it.
  const lookups = Object.entries(holds).filter(([key]) => has(key));
  const problems: ContractProblem[] = [];
  for (const [key, lookup] of lookups)
    problems.push(...(await lookUp(contract, `holds.${key}`, lookup, item, read)).map(asError));
  if (isRecord(item) && has("exempt")) {
    if (!isCategory(item.exempt))
      problems.push(violation(`it is exempt as ${preview(item.exempt)}, not as ${CATEGORIES_IN_WORDS}`));
  } else if (lookups.length === 0) {
    const keys = [...Object.keys(holds), "exempt"].join(", ");
    problems.push(violation(`it has an unknown shape: a held item has one of the keys ${keys}`));
  }
  return problems;
}

/** All that the writer holds is in the repository, or exempt. */
export async function checkHolds(session: WriterSession): Promise<CheckOutcome> {
  const { returned, problems } = await callReadOnly(session, "holds");
  if (!returned.ok) return { problems };
  if (returned.lacking !== undefined) return { problems, skipped: returned.lacking };
  if (!Array.isArray(returned.value))
    return {
      problems: [...problems, violation(`holds() returned ${preview(returned.value ?? null)}, which is not a list`)],
    };
  const read = readerOf(session);
  for (const item of withPlainNumbers(returned.value))
    problems.push(...within(preview(item), await checkItem(session.contract, item, read)));
  return { problems };
}
