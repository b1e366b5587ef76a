import type { Child } from "../adapters/child.ts";
import { startModuleHost } from "../adapters/module-process.ts";
import { type OpenOptions, openAdapter } from "../adapters/open.ts";
import { type Implementation, type ImplementationSpec, parseImplementations } from "../adapters/target.ts";
import { loadSuite } from "../formats/load-suite.ts";
import type { Adapter, Findings } from "../model/adapter.ts";
import { listOf, type SuiteOptions } from "../model/config.ts";
import { UsageError } from "../model/errors.ts";
import type { JsonObject } from "../model/json.ts";
import type { Suite } from "../model/suite.ts";

export interface SessionOptions extends SuiteOptions, OpenOptions {
  /** The default is every named implementation. */
  impl?: ImplementationSpec | readonly ImplementationSpec[];
  /** Save the answers here, for `replay:`. */
  record?: string;
}

export interface Started {
  implementation: Implementation;
  adapter: Adapter;
  /** Empty for an unidentified adapter. */
  claim: JsonObject;
  /** May be called more than once. */
  close(): Promise<Findings>;
}

export interface Session {
  suite: Suite;
  implementations: readonly Implementation[];
  /** Starts every implementation, so that one that will not start is known before any case runs. */
  start(): Promise<Started[]>;
}

/** Loads the suite, lends it to `work` with its implementations, and leaves no process behind. */
export async function withSession<T>(
  source: Suite | string,
  options: SessionOptions,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const specs = listOf(options.impl);
  let implementations = parseImplementations(
    specs.length > 0 ? specs : Object.keys(options.implementations ?? {}),
    options.implementations,
  );
  // A module loads in its own process while the suite loads in this one.
  const hosts = new Map<Implementation, Child>();
  for (const implementation of typeof source === "string" ? implementations : []) {
    if (implementation.target.kind === "module" && !implementation.cwd)
      hosts.set(implementation, startModuleHost(implementation.target, implementation));
  }
  const closers: (() => Promise<unknown>)[] = [];
  try {
    const suite = typeof source === "string" ? await loadSuite(source, options) : source;
    if (implementations.length === 0) implementations = parseImplementations(listOf(suite.defaults?.impl), undefined);
    if (suite.conventions?.inProcess) await Promise.all([...hosts.values()].map((host) => host.kill()));
    const open = async (implementation: Implementation): Promise<Omit<Started, "claim">> => {
      const opened = await openAdapter(implementation, suite.conventions, options, hosts.get(implementation));
      const adapter =
        options.record === undefined
          ? opened
          : (await import("../adapters/replay.ts")).recording(opened, options.record);
      let closing: Promise<Findings> | undefined;
      const close = (): Promise<Findings> => (closing ??= adapter.close());
      closers.push(close);
      return { implementation, adapter, close };
    };
    const start = async (): Promise<Started[]> => {
      if (implementations.length === 0)
        throw new UsageError("Name an implementation, as in --impl ./adapter.mjs or --impl 'python3 adapter.py'.");
      if (implementations.length > 1 && options.record !== undefined)
        throw new UsageError("--record saves the answers of one implementation. Run each by itself.");
      const opened: Omit<Started, "claim">[] = [];
      for (const implementation of implementations) opened.push(await open(implementation));
      return Promise.all(opened.map(async (one) => ({ ...one, claim: (await one.adapter.claim()) ?? {} })));
    };
    return await work({ suite, implementations, start });
  } finally {
    await Promise.allSettled(closers.map((close) => close()));
    await Promise.all([...hosts.values()].map((host) => host.kill()));
  }
}
