import { firstDifference, wholeCharacter } from "../../contrast.ts";

const LONGEST_LEAD_IN = 12;
/** A shorter start would leave no room for its ellipsis. */
const SHORTEST_TO_CUT = 8;

/** Splits a text shortly before it parts from the neighbour most like it, so that a row that is too long can lose the rest. */
export function splitAtDifference(text: string, neighbours: readonly string[]): [alike: string, distinct: string] {
  const at = Math.max(0, ...neighbours.filter((other) => other !== text).map((other) => firstDifference(text, other)));
  const wordStart = text.slice(0, at).search(/[^\s/]*$/);
  const cut = at - wordStart <= LONGEST_LEAD_IN ? wordStart : wholeCharacter(text, at - LONGEST_LEAD_IN);
  return cut < SHORTEST_TO_CUT ? ["", text] : [text.slice(0, cut), text.slice(cut)];
}
