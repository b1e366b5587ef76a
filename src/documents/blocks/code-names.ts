import { Console } from "node:console";
import { DocumentError } from "../errors.ts";
import { Execution } from "../execution.ts";
import type { Frame } from "../frame.ts";
import { timerNames } from "../leftovers.ts";
import { contentNames } from "./content-names.ts";
import { effectionNames } from "./effection-names.ts";
import type { Operations } from "./operations.ts";
import { runtimeImports } from "./runtime-imports.ts";

/** What an eval block or a script component is given. */
export interface CodeNames {
  predefined: object;
  /** What the packages of executable.md export besides. */
  importable(): object;
}

/** Standard output is the document's, or a reporter's. */
let logs: Console | undefined;

/** The real one only logs, and the test would pass. */
function assert(holds: unknown, ...message: unknown[]): void {
  if (!holds) throw new Error(["console.assert failed", ...message].join(": "));
}

/** The process is the whole run's, so `exit` ends only the test or the document, and no `catch` undoes that. */
function processWithoutExit({ scope }: Frame): NodeJS.Process {
  const exit = (): never => {
    const error = new DocumentError("the code called process.exit, which would end the whole run. Return, or throw.");
    scope.halt(error);
    throw error;
  };
  return new Proxy(process, {
    get: (target, key) => (key === "exit" ? exit : Reflect.get(target, key)),
    set: (target, key, value) => Reflect.set(target, key, value),
  });
}

export function codeNames(frame: Frame, operations: Operations): CodeNames {
  const { scope } = operations;
  logs ??= Object.assign(new Console(process.stderr), { assert });
  const predefined = {
    ...operations.names(),
    ...effectionNames(operations),
    ...contentNames(frame, operations),
    ...Execution.get(scope, "evalNames")(scope),
    ...timerNames(),
    console: logs,
    process: processWithoutExit(frame),
  };
  const importable = (): object => ({
    ...runtimeImports(operations),
    ...Execution.get(scope, "importNames")(scope),
  });
  return { predefined, importable };
}
