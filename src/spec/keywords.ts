import { LEVELS, type Level } from "../model/rule.ts";

const LEVEL_OF: Readonly<Record<string, Level>> = {
  MUST: "must",
  REQUIRED: "must",
  SHALL: "must",
  SHOULD: "should",
  RECOMMENDED: "should",
  MAY: "may",
  OPTIONAL: "may",
};

function finderOf(words: readonly string[]): RegExp {
  return new RegExp(`(?<![A-Za-z0-9-]|\\w_)(?:${words.join("|")})(?![A-Za-z0-9-]|_\\w)`, "g");
}

export const IN_CAPITALS = finderOf(Object.keys(LEVEL_OF));
/** In lower case the adjectives are mostly ordinary words, as in "an optional argument". */
export const IN_ANY_CASE = finderOf([...Object.keys(LEVEL_OF), "[Mm]ust", "shall", "should", "may"]);

/** A keyword in quotation marks is spoken of, and not used. */
const QUOTED = new RegExp(`["“'‘](?:NOT )?(?:${Object.keys(LEVEL_OF).join("|")})(?: NOT)?[,.]?["”'’]`, "gi");

/** The strongest level of the keywords that a text uses. */
export function levelOf(text: string, keywords = IN_CAPITALS): Level | undefined {
  const levels = text
    .replace(QUOTED, "")
    .match(keywords)
    ?.map((keyword) => LEVEL_OF[keyword.toUpperCase()]);
  return LEVELS.find((level) => levels?.includes(level));
}

export function definesKeywords(sentence: string): boolean {
  return /\bkey ?words?\b|\b(RFC ?2119|BCP ?14)\b/i.test(sentence) && new Set(sentence.match(IN_CAPITALS)).size >= 3;
}

/** As the W3C and the WHATWG put it: "these words do not appear in all uppercase letters in this specification". */
export function declaresLowerCase(text: string): boolean {
  return /\b(words|keywords|terms) (do not appear in|are not (written )?in|need not be in) (all )?(upper.?case|capital)|\b(key ?words|these words) (appear|are|are written) in lower.?case/i.test(
    text,
  );
}
