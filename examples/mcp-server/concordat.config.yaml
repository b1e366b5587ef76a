suite: .
implementations:
  everything:
    command: node server.mjs
    address: http://127.0.0.1:{port}/mcp
    claim: { implementation: "@modelcontextprotocol/server-everything", version: 2026.8.31 }
    known: everything.known.yaml
