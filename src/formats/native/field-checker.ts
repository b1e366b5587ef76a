import type { Path } from "../../base/json.ts";
import type { ValueProblem } from "../../base/problem.ts";
import type { CaseFields, StepFields } from "../../model/schemas/case-file.ts";
import { NOT_PLAIN } from "../../model/schemas/plain.ts";
import { CASE_KEYS, type PlainCaseReaders, plainCaseReaders, STEP_KEYS } from "../../model/schemas/plain-case.ts";
import type { Protocol } from "../protocols/protocol.ts";

/** Gives the fields that are right, or undefined when those are not enough. What is wrong goes to `problems`. */
type Check<Fields> = (written: unknown, at: Path, problems: ValueProblem[]) => Fields | undefined;

/** Checks the fields of one suite's cases and steps. The schemas are loaded only once a case is more than plain. */
export class FieldChecker {
  readonly caseKeys: readonly string[];
  readonly stepKeys: readonly string[];
  readonly #protocol: Protocol | undefined;
  readonly #plain: PlainCaseReaders;
  #bySchema: { case: Check<CaseFields>; step: Check<StepFields> } | undefined;
  /** The lines of a large file are prepared for one by one, and need not be read twice. */
  #last: { written: unknown; fields: CaseFields } | undefined;

  constructor(protocol?: Protocol) {
    this.#protocol = protocol;
    this.#plain = plainCaseReaders(protocol?.fields, protocol?.opening?.fields);
    this.caseKeys = [...new Set([...Object.keys({ ...protocol?.fields, ...protocol?.opening?.fields }), ...CASE_KEYS])];
    this.stepKeys = [...new Set([...Object.keys(protocol?.fields ?? {}), ...STEP_KEYS])];
  }

  async loadSchemas(): Promise<void> {
    const [{ checkFields, compiledOnceBusy, fields, shapeOf }, { caseFieldsSchema, stepSchema }] = await Promise.all([
      import("../../model/schemas/common.ts"),
      import("../../model/schemas/case-file.ts"),
    ]);
    const protocol = this.#protocol;
    const ofCase = protocol
      ? fields({ ...shapeOf({ ...protocol.fields, ...protocol.opening?.fields }), ...caseFieldsSchema.shape })
      : caseFieldsSchema;
    const ofStep = protocol ? fields({ ...shapeOf(protocol.fields), ...stepSchema.shape }) : stepSchema;
    this.#bySchema ??= {
      case: (...given) => checkFields(compiledOnceBusy(ofCase), ...given),
      step: (...given) => checkFields(compiledOnceBusy(ofStep), ...given),
    };
  }

  /** Await this before the cases are checked. It gives a promise only where there is something to load. */
  prepareFor(cases: readonly unknown[]): Promise<void> | undefined {
    if (this.#bySchema) return undefined;
    for (const written of cases) {
      const fields = this.#plain.case(written);
      if (fields === NOT_PLAIN) return this.loadSchemas();
      this.#last = { written, fields };
    }
    return undefined;
  }

  checkCase(written: unknown, problems: ValueProblem[]): CaseFields | undefined {
    const fields = this.#last && this.#last.written === written ? this.#last.fields : this.#plain.case(written);
    this.#last = undefined;
    return fields === NOT_PLAIN ? this.#schemas.case(written, [], problems) : fields;
  }

  checkStep(written: unknown, at: Path, problems: ValueProblem[]): StepFields | undefined {
    const fields = this.#plain.step(written);
    return fields === NOT_PLAIN ? this.#schemas.step(written, at, problems) : fields;
  }

  get #schemas(): { case: Check<CaseFields>; step: Check<StepFields> } {
    if (!this.#bySchema) throw new Error("a case was checked before `prepareFor` was called for it");
    return this.#bySchema;
  }
}
