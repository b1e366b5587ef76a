import * as z from "zod";
import { UsageError } from "../base/errors.ts";
import { unknownName } from "../base/suggest.ts";
import { checkValue, code, fields } from "../model/schemas/common.ts";
import { CONTRACT_BRAND } from "./brand.ts";
import type { Contract, ContractDefinition } from "./contract.ts";
import { anchorHost, folderOfCaller } from "./host-command.ts";

const word = z.string().min(1, "must not be empty");
const words = z.array(z.string());
const output = z.enum(["json", "text"]).optional();
const object = z.record(z.string(), z.unknown());

export const commandWords = words.min(1, "must name a program");

const definitionSchema = fields({
  name: word,
  version: z.string().optional(),
  host: fields({
    command: commandWords,
    commandOption: z.string().endsWith("Command", 'must end in "Command"').optional(),
    prefix: words.optional(),
    env: z.record(z.string(), z.string()).optional(),
    output,
    empty: z.json().optional(),
    refusal: code().optional(),
  }),
  setup: code(),
  ignore: z.array(word.regex(/^[^\\/]*$/, "expected the name of a file or folder, without a slash")).optional(),
  actions: z.record(
    z.string(),
    fields({
      words: words.optional(),
      argv: code(),
      jsonFlag: fields({ flag: word, required: z.boolean().optional() }).optional(),
      output,
      schema: object.optional(),
      reports: code().optional(),
      readBack: code().optional(),
    }),
  ),
  schemas: z.array(z.looseObject({ $id: word })).optional(),
  steps: z
    .array(
      fields({
        id: word,
        action: word,
        params: z.union([object, code()], { error: "expected an object, or a function that returns one" }).optional(),
      }),
    )
    .min(1, "a contract needs a step"),
  isRead: code(),
  holds: z.record(z.string(), code()).optional(),
  concurrent: fields({
    action: word,
    ids: z.array(word).min(2, "the concurrent case needs at least two writes"),
    digest: code(),
    params: code(),
    written: code(),
    conflict: code(),
  }).optional(),
});

/** What is wrong between the parts of a definition, each of which has the right shape. */
function problemsBetweenParts({ actions, steps, concurrent }: ContractDefinition): string[] {
  const names = Object.keys(actions);
  const uses = steps.map(({ action }, index) => ({ at: `steps[${index}]`, action }));
  if (concurrent) uses.push({ at: "concurrent", action: concurrent.action });
  const ids = [...steps.map(({ id }) => id), ...(concurrent?.ids ?? [])];
  return [
    ...uses
      .filter(({ action }) => !names.includes(action))
      .map(({ at, action }) => `${at}: ${unknownName("action", action, names)}`),
    ...ids.filter((id, index) => ids.indexOf(id) < index).map((id) => `two steps have the id "${id}". Rename one.`),
    ...names
      .filter((name) => !steps.some(({ action }) => action === name))
      .map((name) => `no step performs the action "${name}", so it would go unchecked. Add a step for it.`),
  ];
}

/** A copy of a contract keeps the brand whatever was changed in it, so each is checked again before use. */
export function checkContract(definition: ContractDefinition): void {
  const checked = checkValue(definitionSchema, definition);
  const problems = checked.ok ? problemsBetweenParts(definition) : checked.error.map(({ message }) => message);
  if (problems.length === 0) return;
  const name = typeof definition?.name === "string" ? ` "${definition.name}"` : "";
  throw new UsageError([`the contract${name} is broken:`, ...problems].join("\n  "));
}

/** Throws a `UsageError` that lists all that is wrong with the definition. */
export function defineContract(definition: ContractDefinition): Contract {
  checkContract(definition);
  const command = anchorHost(definition.host.command, folderOfCaller(defineContract));
  return { ...definition, host: { ...definition.host, command }, [CONTRACT_BRAND]: true };
}
