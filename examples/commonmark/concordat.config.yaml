implementations:
  commonmark: commonmark.mjs
  markdown-it: markdown-it.mjs
  marked: { command: marked.mjs, known: marked.known.yaml }
