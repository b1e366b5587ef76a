import { basename, posix } from "node:path";
import { fileError } from "../../files/read.ts";
import { defineFormat } from "../../model/format.ts";
import type { CaseDefinition, Reader } from "../../model/suite-definition.ts";
import { switchOption } from "../options.ts";
import { readLiterals } from "./literals.ts";
import { REJECTION, resultOf, textSubject } from "./mapping.ts";
import { holdsYamlSources } from "./moved-tests.ts";

/** Upstream's name/ and tags/ hold links to the tests, or copies of them where a checkout has no links. */
const NO_TESTS = ["!name/**", "!tags/**"];

function exactly(written: string): number | bigint {
  return /^\d+$/.test(written) && !Number.isSafeInteger(Number(written)) ? BigInt(written) : Number(written);
}

function documentsIn(read: Reader): object {
  if (!read.exists("in.json")) return { ok: true };
  try {
    return resultOf(readLiterals(read.text("in.json"), exactly));
  } catch (error) {
    throw Object.assign(error as Error, { file: "in.json" });
  }
}

function eventsIn(read: Reader): object {
  return resultOf(read.lines("test.event").flatMap(({ text }) => text || []));
}

export default defineFormat({
  name: "yaml",
  options: { events: "true tests a parser's events in place of the documents that it loads" },
  async load(context) {
    const [operation, expectationIn] = switchOption(context, "events") ? ["events", eventsIn] : ["load", documentsIn];
    const map = (_bytes: unknown, file: string, read: Reader): CaseDefinition => ({
      id: file.includes("/") ? posix.dirname(file) : basename(context.path),
      note: read.exists("===") ? read.text("===").trim() : undefined,
      operation,
      input: { text: read.text() },
      expect: read.exists("error") ? REJECTION : expectationIn(read),
    });
    const cases = await context.mapFiles({ files: ["**/in.yaml", ...NO_TESTS], as: "bytes", map });
    if (cases.length === 0 && holdsYamlSources(context.path))
      throw fileError(
        context.path,
        "holds the sources of yaml-test-suite, and the tests are on its branch `data` and in its data releases. Check that branch out, or pin it with `concordat init FOLDER --format yaml`.",
      );
    await context.refuseUnused(context.path, ["**/===", ...NO_TESTS], "Its folder has no in.yaml.");
    return { name: "yaml", cases, operations: { [operation]: [] }, subject: textSubject(operation, "text") };
  },
});
