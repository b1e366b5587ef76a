import { defineSuite } from "concordat";
import { responseTo, Session, VERSION } from "./session.ts";

const TEXT = { $type: "string" };

export default defineSuite({
  name: "mcp-http-server",
  version: VERSION,
  protocol: "http",
  request: { headers: { Accept: "application/json, text/event-stream", "MCP-Protocol-Version": VERSION } },
  agree: { ignore: ["result.headers.mcp-session-id", "result.id", "result.events[*].id"] },
  spec: { files: ["spec.md"] },
  cases: [
    "cases.yaml",
    {
      id: "initialize/result",
      rules: ["§1.1"],
      async script(t) {
        const serverInfo = { name: TEXT, version: TEXT };
        t.expect(await new Session(t).initialize(VERSION), {
          result: { protocolVersion: VERSION, capabilities: { tools: { $type: "object" } }, serverInfo },
        });
      },
    },
    {
      id: "initialize/unknown-version",
      rules: ["§1.1"],
      async script(t) {
        t.expect(await new Session(t).initialize("1999-01-01"), { result: { protocolVersion: { $regex: "^20" } } });
      },
    },
    {
      id: "ping",
      rules: ["§1.2", "§2.1"],
      async script(t) {
        const session = await Session.start(t);
        t.expect(await session.ask("ping"), { result: { $exact: {} } });
      },
    },
    {
      id: "unknown-method",
      rules: ["§4.4"],
      async script(t) {
        const session = await Session.start(t);
        t.expect(await session.ask("dance"), { error: { code: -32601, message: TEXT }, result: { $absent: true } });
      },
    },
    {
      id: "tools/list",
      rules: ["§4.1"],
      async script(t) {
        const session = await Session.start(t);
        const tools: unknown[] = [];
        let cursor: string | undefined;
        do {
          const page = await session.ask("tools/list", { cursor });
          t.expect(page, { result: { tools: { $is: { each: { name: TEXT, inputSchema: { type: "object" } } } } } });
          tools.push(...page.result.tools);
          cursor = page.result.nextCursor;
        } while (cursor !== undefined);
        t.expect(tools, { $contains: [{ name: "echo" }] });
      },
    },
    {
      id: "tools/call",
      rules: ["§4.1"],
      async script(t) {
        const session = await Session.start(t);
        t.expect(await session.ask("tools/call", { name: "echo", arguments: { message: "größe" } }), {
          result: { content: [{ type: "text", text: { $is: { includes: "größe" } } }] },
        });
      },
    },
    {
      id: "stream/progress",
      rules: ["§4.2"],
      async script(t) {
        const session = await Session.start(t);
        const { id, stream } = await session.begin("tools/call", {
          name: "trigger-long-running-operation",
          arguments: { duration: 0.03, steps: 3 },
          _meta: { progressToken: "mine" },
        });
        const wanted = { $oneOf: [responseTo(id), { json: { method: "notifications/progress" } }] };
        let before: number | undefined;
        let { json } = await stream.receive(wanted);
        for (; json.id !== id; { json } = await stream.receive(wanted)) {
          const progress = { $type: "number", ...(before !== undefined && { $is: { min: before, not: before } }) };
          t.expect(json, { params: { progressToken: "mine", progress } });
          before = json.params.progress;
        }
        t.expect(json, { result: { content: { $type: "array" } } });
        if (before === undefined) t.skip("the server tells of no progress");
      },
    },
    {
      id: "stream/request-of-the-server",
      rules: ["§2.1", "§4.3"],
      async script(t) {
        const session = await Session.start(t, { sampling: {} });
        const call = { name: "trigger-sampling-request", arguments: { prompt: "Say a word" } };
        const { id, stream } = await session.begin("tools/call", call);
        const { json: question } = await stream.receive({ json: { method: "sampling/createMessage" } });
        t.expect(question, { id: { $type: ["string", "integer"] }, params: { messages: { $type: "array" } } });
        const result = { role: "assistant", model: "none", content: { type: "text", text: t.params.run } };
        await session.tell({ id: question.id, result });
        t.expect(await stream.receive(responseTo(id)), {
          json: { result: { content: [{ text: { $is: { includes: t.params.run } } }] } },
        });
      },
    },
    {
      id: "listen/no-responses",
      rules: ["§2.2"],
      async script(t) {
        const session = await Session.start(t);
        const listening = await session.listen();
        const { id } = await session.ask("ping");
        await listening.silence("100ms", responseTo(id));
      },
    },
    {
      id: "listen/resume",
      rules: ["§2.2", "§2.3"],
      async script(t) {
        const session = await Session.start(t);
        const { id: lastEvent } = await (await session.begin("ping")).stream.receive();
        if (!lastEvent) return t.skip("the server gives its events no ids");
        const { id: other } = await session.ask("ping");
        const resumed = await session.listen({ "Last-Event-ID": lastEvent });
        await resumed.silence("100ms", responseTo(other));
      },
    },
  ],
});
