name: numerals
version: "1.0"
format: document
path: spec.md
profiles:
  write: {}
  read: { implies: [write] }
capabilities: [clock-face]
