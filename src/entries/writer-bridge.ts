// Runs in a module writer's process, and answers for it what a command writer answers.
import { setImmediate as nextTurn } from "node:timers/promises";
import { messageOf } from "../base/errors.ts";
import { isRecord } from "../base/json.ts";
import { misspelledMember } from "../base/suggest.ts";
import { importUserModule } from "../files/import-module.ts";
import { fileError } from "../files/read.ts";
import { CLAIM_OPERATION } from "../model/adapter.ts";
import type { ModuleBridge, ModuleTarget } from "../model/transport-hooks.ts";
import type { WriterMethod } from "../writers/drivers/driver.ts";
import { type HostOutput, methodsOf, transportOver, type WriterMethods } from "../writers/drivers/factory.ts";
import { callHost } from "../writers/drivers/host-client.ts";
import type { WriterFactory, WriteStep } from "../writers/writer.ts";

const SETTINGS = ["options", "metadata"];

const running = new Set<Promise<HostOutput>>();

function track(call: Promise<HostOutput>): Promise<HostOutput> {
  running.add(call);
  return call.finally(() => running.delete(call));
}

/** A call that the writer did not wait for must be on record before the method's reply, which takes another route. */
async function waitForCalls(): Promise<void> {
  do {
    await Promise.all(running);
    await nextTurn();
  } while (running.size > 0);
}

const bridge: ModuleBridge = async (_chosenExport, target) => {
  // The whole module is needed, for the options that lie beside the factory. It has been loaded already.
  const { file, exportName = "default" } = target as ModuleTarget;
  const exported = await importUserModule(file);
  const { [exportName]: factory, metadata = {}, options } = exported;
  if (typeof factory !== "function")
    throw fileError(file, `is not a writer. Its ${exportName} export must be (transport, { stateDir }) => writer.`);
  const hints = SETTINGS.flatMap((name) => {
    const hint = misspelledMember(exported, name, SETTINGS);
    return hint ? `the writer's module exports no ${name}${hint}` : [];
  });
  let methods: WriterMethods;
  return {
    concurrent: true,
    async execute(operation, input) {
      if (operation === CLAIM_OPERATION)
        return { ok: true, result: isRecord(metadata) ? { ...metadata, options } : metadata };
      const method = operation.replace("writer.", "") as WriterMethod;
      if (method === "open") {
        // Calling the server from here spares each call the start of a process. Its address file is the last word.
        const { stateDir, host } = input as { stateDir: string; host: string[] };
        const transport = transportOver((argv, stdin) => track(callHost(host.at(-1) as string, argv, stdin)));
        methods = methodsOf(factory as WriterFactory, transport, stateDir);
      }
      const lacking = methods.lacks(method);
      if (lacking) return { unavailable: lacking };
      try {
        const result = await methods.call(method, input as WriteStep);
        return { ok: true, result: method === "open" ? [...hints, ...methods.hints()] : result };
      } catch (error) {
        return { threw: messageOf(error) };
      } finally {
        await waitForCalls();
      }
    },
  };
};

export default bridge;
