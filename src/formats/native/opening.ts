import type { JsonObject } from "../../base/json.ts";
import type { CallFields } from "../../model/schemas/case-file.ts";
import type { Flag } from "../protocols/parts.ts";
import { withRequestDefaults } from "../protocols/request-defaults.ts";
import type { BuildContext } from "./build-context.ts";
import type { StepBuilder } from "./build-step.ts";
import type { Step } from "./steps.ts";

export interface Opened<Fields> {
  /** The opening call, if the protocol has one. */
  opening: Step[];
  /** The case expects something of the opening itself. */
  isChecked: boolean;
  /** The case without the opening's keys, as its schema gave it and as it was written. */
  fields: Fields;
  written: JsonObject;
}

function without<T extends object>(record: T, keys: readonly string[]): T {
  return Object.fromEntries(Object.entries(record).filter(([key]) => !keys.includes(key))) as T;
}

/** Parts a case into the call that opens its conversation, such as a WebSocket's `request`, and the rest. */
export function takeOpening<Fields extends CallFields>(
  fields: Fields,
  written: JsonObject,
  builder: StepBuilder,
  { protocol, request }: BuildContext,
): Opened<Fields> {
  const opening = protocol?.opening;
  if (!opening) return { opening: [], isChecked: false, fields, written };
  // Beside an `operation`, an `input` is that call's.
  const keys = [...Object.keys(opening.fields), ...((written.operation == null && opening.ordinaryKeys) || [])];
  const given = Object.fromEntries(keys.map((key) => [key, written[key]]));
  const isChecked = opening.expectKey !== undefined && written[opening.expectKey] !== undefined;
  const flag: Flag = (path, message) => void builder.problems.push({ path, message });
  if (request) given.request = withRequestDefaults(given.request ?? {}, request, (why) => flag(["request"], why));
  const call = opening.toCall(given, flag);
  const step = builder.call(call, { ...call }, [], isChecked ? undefined : "before");
  return {
    opening: [{ ...step, opens: true }],
    isChecked,
    fields: without(fields, keys),
    written: without(written, keys),
  };
}
