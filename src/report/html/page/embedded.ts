import { outlineJson, parseJson } from "../../../model/parse-json.ts";
import { blockName, CASES_PER_BLOCK, type CaseDetails } from "../data.ts";

/** Numbers keep their text. Depth was limited when the values were first read. */
function parse<T>(json: string): T {
  return parseJson(json, outlineJson(json, Number.POSITIVE_INFINITY)) as T;
}

export function readEmbedded<T>(name: string): T | undefined {
  const json = document.getElementById(name)?.textContent;
  return json ? parse<T>(json) : undefined;
}

export function readDetails(place: number): CaseDetails {
  const block = document.getElementById(blockName(Math.floor(place / CASES_PER_BLOCK)));
  return parse(block?.textContent?.split("\n")[place % CASES_PER_BLOCK] as string);
}
