// What `@executablemd/runtime` exports: operations on the machine, and `API`, whose `around` wraps them for a scope.
import { statSync } from "node:fs";
import { type Timed, withTimeout } from "../../base/deadline.ts";
import { mapValues } from "../../base/json.ts";
import { unknownName } from "../../base/suggest.ts";
import { findFiles } from "../../files/find.ts";
import { Api } from "../api.ts";
import { Runtime } from "../runtime.ts";
import { type Scope, scoped } from "../scope.ts";
import { Operations } from "./operations.ts";
import { type CommandResult, type Launch, launchOf } from "./processes.ts";
import { perform, toOperation } from "./tasks.ts";

/** They come from a document, unchecked. */
type Arguments = [never, never];
type Wrapper = (args: unknown[], next: (...args: Arguments) => unknown) => unknown;
type Machine = Record<string, (call: { args: Arguments; scope: Scope }) => unknown>;

const GROUPS = {
  Process: ["exec"],
  Fs: ["readTextFile", "stat", "glob"],
  Fetch: ["fetch"],
  Env: ["cwd", "env", "platform"],
};

async function exec({ timeout, ...launch }: Launch & { timeout?: number }, scope: Scope): Promise<CommandResult> {
  const [language = "", code = ""] = [launch.command[0], launch.command.at(-1)];
  const run = (inner: Scope): Promise<Timed<CommandResult>> =>
    withTimeout(
      timeout ?? Infinity,
      Promise.resolve(Runtime.get(inner, "exec")({ language, code, launch, scope: inner })),
      inner.signal,
    );
  // What begins after its scope has ended is cleanup, and is left to finish.
  const waited = await scoped(run, scope.isHalted ? undefined : scope);
  if (waited.kind === "timeout") throw new Error(`${language} timed out after ${timeout}ms`);
  if (waited.value.isBinary) throw new Error(`what ${language} printed is not UTF-8`);
  return waited.value;
}

function readTextFile(path: string, scope: Scope): string {
  const text = Runtime.get(scope, "readFile")(path);
  if (text === undefined) throw new Error(`ENOENT: there is no such file: ${path}`);
  return text;
}

function stat(path: string, scope: Scope): object {
  const stats = statSync(path, { throwIfNoEntry: false });
  const isFile = stats?.isFile() ?? Runtime.get(scope, "readFile")(path) !== undefined;
  return { exists: isFile || stats !== undefined, isFile, isDirectory: stats?.isDirectory() ?? false };
}

async function glob({
  patterns,
  root,
  exclude = [],
}: {
  patterns: string[];
  root: string;
  exclude?: string[];
}): Promise<object> {
  const paths = await findFiles([...patterns, ...exclude.map((pattern) => `!${pattern}`)], root);
  return paths.map((path) => ({ path, isFile: true }));
}

const machine = new Api<Machine>({
  readTextFile: ({ args: [path], scope }) => readTextFile(path, scope),
  stat: ({ args: [path], scope }) => stat(path, scope),
  glob: ({ args: [options] }) => glob(options),
  cwd: () => process.cwd(),
  env: ({ args: [name] }) => process.env[name],
  platform: () => ({ os: process.platform, arch: process.arch }),
  fetch: ({ args: [address, init], scope }) => new Operations(() => scope).fetch(address, init),
});

/** `exec` is the engine's own operation, so that its middleware sees the blocks too. */
function install(name: string, wrapper: Wrapper, scope: Scope): void {
  const wrap = (args: unknown[], inner: Scope, next: (args: Arguments) => unknown): Promise<unknown> =>
    perform(() => wrapper(args, (...changed) => toOperation(Promise.resolve().then(() => next(changed)))), inner);
  if (name !== "exec")
    machine.around(scope, { [name]: (call, next) => wrap(call.args, call.scope, (args) => next({ ...call, args })) });
  else
    Runtime.around(scope, {
      exec: (command, next) =>
        wrap([launchOf(command)], command.scope, ([launch]) => next({ ...command, launch })) as Promise<CommandResult>,
    });
}

export function runtimeImports(operations: Operations): object {
  const operation =
    (name: string) =>
    (...args: Arguments) =>
      operations.of(
        name,
        Promise.resolve().then(() => machine.get(operations.scope, name)({ args, scope: operations.scope })),
      );
  const API = mapValues(GROUPS, (names) => ({
    around(wrappers: Record<string, Wrapper>) {
      for (const [name, wrapper] of Object.entries(wrappers)) {
        if (!names.includes(name)) throw new TypeError(unknownName("operation", name, names));
        install(name, wrapper, operations.scope);
      }
      return toOperation(Promise.resolve());
    },
  }));
  return {
    API,
    ...Object.fromEntries([...GROUPS.Fs, ...GROUPS.Env, ...GROUPS.Fetch].map((name) => [name, operation(name)])),
    exec: (options: Launch) => operations.of("exec", exec(options, operations.scope)),
  };
}
