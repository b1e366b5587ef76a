import { resolve } from "node:path";
import type { Middleware } from "../api.ts";
import { Runtime, type RuntimeOperations } from "../runtime.ts";
import type { Scope } from "../scope.ts";

/** The mocks that an eval block can install. Each is middleware, and ends with `scope`. */
export function mocksFor(scope: Scope): object {
  // An empty list lets `yield*` stand before the call, as it does before every other predefined name.
  const install = (middleware: Middleware<RuntimeOperations>): never[] => {
    Runtime.around(scope, middleware);
    return [];
  };
  return {
    useStubFs: (files: Readonly<Record<string, string>>) =>
      install({ readFile: (path) => Object.entries(files).find(([name]) => resolve(name) === resolve(path))?.[1] }),
    useEchoExec: () =>
      install({
        exec: ({ code }) => ({ exitCode: 0, stdout: `${code.trim().replace(/^echo\s+/, "")}\n`, stderr: "" }),
      }),
    useFailingExec: (exitCode = 1, stderr = "the command failed") =>
      install({ exec: () => ({ exitCode, stdout: "", stderr }) }),
  };
}
