// The child process of the module transport. Arguments: the module's path, and an export's name or "".
import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { claimOf, serve } from "../adapters/serve-module.ts";
import { importModule, importUserModule } from "../files/import-module.ts";
import type { AdapterModule, Conventions, ModuleBridge } from "../model/conventions.ts";
import { messageOf } from "../model/errors.ts";

const [REQUESTS, REPLIES] = [3, 4];

interface Request {
  id: number;
  operation: string;
  input: unknown;
  greet?: true;
  bridge?: Conventions["bridge"];
}

const [file = "", exportName] = process.argv.splice(2);
// A module may replace these, and the run must not depend on what it does.
const { parse } = JSON;
const exit = process.exit.bind(process);

function giveUp(error: unknown): never {
  writeFileSync(2, `${messageOf(error)}\n`);
  return exit(1);
}

async function load(): Promise<unknown> {
  const exports = await importUserModule(file);
  if (!exportName) return exports;
  return (
    exports[exportName] ??
    giveUp(`The module has no export "${exportName}". It exports: ${Object.keys(exports).join(", ") || "nothing"}`)
  );
}

async function adapt(exported: unknown, bridge: Request["bridge"]): Promise<AdapterModule> {
  if (bridge) return ((await importModule(bridge.file)).default as ModuleBridge)(exported, bridge.options);
  const module = exported as Partial<AdapterModule> & { default?: Partial<AdapterModule> };
  if (typeof module.execute === "function") return module as AdapterModule;
  if (typeof module.default?.execute === "function") return module.default as AdapterModule;
  if (typeof exported === "function") return { execute: exported as AdapterModule["execute"] };
  return giveUp("The module exports no `execute`. Write `export function execute(operation, input) { … }`.");
}

async function serveRequests(): Promise<void> {
  const requests = new Socket({ fd: REQUESTS, readable: true, writable: false }).setEncoding("utf8");
  const exported = await load();
  let module: AdapterModule;
  let unfinished = "";
  for await (const chunk of requests) {
    const lines = (chunk as string).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    for (const line of lines) {
      const request: Request = parse(line);
      if (request.greet) module = await adapt(exported, request.bridge);
      const reply = serve(request.id, () =>
        request.greet ? claimOf(module) : module.execute(request.operation, request.input),
      );
      // Written at once and in full, so that the oldest unanswered call is always the one at work.
      writeFileSync(REPLIES, `${typeof reply === "string" ? reply : await reply}\n`);
    }
  }
  exit(0);
}

serveRequests().catch(giveUp);
