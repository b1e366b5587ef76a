suite: .
implementations:
  graphql-ws:
    command: node server.mjs
    claim: { implementation: graphql-ws, version: 6.5.0 }
