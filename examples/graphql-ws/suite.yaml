name: graphql-transport-ws
protocol: websocket
request:
  path: /graphql
  headers: { Sec-WebSocket-Protocol: graphql-transport-ws }
cases: cases.yaml
spec: { files: [spec.md], requirements: requirements.yaml }
