import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** The host runs in the workspace, so a bare word may name a file there: unlike `anchorCommand`, this leaves it alone. */
export function anchorHost(command: readonly string[], folder: string): string[] {
  const isPath = (word: string, index: number): boolean => (index === 0 ? /[\\/]/ : /^\.\.?[\\/]/).test(word);
  return command.map((word, index) => (isPath(word, index) ? resolve(folder, word) : word));
}

/** The folder of the file that called `callee`. A program that imports a contract hands us no path for it. */
export function folderOfCaller(callee: (...given: never[]) => unknown): string {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const trace: { stack?: NodeJS.CallSite[] } = {};
  try {
    Object.assign(Error, { prepareStackTrace: (_: Error, sites: NodeJS.CallSite[]) => sites, stackTraceLimit: 1 });
    Error.captureStackTrace(trace, callee);
    const file = trace.stack?.[0]?.getFileName() ?? ".";
    return dirname(file.startsWith("file:") ? fileURLToPath(file) : file);
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}
