import type { Call, ErrorReason, Reply } from "../../model/adapter.ts";

/** A call on its way through the supervisor. */
export interface Job {
  call: Call;
  caseId?: string;
  settle(reply: Reply): void;
  /** It relies on what earlier calls left in its process, or may have had an effect, so it cannot be sent again. */
  stateful?: boolean;
  /** It has its own timeout, or is known to crash, which would seem to explain the crash of a call beside it. */
  isAlone?: boolean;
  timeoutMs?: number;
  /** A fault that happened while it was the only call, but on a process that had served others. */
  unconfirmedFault?: ErrorReason;
  /** That fault came before the call had arrived, so the call cannot have caused it. */
  neverArrived?: boolean;
  /** Its time ran out while calls sent after it were answered, so its answer does not count. */
  isLate?: boolean;
  cancelDeadline?(): void;
  sentAt: number;
}
