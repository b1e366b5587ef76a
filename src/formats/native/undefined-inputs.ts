import { formatPath, isRecord, type Path } from "../../base/json.ts";
import type { FileProblem, Source } from "../../base/problem.ts";

/** What one key of the inputs has been, in the cases of one file. */
interface Uses {
  hasValue: boolean;
  /** The first case that expects a rejection and has it undefined. */
  rejected?: { source: Source; id: unknown; sendsNothing: boolean };
}

const DEEPEST = 3;

/** A key that is undefined is not sent. Where code reads a misspelled field, its cases are then rejected for that alone, and pass. */
export class UndefinedInputs {
  readonly #uses = new Map<string, Uses>();

  note(written: unknown, source: Source): void {
    if (!isRecord(written)) return;
    for (const call of [written, written.steps].flat().filter(isRecord)) {
      const { input, expect, assertion } = call;
      const expectsRejection = assertion === "envelope_error" || (isRecord(expect) && expect.ok === false);
      const visit = (value: unknown, path: Path): void => {
        const key = formatPath(path);
        const uses = this.#uses.get(key) ?? { hasValue: false };
        this.#uses.set(key, uses);
        if (value !== undefined) uses.hasValue = true;
        else if (expectsRejection) {
          const sendsNothing = Object.values(input ?? {}).every((part) => part === undefined);
          uses.rejected ??= { source, id: written.id, sendsNothing };
        }
        if (isRecord(value) && !ArrayBuffer.isView(value) && path.length < DEEPEST)
          for (const name in value) visit(value[name], [...path, name]);
      };
      if ("input" in call) visit(input, ["input"]);
    }
  }

  /** A key that has a value in no case of the suite, or in none of a file whose case then sends nothing. */
  static problemsOf(files: readonly UndefinedInputs[]): FileProblem[] {
    const all = files.flatMap((file) => [...file.#uses]);
    const withValue = new Set(all.flatMap(([key, { hasValue }]) => (hasValue ? key : [])));
    const told = new Set<string>();
    return all.flatMap(([key, { hasValue, rejected }]) => {
      if (hasValue || !rejected || told.has(key) || (withValue.has(key) && !rejected.sendsNothing)) return [];
      told.add(key);
      const message = `case "${String(rejected.id)}": ${key} is undefined in every case of this file, so it is not sent, and a rejection proves nothing. Check the name of the field that it is read from. If it is meant to be missing, leave the key out.`;
      return { source: rejected.source, message };
    });
  }
}
