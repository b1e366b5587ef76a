import type { Adapter, Call, Caller, Problem, Reply } from "../model/adapter.ts";
import type { Case } from "../model/case.ts";
import type { Status } from "../model/result.ts";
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

function listeningTo(adapter: Adapter, heard: Map<string, Exchange[]>): Adapter {
  const listen =
    (call: Caller): Caller =>
    async (operation, input, caseId) => {
      const exchange: Exchange = { operation, input };
      if (caseId !== undefined) heard.get(caseId)?.push(exchange);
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

/** Runs every case as `run` would, and hands each to `take` with its calls. Returns what went wrong outside any case. */
export async function watchRun(
  suite: Suite,
  { adapter, claim }: Pick<Started, "adapter" | "claim">,
  take: (watched: Watched) => void,
  signal?: AbortSignal,
): Promise<Problem[]> {
  const heard = new Map<string, Exchange[]>();
  const runCase = caseRunner(suite, { adapter: listeningTo(adapter, heard), claim }, signal);
  const begin: CaseRunner = (testCase) => {
    heard.set(testCase.id, []);
    return runCase(testCase);
  };
  const finish = ({ status }: { status: Status }, testCase: Case): void => {
    take({ testCase, status, exchanges: heard.get(testCase.id) ?? [] });
    heard.delete(testCase.id);
  };
  if (!suite.discover) {
    await inOrder(suite.cases, begin, finish);
    return [];
  }
  return suite.discover({
    signal,
    call: (...call) => adapter.call(...call),
    async judge(testCase) {
      const result = await begin(testCase);
      finish(result, testCase);
      return result;
    },
  });
}
