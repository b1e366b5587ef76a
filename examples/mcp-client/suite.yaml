name: mcp-http-client
version: "2025-06-18"
protocol: http-client
cases: cases.yaml
spec: { files: [spec.md], requirements: requirements.yaml }
