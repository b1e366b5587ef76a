import { isRecord, stringify } from "../../base/json.ts";
import type { Frame } from "../frame.ts";
import { boundAt, interpolate } from "../interpolate.ts";
import { type Filling, fillShell, HOLE, isPlainWord, refuseFilling } from "./shell-data.ts";

export type Family = "shell" | "python" | "node" | "other";

const LITERAL = /^(?:-?\d+(?:\.\d+)?(?:e[+-]?\d+)?|true|false|null|undefined)$/i;
/** The comments and strings of a program, and the holes outside them. */
const PARTS = {
  node: /\/\/.*|\/\*[\s\S]*?\*\/|(["'`])(?:\\[\s\S]|(?!\1)[^\\])*\1|\0/g,
  python: /#.*|(?:\b[rb][rbf]?|\bfr)?("""|'{3}|["'])(?:\\[\s\S]|(?!\1)[^\\])*\1|\0/gi,
};

export function familyOf(language: string): Family {
  if (language === "bash" || language === "sh") return "shell";
  if (/^py(?:thon[\d.]*)?$/.test(language)) return "python";
  if (["js", "javascript", "node"].includes(language)) return "node";
  return ["zsh", "dash", "ksh"].includes(language) ? "shell" : "other";
}

/** Escapes that mean the same in every kind of string, and end none. */
function escaped(text: string, family: "node" | "python"): string {
  return text.replace(/\W/gu, (character) => {
    const hex = (character.codePointAt(0) as number).toString(16);
    return family === "node" ? `\\u{${hex}}` : `\\U${hex.padStart(8, "0")}`;
  });
}

function fillProgram(code: string, fillings: Filling[], family: "node" | "python"): string {
  return code.replace(PARTS[family], (part: string, quote: string | undefined) =>
    part.replaceAll(HOLE, () => {
      const filling = fillings.shift() as Filling;
      const { text } = filling;
      if (part === HOLE) return LITERAL.test(text) ? text : refuseFilling(filling, "Put it in quotes.");
      if (quote === undefined || part.startsWith(quote)) return escaped(text, family);
      return /^[ -~]*$/.test(text) && !/["'\\{}]/.test(text)
        ? text
        : refuseFilling(filling, "Put it in an ordinary string.");
    }),
  );
}

function fillOther(code: string, fillings: Filling[]): string {
  return code.replaceAll(HOLE, () => {
    const filling = fillings.shift() as Filling;
    return isPlainWord(filling.text) ? filling.text : refuseFilling(filling, "Use a block in sh, python or js.");
  });
}

/**
 * Fills the bindings into a command. Once the implementation has answered, any value may have come from it, by way of
 * any code. So from then on each is data, whatever characters it holds, unless it is text that was bound earlier.
 */
export function fillCommand(written: string, family: Family, { bindings, run }: Frame): string {
  if (written.includes(HOLE)) throw new Error("a command cannot hold the character NUL");
  const fillings: Filling[] = [];
  const code = interpolate(written, (path, offset) => {
    // `${name}` belongs to the command's own language.
    if (written[offset - 1] === "$") return undefined;
    const bound = boundAt(bindings, path);
    if (!bound) return undefined;
    const { value } = bound;
    if (!run.hasAnswers || run.ownTexts.get(path)?.has(value as string)) return String(value);
    const isObject = isRecord(value) && Object.getPrototypeOf(value) === Object.prototype;
    fillings.push({ path, text: isObject || Array.isArray(value) ? stringify(value) : String(value) });
    return HOLE;
  });
  if (fillings.length === 0) return code;
  if (family === "shell") return fillShell(code, fillings);
  return family === "other" ? fillOther(code, fillings) : fillProgram(code, fillings, family);
}
