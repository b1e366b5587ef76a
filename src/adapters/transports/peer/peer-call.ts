import * as z from "zod";
import type { Attempt } from "../../../base/attempt.ts";
import { type Call, END_OPERATION, failure, type Reply } from "../../../model/adapter.ts";
import { amount, checkValue, compiledOnceBusy, fields } from "../../../model/schemas/common.ts";
import { SERVER_SETTLING } from "./channel.ts";

/** Opens a WebSocket with its input as the request, or starts a client with its input. */
export const OPEN_OPERATION = "open";

/** A call writes its `message` or `text`, ends our side if it says `close`, and then waits as its operation says. */
const peerCall = z.object({
  operation: z.enum(["send", "close", "receive", "silence", "exit", "closed", "reply"]),
  input: fields({
    message: z.unknown().optional(),
    text: z.string().optional(),
    close: z.literal(true).optional(),
    where: z.unknown().optional(),
    /** How long a silence lasts, or how long another wait may. */
    ms: amount.optional(),
    /** The response to a client's request. */
    reply: z.unknown().optional(),
    /** The `number` that `receive` gave that request. The default is the latest that has no response. */
    to: amount.optional(),
  }),
});

export type PeerCall = z.output<typeof peerCall>;

export function readPeerCall({ operation, input = {} }: Call): Attempt<PeerCall, Reply> {
  const checked = checkValue(compiledOnceBusy(peerCall), { operation, input });
  if (checked.ok) return checked;
  return { ok: false, error: failure("protocol", `the step cannot be sent to a peer: ${checked.error[0]?.message}`) };
}

/** The time that a call spends waiting on purpose. */
export function pauseOf({ operation, input }: Call): number {
  if (operation === END_OPERATION) return SERVER_SETTLING.mostMs;
  return (operation !== OPEN_OPERATION && Number((input as PeerCall["input"] | undefined)?.ms)) || 0;
}
