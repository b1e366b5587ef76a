import type { ModuleTarget, TransportHooks } from "../../model/transport-hooks.ts";
import type { Child } from "../../process/child.ts";
import { toLine } from "../wire.ts";
import { connectLines } from "./line-connection.ts";
import { startModuleHost } from "./module-process.ts";
import { pipelined, type Transport, type TransportOptions } from "./transport.ts";

/** `started` is a host that has been loading the module while the suite loaded. */
export function moduleTransport(
  target: ModuleTarget,
  options: TransportOptions,
  bridge: TransportHooks["bridge"],
  started?: Child,
): Transport {
  const waiting = started ? [started] : [];
  return {
    ...pipelined(options),
    endsCleanly: true,
    connect(events) {
      const child = waiting.pop()?.adopt() ?? startModuleHost(target, options);
      const connection = connectLines({ child, descriptors: [3, 4], maxAnswerBytes: options.maxAnswerBytes }, events);
      return {
        ...connection,
        handshake: (id) => connection.write(toLine({ id, handshake: true, bridge, values: options.values })),
      };
    },
  };
}
