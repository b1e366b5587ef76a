import { getOwn, isRecord, type JsonObject } from "../../base/json.ts";
import { nearMissOf } from "../../base/near-miss.ts";
import { parseJson } from "../../base/parse-json.ts";
import { preview } from "../../base/text.ts";
import { decodeUtf8 } from "../../base/utf8.ts";
import { answer, failure, type Reply } from "../../model/adapter.ts";
import type { Finished } from "../../model/transport-hooks.ts";

const LISTS = ["profiles", "capabilities"];

function manifestIn({ stdout }: Finished): JsonObject | undefined {
  try {
    const printed = parseJson(decodeUtf8(stdout) ?? "");
    return isRecord(printed) ? printed : undefined;
  } catch {
    return undefined;
  }
}

function whyGarbled(manifest: JsonObject): string | undefined {
  for (const field of LISTS) {
    const list = getOwn(manifest, field);
    const misspelled = list === undefined ? nearMissOf(field, Object.keys(manifest)) : undefined;
    if (misspelled) return `its manifest has "${misspelled}"; did you mean "${field}"?`;
    if (list != null && !(Array.isArray(list) && list.every((name) => typeof name === "string")))
      return `"${field}" in its manifest must be a list of names, and is ${preview(list)}`;
  }
  return undefined;
}

function toClaim(manifest: JsonObject): JsonObject {
  return {
    implementation: manifest.id ?? manifest.name,
    version: manifest.version,
    profiles: manifest.profiles ?? undefined,
    capabilities: manifest.capabilities ?? undefined,
    codes: manifest.codes,
    manifest,
  };
}

/**
 * A command need not have `manifest`, and may print its usage there. But an attempt at a manifest must be valid, and so must
 * any output where the suite has profiles: without the claim, their cases would be skipped.
 */
export function claimFrom(finished: Finished, hasProfiles: boolean): Reply {
  const { code, stdout, stderr } = finished;
  const manifest = code === 0 ? manifestIn(finished) : undefined;
  if (manifest) {
    const why = whyGarbled(manifest);
    return why ? failure("protocol", why, stderr) : answer({ ok: true, result: toClaim(manifest) });
  }
  const shown = stdout.toString().trim();
  const isAttempt =
    /"(profiles|capabilities)"\s*:/.test(shown) || (code === 0 && (hasProfiles ? /./ : /\{\s*["']/).test(shown));
  if (!isAttempt) return answer({ ok: false, error: "no manifest" });
  const got = `it printed ${preview(shown)} and exited with code ${code}`;
  return failure("protocol", `\`manifest\` must print one JSON object and nothing else, and exit 0; ${got}`, stderr);
}
