- id: case/upper
  profile: core
  rules: [§1.1]
  operation: slugify
  input: { text: README }
  expect: { ok: true, result: { slug: readme } }

- id: separators/space
  profile: core
  rules: [§1.1, §1.2]
  operation: slugify
  input: { text: Hello World }
  expect: { ok: true, result: { slug: hello-world } }

- id: separators/run
  profile: core
  rules: [§1.2]
  operation: slugify
  input: { text: "a -_- b" }
  expect: { ok: true, result: { slug: a-b } }

- id: separators/digits
  profile: core
  rules: [§1.2]
  operation: slugify
  input: { text: version 2.0 }
  expect: { ok: true, result: { slug: version-2-0 } }

- id: ends/both
  profile: core
  rules: [§1.3]
  operation: slugify
  input: { text: "  (draft)  " }
  expect: { ok: true, result: { slug: draft } }

- id: empty/no-text
  profile: core
  rules: [§1.4]
  operation: slugify
  input: { text: "" }
  expect: { ok: false, error_details: { code: SLUG-01 } }

- id: empty/punctuation
  profile: core
  rules: [§1.4]
  operation: slugify
  input: { text: "?!" }
  expect: { ok: false, error_details: { code: SLUG-01 } }

- id: stability/round-trip
  profile: core
  rules: [§1.5]
  steps:
    - name: first
      operation: slugify
      input: { text: "Once, Twice!" }
      expect: { ok: true }
    - operation: slugify
      input: { text: { $from: first.result.slug } }
      expect: { ok: true, result: { slug: { $from: first.result.slug } } }
