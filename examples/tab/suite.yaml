name: tab
version: "1.0"
capabilities: [parse, validate, render, add, total]
operations:
  parse: [parse]
  validate: [validate]
  render: [render]
  add: [add]
  total: [total]
spec: { files: [spec.md] }
codes:
  families: { TAB: validate }
