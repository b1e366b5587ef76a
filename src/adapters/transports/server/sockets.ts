import { connect, isIP, type OnReadOpts, type Socket } from "node:net";

/** Reading into one buffer, and copying out, is far quicker than a stream for short responses. */
const READ_BUFFER = Buffer.alloc(64 * 1024);

export interface SocketListener {
  /** From now on the server may have read what was written. */
  connected(): void;
  data(chunk: Buffer): void;
  closed(error?: NodeJS.ErrnoException): void;
}

/**
 * A server may answer and close before it has read a long request. A failed write would destroy the socket with that
 * answer unread, so only reading tells how the connection ended.
 */
function ignoreWriteErrors(socket: Socket): void {
  const write = socket._write;
  socket._write = (chunk, encoding, done) => write.call(socket, chunk, encoding, () => done());
}

/** With TLS where the scheme asks for it. `connected` is told when the socket can be written to. */
export function dial({ protocol, hostname, port }: URL, connected: () => void, onread?: OnReadOpts): Socket {
  const isSecure = protocol === "https:" || protocol === "wss:";
  const host = hostname.replace(/^\[|\]$/g, "");
  // Node copies these and adds its own, which takes three times as long for an object that has a prototype.
  const options = { __proto__: null, host, port: Number(port || (isSecure ? 443 : 80)), onread };
  const socket: Socket = isSecure
    ? process.getBuiltinModule("node:tls").connect({ ...options, servername: isIP(host) ? undefined : host })
    : connect(options);
  return socket.setNoDelay().on(isSecure ? "secureConnect" : "connect", connected);
}

/** Once the socket is destroyed, its listener hears no more. */
export function openSocket(url: URL, listener: SocketListener): Socket {
  const callback = (length: number): boolean => {
    if (!socket.destroyed) listener.data(Buffer.from(READ_BUFFER.subarray(0, length)));
    return true;
  };
  const socket = dial(url, () => listener.connected(), { buffer: READ_BUFFER, callback });
  const closed = (error?: Error): void => {
    socket.destroy();
    listener.closed(error);
  };
  ignoreWriteErrors(socket);
  return socket.on("end", closed).on("error", closed).resume();
}

/** Connects and sends nothing. Gives the error, if the port does not accept. */
export function knock(url: URL, signal: AbortSignal): Promise<NodeJS.ErrnoException | undefined> {
  return new Promise((resolve) => {
    if (signal.aborted) return resolve(undefined);
    const end = (error?: Error): void => {
      socket.destroy();
      signal.removeEventListener("abort", abort);
      resolve(error);
    };
    const abort = (): void => end();
    const socket = openSocket(url, { connected: end, data: () => {}, closed: end });
    signal.addEventListener("abort", abort);
  });
}
