import type { Readable, Writable } from "node:stream";
import { builtFile } from "../files/paths.ts";
import type { Conventions, ModuleTarget } from "../model/conventions.ts";
import { Child, environmentWith } from "./child.ts";
import { connectLines } from "./line-connection.ts";
import { pipelined, type Transport, type TransportOptions } from "./transport.ts";
import { toLine } from "./wire.ts";

/** Requests and replies have descriptors of their own, so that nothing a module prints can pass for a reply. */
export function startModuleHost(
  { file, exportName = "" }: ModuleTarget,
  { env, cwd }: Pick<TransportOptions, "env" | "cwd">,
): Child {
  const command = [process.execPath, builtFile("module-host.js"), file, exportName];
  const child = new Child(command, {
    env: environmentWith(env),
    cwd,
    stdio: ["ignore", "pipe", "pipe", "pipe", "pipe"],
  });
  child.process.stdout?.on("data", (chunk: Buffer) => child.note(chunk));
  return child;
}

/** `started` is a host that has been loading the module while the suite loaded. */
export function moduleTransport(
  target: ModuleTarget,
  options: TransportOptions,
  bridge: Conventions["bridge"],
  started?: Child,
): Transport {
  const waiting = started ? [started] : [];
  return {
    ...pipelined(options),
    endsCleanly: true,
    connect(events) {
      const child = waiting.pop() ?? startModuleHost(target, options);
      const [requests, replies] = child.process.stdio.slice(3) as [Writable, Readable];
      const connection = connectLines({ child, requests, replies, maxAnswerBytes: options.maxAnswerBytes }, events);
      return { ...connection, greet: (id) => connection.write(toLine({ id, greet: true, bridge })) };
    },
  };
}
