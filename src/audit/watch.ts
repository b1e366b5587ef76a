import type { Adapter, Call, Caller, Problem, Reply } from "../model/adapter.ts";
import type { Case } from "../model/case.ts";
import type { Result, Status } from "../model/result.ts";
import type { Suite } from "../model/suite.ts";
import { inOrder } from "../run/in-order.ts";
import { type CaseRunner, caseRunner } from "../run/plan.ts";
import type { Started } from "../run/session.ts";

export interface Exchange extends Call {
  reply?: Reply;
}

export interface Watched {
  testCase: Case;
  status: Status;
  /** In the order in which the case made its calls. */
  exchanges: Exchange[];
}

export interface WatchedRun {
  /** What went wrong outside any case, in a suite that finds its cases by running. */
  problems: Problem[];
  calls: number;
}

function listeningTo(adapter: Adapter, hear: (exchange: Exchange, caseId?: string) => void): Adapter {
  const listen =
    (call: Caller): Caller =>
    async (operation, input, caseId) => {
      const exchange: Exchange = { operation, input };
      hear(exchange, caseId);
      exchange.reply = await call(operation, input, caseId);
      return exchange.reply;
    };
  const exclusive = adapter.exclusive?.bind(adapter);
  return {
    claim: () => adapter.claim(),
    close: () => adapter.close(),
    call: listen((...call) => adapter.call(...call)),
    exclusive: exclusive && ((work) => exclusive((call) => work(listen(call)))),
  };
}

/** Runs every case as `run` would, and hands each to `take` with its calls. */
export async function watchRun(
  suite: Suite,
  started: Pick<Started, "adapter" | "claim">,
  take: (watched: Watched) => void,
  signal?: AbortSignal,
): Promise<WatchedRun> {
  const byCase = new Map<string | undefined, Exchange[]>();
  let calls = 0;
  const adapter = listeningTo(started.adapter, (exchange, caseId) => {
    calls++;
    byCase.get(caseId)?.push(exchange);
  });
  const runCase = caseRunner(suite, { adapter, claim: started.claim }, signal);
  const begin: CaseRunner = (testCase) => {
    byCase.set(testCase.id, []);
    return runCase(testCase);
  };
  const finish = (result: Result, testCase: Case): Result => {
    take({ testCase, status: result.status, exchanges: byCase.get(testCase.id) ?? [] });
    byCase.delete(testCase.id);
    return result;
  };
  const judge = async (testCase: Case): Promise<Result> => finish(await begin(testCase), testCase);
  if (!suite.discover) await inOrder(suite.cases, begin, finish);
  const problems = (await suite.discover?.({ judge, call: adapter.call, signal })) ?? [];
  return { problems, calls };
}

/** Runs the whole suite against `call`, which claims everything whatever an empty claim means to this suite. */
export function watchStub(
  suite: Suite,
  call: Caller,
  take: (watched: Watched) => void,
  signal?: AbortSignal,
): Promise<WatchedRun> {
  const adapter: Adapter = { call, claim: async () => ({}), close: async () => ({ problems: [], warnings: [] }) };
  return watchRun({ ...suite, emptyClaim: "all" }, { adapter, claim: {} }, take, signal);
}
