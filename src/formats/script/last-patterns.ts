import { isRecord, mapValues } from "../../base/json.ts";
import { plural } from "../../base/text.ts";
import type { ScriptContext } from "../../model/script.ts";
import type { ScriptRun } from "./script-run.ts";

/** Of the members that give or take something to be matched. */
const MOST_ARGUMENTS = {
  call: 2,
  request: 1,
  open: 1,
  send: 1,
  receive: 1,
  exit: 0,
  output: 0,
  close: 0,
  closed: 0,
  expect: 2,
};

/** JavaScript drops an argument too many, so `t.request(request, {status: 404})` would look like a check and be none. */
export function refusingLastPatterns(t: ScriptContext, run: ScriptRun): ScriptContext {
  const guarded = mapValues(MOST_ARGUMENTS, (count, name) => (...given: unknown[]) => {
    // After other arguments, what is no object may be a message, or come from `list.map(t.send)`.
    if (count === 0 ? given.length > 0 : given.slice(count).some(isRecord))
      run.refuse(
        `t.${name} takes ${plural(count, "argument")}, and would ignore the last one here. To check a value, give it to t.expect`,
      );
    return Reflect.apply(Reflect.get(t, name), t, given);
  });
  return { ...t, ...guarded };
}
