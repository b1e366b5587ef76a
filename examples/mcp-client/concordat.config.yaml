suite: .
implementations:
  mcp-sdk:
    command: node client.mjs {url}/mcp
    claim: { implementation: "@modelcontextprotocol/sdk", version: 1.32.3 }
    known: mcp-sdk.known.yaml
