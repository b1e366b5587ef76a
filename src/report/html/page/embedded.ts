import { useEffect, useMemo, useState } from "preact/hooks";
import { outlineJson, parseJson } from "../../../base/parse-json.ts";
import { blockName, CASES_PER_BLOCK, type CaseDetails, type CaseTexts, type ReportIndex } from "../data.ts";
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

async function unpack(packed: string): Promise<string> {
  const binary = atob(JSON.parse(packed));
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

/** What has been read of the page's data, by name. */
const kept = new Map<string, unknown>();

/** Reads a piece of the page's data once. Undefined for the moment that it takes to unpack it. */
function useEmbedded<T>(name: string, read: (text: string) => T): T | undefined {
  const [, setUnpacked] = useState<string>();
  const text = kept.has(name) ? undefined : (document.getElementById(name)?.textContent as string);
  const packed = text?.startsWith('"') ? text : undefined;
  if (text !== undefined && packed === undefined) kept.set(name, read(text));
  useEffect(() => {
    if (packed === undefined) return;
    void unpack(packed).then((unpacked) => {
      kept.set(name, read(unpacked));
      setUnpacked(name);
    });
  }, [name]);
  return kept.get(name) as T | undefined;
}

export function useTexts(): CaseTexts | undefined {
  return useEmbedded<CaseTexts>("texts", JSON.parse);
}

export function useDetails(place: number): CaseDetails | undefined {
  const lines = useEmbedded(blockName(Math.floor(place / CASES_PER_BLOCK)), (text) => text.split("\n"));
  const line = lines?.[place % CASES_PER_BLOCK];
  return useMemo(() => (line === undefined ? undefined : parse<CaseDetails>(line)), [line]);
}
