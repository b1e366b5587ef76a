import { getOwn } from "../../../base/json.ts";
import { overLimit } from "../../wire.ts";
import { BadResponse } from "./response-reader.ts";

const DECODERS = {
  gzip: "gunzipSync",
  "x-gzip": "gunzipSync",
  deflate: "inflateSync",
  br: "brotliDecompressSync",
} as const;

/**
 * A body with its `Content-Encoding` undone. Undefined where a coding is unknown, or the bytes are not in it, as those of
 * a range may not be. Throws `BadResponse` past the limit.
 */
export function decodeContent(body: Buffer, header: unknown, maxBytes: number): Buffer | undefined {
  if (header === undefined || body.length === 0) return body;
  let content = body;
  for (const coding of String(header)
    .toLowerCase()
    .split(/[ \t,]+/)
    .reverse()) {
    if (coding === "" || coding === "identity") continue;
    const decoder = getOwn(DECODERS, coding);
    if (!decoder) return undefined;
    try {
      content = process.getBuiltinModule("node:zlib")[decoder](content, { maxOutputLength: maxBytes });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw new BadResponse(overLimit(maxBytes));
      return undefined;
    }
  }
  return content;
}
