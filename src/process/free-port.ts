import { once } from "node:events";
import type { AddressInfo } from "node:net";

/** Listens for a moment, and gives the port that it got. */
async function tryPort(port: number, host: string): Promise<number> {
  const { createServer } = await import("node:net");
  const server = createServer((socket) => socket.destroy()).listen(port, host);
  await once(server, "listening");
  const address = server.address() as AddressInfo;
  await once(server.close(), "close");
  return address.port;
}

/** A loopback port that nothing listens on, and the hosts at which a server that listens on "localhost" may turn up. */
export async function findFreePort(): Promise<{ port: number; hosts: string[] }> {
  const port = await tryPort(0, "127.0.0.1");
  const isFreeOnIPv6 = await tryPort(port, "::1").catch(() => false);
  return { port, hosts: isFreeOnIPv6 ? ["127.0.0.1", "[::1]"] : ["127.0.0.1"] };
}
