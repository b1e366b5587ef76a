import { getOwn } from "../../base/json.ts";
import { unknownName } from "../../base/suggest.ts";
import { formatDuration } from "../../base/units.ts";
import { offTheClock, withDeadline } from "../deadlines.ts";
import { DocumentError, fatal, TimeoutError, toDocumentError } from "../errors.ts";
import type { Block, BlockModifier, Frame } from "../frame.ts";
import { documentLimits, parseTimeout } from "../limits.ts";
import { Runtime } from "../runtime.ts";
import { type Scope, scoped } from "../scope.ts";
import type { BlockNode, Modifier } from "../syntax/nodes.ts";
import { familyOf, fillCommand } from "./fill-command.ts";
import { withPrinted } from "./printed.ts";

const NAME_LENGTH = 40;
/** These say how the block itself runs, so their place in the info string does not matter. */
const SETTINGS = ["exec", "eval", "daemon", "persist", "exit"];
const SWITCHES = ["daemon", "persist", "silent"];

const WRAPPERS: Readonly<Record<string, BlockModifier>> = {
  async silent(_, next) {
    await next();
    return "";
  },
  timeout(block, next, value) {
    const ms = value === undefined ? documentLimits.commandMs : parseTimeout(value);
    const overrun = (): DocumentError =>
      new TimeoutError(
        `the block timed out after ${formatDuration(ms)}. Give it more time with timeout=.`,
        block.position,
      );
    return scoped((scope) => withDeadline(scope, ms, overrun, () => next({ ...block, scope })), block.scope);
  },
};

function find(node: BlockNode, name: string): Modifier | undefined {
  return node.modifiers.find((modifier) => modifier.name === name);
}

/** A block of blank lines and line comments, such as `// To do`, runs nothing. */
function hasCode({ code }: BlockNode): boolean {
  return code.split("\n").some((line) => !/^(?:$|#|\/\/)/.test(line.trim()));
}

function checkSettings(node: BlockNode): void {
  if (!node.isClosed)
    throw fatal(new DocumentError("this fence is never closed. Add its closing line.", node.position));
  const conflicts = [
    ["eval", "exec"],
    ["eval", "daemon"],
    ["eval", "exit"],
    ["daemon", "exit"],
  ];
  const conflict = conflicts.find((names) => names.every((name) => find(node, name)));
  if (conflict) throw new Error(`a block cannot have both ${conflict.join(" and ")}. Keep one.`);
  const valued = node.modifiers.find(({ name, value }) => value !== undefined && SWITCHES.includes(name));
  if (valued) throw new Error(`${valued.name} takes no value. Write it alone, or leave it out.`);
  const repeated = ["exit", "timeout"].find((name) => node.modifiers.filter((one) => one.name === name).length > 1);
  if (repeated) throw new Error(`${repeated} is given twice. Keep one.`);
  const exit = find(node, "exit");
  if (exit && !/^\d+$/.test(exit.value ?? "")) throw new Error("exit takes the code to expect, as in exit=1");
}

async function runExec({ language, code, position, scope }: Block, node: BlockNode, frame: Frame): Promise<string> {
  const description = { type: "exec", name: `exec:${code.slice(0, NAME_LENGTH).replaceAll("\n", " ")}` };
  const { exitCode, stdout, stderr, isBinary } = await frame.run.journal.step(description, scope, async () => {
    try {
      const result = await Runtime.get(scope, "exec")({ language, code, scope });
      const { exitCode = 0, stdout = "", stderr = "", isBinary } = result;
      return { exitCode, stdout, stderr, ...(isBinary && { isBinary }) };
    } catch (error) {
      throw toDocumentError(error, position);
    }
  });
  const expected = Number(find(node, "exit")?.value ?? 0);
  if (exitCode === expected && isBinary && !find(node, "silent"))
    throw new DocumentError(
      "what the command printed is not UTF-8. Encode it, as with base64, or add silent.",
      position,
    );
  if (exitCode === expected) return stdout;
  const outcome = `the command exited with code ${exitCode}${expected === 0 ? "" : `, and the block says exit=${expected}`}`;
  throw new DocumentError(withPrinted(outcome, { stdout, stderr }), position);
}

async function runItself(block: Block, node: BlockNode, frame: Frame): Promise<string> {
  if (find(node, "eval")) return (await import("./eval.ts")).runEval(block, frame, find(node, "persist") !== undefined);
  if (!find(node, "daemon")) return runExec(block, node, frame);
  await (await import("./daemons.ts")).startDaemon(block, frame);
  return "";
}

/** Runs a fence inside its modifiers, the leftmost outermost, and gives what it renders. */
export async function runBlock(node: BlockNode, frame: Frame): Promise<string> {
  checkSettings(node);
  if (hasCode(node)) frame.run.actions++;
  const wrappers = { ...WRAPPERS, ...frame.run.modifiers };
  const modifiers = node.modifiers.filter(({ name }) => !SETTINGS.includes(name));
  const isCommand = find(node, "exec") !== undefined;
  if (isCommand && !find(node, "timeout")) modifiers.push({ name: "timeout" });
  let run = (block: Block): Promise<string> => runItself(block, node, frame);
  for (const { name, value } of modifiers.toReversed()) {
    const [wrapper, inner] = [getOwn(wrappers, name), run];
    if (!wrapper) throw new Error(unknownName("modifier", name, [...SETTINGS, ...Object.keys(wrappers)]));
    run = async (block) => wrapper(block, (changed = block) => inner(changed), value);
  }
  const { language, position } = node;
  // A daemon runs in a shell, whatever its language.
  const code = isCommand ? fillCommand(node.code, familyOf(find(node, "daemon") ? "sh" : language), frame) : node.code;
  const start = (scope: Scope): Promise<string> => {
    const work = (): Promise<string> => run({ language, code, position, scope });
    return find(node, "timeout") ? offTheClock(scope, work) : work();
  };
  // The block may write a component.
  return scoped(start, frame.scope).finally(() => frame.run.components.clear());
}
