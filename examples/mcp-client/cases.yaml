# A client may open a stream with GET whenever it likes, so each step chooses its request with `where`.

- id: lifecycle/handshake
  rules: [INIT-1, INIT-2, VERSION-2, SEND-1, SESSION-1]
  input: &input { name: add, arguments: { a: 1, b: 2 } }
  steps:
    - name: initialize
      receive:
        method: POST
        path: /mcp
        headers: { accept: &both { $regex: "^(?=.*application/json)(?=.*text/event-stream)" } }
        json:
          jsonrpc: "2.0"
          id: { $type: [integer, string] }
          method: initialize
          params:
            protocolVersion: { $type: string }
            capabilities: { $type: object }
            clientInfo: { name: { $type: string }, version: { $type: string } }
    - &welcome
      reply:
        headers: { Mcp-Session-Id: s-1 }
        json:
          jsonrpc: "2.0"
          id: { $from: initialize.result.json.id }
          result: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: &server { name: s, version: "1" } }
    - where: { method: POST }
      receive:
        headers: { accept: *both, mcp-session-id: s-1, mcp-protocol-version: { $type: string } }
        json: { jsonrpc: "2.0", method: notifications/initialized, id: { $absent: true } }
      reply: { status: 202 }

- id: lifecycle/waits
  rules: [INIT-3]
  input: *input
  steps:
    - &initialize { name: initialize, receive: { json: { method: initialize } } }
    - { where: { json: { method: { $is: { not: ping } } } }, silence: 200ms }

- id: lifecycle/agreed-version
  rules: [VERSION-3]
  input: *input
  steps:
    - *initialize
    - *welcome
    - receive: { headers: { mcp-protocol-version: "2025-06-18" } }

- id: lifecycle/unknown-version
  rules: [VERSION-1]
  input: *input
  steps:
    - *initialize
    - reply:
        json:
          jsonrpc: "2.0"
          id: { $from: initialize.result.json.id }
          result: { protocolVersion: "1999-01-01", capabilities: { tools: {} }, serverInfo: *server }
    - { where: { method: POST }, silence: 5s }
    - exit: { $is: { min: 1 } }

- id: response/json
  rules: [RESPONSE-1, SESSION-1]
  input: *input
  steps:
    - *initialize
    - *welcome
    - &initialized { where: { json: { method: notifications/initialized } }, receive: { method: POST }, reply: { status: 202 } }
    - &call
      name: call
      where: { json: { method: tools/call } }
      receive: { headers: { mcp-session-id: s-1 }, json: { params: *input } }
    - reply:
        json: &response
          jsonrpc: "2.0"
          id: { $from: call.result.json.id }
          result: &result { content: [{ type: text, text: "3" }] }
    - &leave
      where: { method: DELETE }
      receive: { headers: { mcp-session-id: s-1 } }
      reply: { status: 405 }
    - &done { exit: 0, output: { json: *result } }

- id: response/stream
  rules: [RESPONSE-1, SESSION-3]
  input: *input
  steps:
    - *initialize
    - *welcome
    - *initialized
    - *call
    - reply:
        events:
          - json: { jsonrpc: "2.0", method: notifications/tools/list_changed }
          - json: *response
    - *leave
    - *done

- id: ping
  rules: [PING-1]
  input: *input
  steps:
    - *initialize
    - *welcome
    - *initialized
    - *call
    - reply: { events: [{ json: { jsonrpc: "2.0", id: p-1, method: ping } }] }
    - where: { json: { id: p-1 } }
      receive: { method: POST, json: { result: { $exact: {} } } }

- id: resume
  rules: [RESUME-1]
  input: *input
  steps:
    - *initialize
    - *welcome
    - *initialized
    - *call
    - reply: { events: [{ id: e-1, retry: 10, json: { jsonrpc: "2.0", method: notifications/tools/list_changed } }] }
    - where: { headers: { last-event-id: { $type: string } } }
      receive: { method: GET, headers: { last-event-id: e-1, accept: { $regex: text/event-stream } } }
      reply: { events: [{ id: e-2, json: *response }] }
    - *leave
    - *done

- id: session/expired
  rules: [SESSION-2]
  input: *input
  steps:
    - *initialize
    - *welcome
    - *initialized
    - *call
    - reply: { status: 404 }
    - where: { method: POST }
      receive: { headers: { mcp-session-id: { $absent: true } }, json: { method: initialize } }
