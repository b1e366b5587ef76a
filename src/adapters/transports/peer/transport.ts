import { wantsPort } from "../placeholders.ts";
import type { Product, Transport, TransportOptions } from "../transport.ts";
import { FRAMINGS } from "./framing.ts";
import { stdioPeers } from "./stdio-peer.ts";

/** Messages in a stream of bytes: a command's standard input and output, or else a TCP connection. */
export async function streamPeers(
  name: keyof typeof FRAMINGS,
  product: Product,
  options: TransportOptions,
): Promise<Transport> {
  const framing = FRAMINGS[name];
  if ("command" in product && !wantsPort(product.command, options))
    return stdioPeers(framing, product.command, options);
  const [{ socketPeers }, { TcpChannel }] = await Promise.all([
    import("./socket-peer.ts"),
    import("./socket-channel.ts"),
  ]);
  return socketPeers(
    { scheme: "tcp", channel: (end, owner) => new TcpChannel(end, owner, framing, options.maxAnswerBytes) },
    product,
    options,
  );
}
