import { preview } from "../../base/text.ts";

/** Stands in a command where a value is to go. No command can hold it. */
export const HOLE = "\0";

export interface Filling {
  /** As it is written between the braces. */
  path: string;
  text: string;
}

/** What the shell is reading, named by the text that opened it. */
interface Quoting {
  opener: "" | "'" | "$'" | '"' | "`" | "(" | "((" | "#" | "<<" | "<<'";
  /** The line that ends a here-document. */
  delimiter?: string;
  /** Where the word at hand began. */
  wordStart: number;
}

const CLOSERS: Record<string, string> = { "'": "'", "$'": "'", '"': '"', "`": "`", "(": ")", "((": "))", "#": "\n" };
const TOKEN = /\\[^\0]|<<<|<<-?[ \t]*(?:'\w+'|"\w+"|\\?\w+)|\$?\(\(|\)\)|\$[('"]|[\s\S]/y;
/** Commands that read their next word as a program. */
const TAKES_CODE =
  /(?:\b(?:eval|let)(?:[ \t][^\n;&|]*)?|\b(?:\w*sh|python[\d.]*|node|perl|ruby)[ \t]+-\w*[cep])[ \t]+$/;
const BEFORE_NUMBER = /\s-(?:eq|ne|[lg][te])\s+"?$/;
const AFTER_NUMBER = /^"?\s+-(?:eq|ne|[lg][te])\s/;

export function isPlainWord(text: string): boolean {
  return /^[\w.,:@%+/-]+$/.test(text);
}

export function refuseFilling({ path, text }: Filling, advice: string): never {
  throw new Error(`{${path}} is ${preview(text)}, and here it would be read as code. ${advice}`);
}

function opensWithin(outer: Quoting["opener"], token: string, isWordStart: boolean): Quoting["opener"] | undefined {
  if (outer === "'" || outer === "$'" || outer === "#" || outer === "<<'") return undefined;
  if (token === "$(" || token === "$((" || token === "`") return token.replace("$", "") as Quoting["opener"];
  if (outer === '"' || outer === "<<") return undefined;
  if (token === "#") return isWordStart ? token : undefined;
  if (token === '$"') return '"';
  return (["'", "$'", '"', "(", "(("] as const).find((opener) => opener === token);
}

/** For each hole, what encloses it, outermost first. */
function* quotingsOfHoles(code: string): Generator<{ at: number; open: Quoting[] }> {
  const open: Quoting[] = [{ opener: "", wordStart: 0 }];
  let hereDocument: Quoting | undefined;
  for (let at = 0; at < code.length; ) {
    const inner = open.at(-1) as Quoting;
    const isLiteral = inner.opener === "'" || inner.opener === "#" || inner.opener === "<<'";
    TOKEN.lastIndex = at;
    let token = isLiteral ? (code[at] as string) : (TOKEN.exec(code)?.[0] as string);
    if (token === "))" && inner.opener !== "((") token = ")";
    if (/^\$['"]/.test(token) && (inner.opener === '"' || inner.opener === "$'")) token = "$";
    const opener = opensWithin(inner.opener, token, at === inner.wordStart);
    const isCommand = ["", "(", "`"].includes(inner.opener);
    if (token === HOLE) yield { at, open };
    else if (token === CLOSERS[inner.opener]) {
      open.pop();
      if (token === "\n") continue;
    } else if (opener) open.push({ opener, wordStart: at + token.length });
    else if (isCommand && /^<<[^<]/.test(token))
      hereDocument = { opener: /['"\\]/.test(token) ? "<<'" : "<<", delimiter: /\w+/.exec(token)?.[0], wordStart: at };
    else if (isCommand && /^[\s;&|]$/.test(token)) inner.wordStart = at + 1;
    at += token.length;
    if (token !== "\n") continue;
    if (isCommand && hereDocument) [open[open.length], hereDocument] = [hereDocument, undefined];
    const { delimiter } = open.at(-1) as Quoting;
    if (delimiter !== undefined && code.slice(at).split("\n", 1)[0]?.trim() === delimiter) open.pop();
  }
}

/** Within `[[ ]]`, what is compared as a number is worked out as arithmetic. */
function isComparedAsNumber(before: string, after: string): boolean {
  return (
    before.lastIndexOf("[[") > before.lastIndexOf("]]") && (BEFORE_NUMBER.test(before) || AFTER_NUMBER.test(after))
  );
}

/** The text for one hole. `variable` gives a reference to a variable that holds the value. */
function fillHole(
  code: string,
  at: number,
  open: readonly Quoting[],
  filling: Filling,
  variable: () => string,
): string {
  const { text } = filling;
  const { opener, delimiter } = open.at(-1) as Quoting;
  if (/^-?\d+$/.test(text)) return text;
  if (opener === "((" || isComparedAsNumber(code.slice(0, at), code.slice(at + 1)))
    refuseFilling(filling, "Only an integer is allowed here.");
  if (text.includes(HOLE)) throw new Error(`{${filling.path}} holds the character NUL, which no command can be given`);
  if (opener === "<<'")
    return text.split("\n").some((one) => one.trim() === delimiter)
      ? refuseFilling(filling, `Use another word than ${delimiter}.`)
      : text;
  if (isPlainWord(text)) return text;
  if (open.some(({ wordStart }) => TAKES_CODE.test(code.slice(0, wordStart))))
    refuseFilling(filling, "Pass it to that program as an argument, or in a variable.");
  if (opener === '"' || opener === "<<") return variable();
  return opener === "'" || opener === "$'" ? `'"${variable()}"${opener}` : `"${variable()}"`;
}

/** Values go into variables, whose text the shell does not read as commands, however it reads the quotes around them. */
export function fillShell(code: string, fillings: readonly Filling[]): string {
  const [first = "", ...rest] = code.split(HOLE);
  let assignments = "";
  let filled = first;
  let index = 0;
  for (const { at, open } of quotingsOfHoles(code)) {
    const filling = fillings[index] as Filling;
    const name = `concordat_${index}`;
    const variable = (): string => {
      assignments += `${name}='${filling.text.replaceAll("'", "'\\''")}'; `;
      return `\${${name}}`;
    };
    filled += fillHole(code, at, open, filling, variable) + rest[index++];
  }
  return assignments + filled;
}
