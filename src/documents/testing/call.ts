import { messageOf } from "../../base/errors.ts";
import { stringify, withPlainNumbers } from "../../base/json.ts";
import { parseJson } from "../../base/parse-json.ts";
import type { Call, Envelope } from "../../model/adapter.ts";
import { Api } from "../api.ts";
import { offTheClock } from "../deadlines.ts";
import type { Invocation } from "../invocation.ts";

interface ImplementationOperations {
  /** Rejects when the implementation gives no answer. */
  call(request: Call): Promise<Envelope>;
}

/** The implementation under test. */
export const Implementation: Api<ImplementationOperations> = new Api<ImplementationOperations>({
  call: () => Promise.reject(new Error("there is no implementation to call. Use `concordat run DOC --impl IMPL`.")),
});

/** `<Call>` asks the implementation, binds its envelope, and renders nothing. */
export async function expandCall(tag: Invocation): Promise<string> {
  tag.checkProps(["operation", "input", "as"], ["operation"]);
  if (tag.hasContent) throw tag.error("it takes no children. End the tag with />.");
  const name = tag.bindingName();
  const operation = tag.textProp("operation");
  if (!operation) throw tag.error('"operation" must name an operation');
  const input = tag.has("input") ? tag.jsonProp("input") : {};
  const { run } = tag.frame;
  // As text, so that its numbers and the order of its keys survive any journal.
  const ask = async (): Promise<string> => {
    try {
      return stringify(await offTheClock(tag.scope, () => Implementation.get(tag.scope, "call")({ operation, input })));
    } catch (error) {
      throw tag.error(messageOf(error));
    }
  };
  const envelope = await run.journal.step({ type: "call", name: `call:${operation}` }, tag.scope, ask);
  run.hasAnswers = true;
  if (name !== undefined) tag.bindings.set(name, withPlainNumbers(parseJson(envelope)));
  return "";
}
