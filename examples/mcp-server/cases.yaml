- id: session/id
  rules: [§3.1]
  steps:
    - &initialize
      name: initialize
      request:
        headers: { MCP-Protocol-Version: null }
        json: &hello
          jsonrpc: "2.0"
          id: 0
          method: initialize
          params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: concordat, version: "1" } }
      response: { status: 200, headers: { mcp-session-id: { $regex: "^[!-~]+$" } } }

- id: message/notification
  rules: [§2.1]
  steps:
    - *initialize
    - &initialized
      request:
        headers: &session { MCP-Session-Id: { $from: initialize.result.headers.mcp-session-id } }
        json: { jsonrpc: "2.0", method: notifications/initialized }
      response: { status: 202, text: "" }

- id: message/not-json
  rules: [§2.1]
  steps:
    - *initialize
    - *initialized
    - request:
        headers: { MCP-Session-Id: { $from: initialize.result.headers.mcp-session-id }, Content-Type: application/json }
        text: "{"
      response: { status: { $is: { min: 400, max: 599 } } }

- id: origin/foreign
  rules: [§2.4]
  request: { headers: { Origin: "https://elsewhere.example", MCP-Protocol-Version: null }, json: *hello }
  response: { status: 403 }

- id: version/unsupported-header
  rules: [§2.5]
  steps:
    - *initialize
    - *initialized
    - request:
        headers: { MCP-Session-Id: { $from: initialize.result.headers.mcp-session-id }, MCP-Protocol-Version: "1999-01-01" }
        json: &ping { jsonrpc: "2.0", id: 1, method: ping }
      response: { status: 400 }

- id: session/missing
  rules: [§3.1]
  level: should
  steps:
    - *initialize
    - *initialized
    - { request: { json: *ping }, response: { status: 400 } }

- id: session/ended
  rules: [§3.2]
  steps:
    - *initialize
    - *initialized
    - request: { method: DELETE, headers: *session }
      response: { status: { $is: { min: 200, max: 299 } } }
      skipIf: { status: 405 }
    - name: afterwards
      request: { headers: *session, json: *ping }
      response: { status: 404 }
