import { useEffect, useMemo, useState } from "preact/hooks";
import { outlineJson, parseJson } from "../../../base/parse-json.ts";
import { blockName, CASES_PER_BLOCK, type CaseDetails, PLAIN_BLOCKS, type ReportIndex } from "../data.ts";
import type { FindingsPage } from "../findings.ts";

/** Numbers keep their text. Depth was limited when the values were first read. */
function parse<T>(json: string): T {
  return parseJson(json, outlineJson(json, Number.POSITIVE_INFINITY)) as T;
}

export function readFindings(): FindingsPage | undefined {
  const json = document.getElementById("findings")?.textContent;
  return json ? parse(json) : undefined;
}

/** It holds no number whose text matters, so the faster parser will do. */
export function readIndex(): ReportIndex {
  return JSON.parse(document.getElementById("report")?.textContent as string);
}

let said: string[] | undefined;

/** A case's expectations, answers and transcripts as plain text. They are parsed when a search first needs them. */
export function readSaid(place: number): string {
  said ??= JSON.parse(document.getElementById("said")?.textContent as string) as string[];
  return said[place] as string;
}

/** The lines of the blocks that have been looked at. */
const blocks = new Map<number, string[]>();

function blockText(block: number): string {
  return document.getElementById(blockName(block))?.textContent as string;
}

async function unpack(block: number): Promise<void> {
  const bytes = Uint8Array.from(atob(JSON.parse(blockText(block))), (character) => character.charCodeAt(0));
  const text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  blocks.set(block, text.split("\n"));
}

/** Undefined for the moment that it takes to unpack the case's block. */
export function useDetails(place: number): CaseDetails | undefined {
  const block = Math.floor(place / CASES_PER_BLOCK);
  const [, setUnpacked] = useState<number>();
  if (block < PLAIN_BLOCKS && !blocks.has(block)) blocks.set(block, blockText(block).split("\n"));
  const line = blocks.get(block)?.[place % CASES_PER_BLOCK];
  useEffect(() => {
    if (line === undefined) void unpack(block).then(() => setUnpacked(block));
  }, [block]);
  return useMemo(() => (line === undefined ? undefined : parse<CaseDetails>(line)), [line]);
}
