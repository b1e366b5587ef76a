import type { ScriptContext, ScriptRequest, ScriptStream } from "concordat";

export const VERSION = "2025-11-25";
export const EVENTS = { status: 200, headers: { "content-type": { $regex: "^text/event-stream" } } };
const ANSWERED = { status: 200, headers: { "content-type": { $regex: "^(application/json|text/event-stream)" } } };

/** Picks the response to a request, whether it comes as an event or as the whole body. */
export const responseTo = (id: number): object => ({ json: { id, method: { $absent: true } } });

export class Session {
  readonly #t: ScriptContext;
  #headers: Record<string, string | null> = { "MCP-Protocol-Version": null };
  #lastId = 0;

  constructor(t: ScriptContext) {
    this.#t = t;
  }

  static async start(t: ScriptContext, capabilities: object = {}): Promise<Session> {
    const session = new Session(t);
    t.expect(await session.initialize(VERSION, capabilities), { result: { protocolVersion: VERSION } });
    await session.tell({ method: "notifications/initialized" });
    return session;
  }

  async initialize(protocolVersion: string, capabilities: object = {}) {
    const clientInfo = { name: "concordat", version: "1" };
    const { id, stream } = await this.begin("initialize", { protocolVersion, capabilities, clientInfo });
    this.#headers = { "MCP-Session-Id": stream.headers["mcp-session-id"] ?? null };
    return (await stream.receive(responseTo(id))).json;
  }

  /** Sends a notification or a response. */
  async tell(message: object): Promise<void> {
    const json = { jsonrpc: "2.0", ...message };
    this.#t.expect(await this.#t.request({ headers: this.#headers, json }), { status: 202 });
  }

  /** Sends a request, and leaves its answer open. */
  async begin(method: string, params?: object): Promise<{ id: number; stream: ScriptStream }> {
    const id = ++this.#lastId;
    const stream = await this.#t.open({ headers: this.#headers, json: { jsonrpc: "2.0", id, method, params } });
    this.#t.expect(stream, ANSWERED);
    return { id, stream };
  }

  /** Gives the response. */
  async ask(method: string, params?: object) {
    const { id, stream } = await this.begin(method, params);
    const { json } = await stream.receive(responseTo(id));
    this.#t.expect(json, { jsonrpc: "2.0" });
    return json;
  }

  async listen(headers?: ScriptRequest["headers"]): Promise<ScriptStream> {
    const stream = await this.#t.open({ headers: { ...this.#headers, Accept: "text/event-stream", ...headers } });
    if (stream.status === 405) this.#t.skip("the server offers no stream to listen on");
    this.#t.expect(stream, EVENTS);
    return stream;
  }
}
