- id: truncate/fits
  profile: core
  rules: [§3.1]
  operation: truncate
  input: { slug: one-two, max: 7 }
  expect: { ok: true, result: { slug: one-two } }

- id: truncate/whole-words
  profile: core
  rules: [§3.1]
  operation: truncate
  input: { slug: one-two-three, max: 10 }
  expect: { ok: true, result: { slug: one-two } }

- id: truncate/long-word
  profile: core
  rules: [§3.2]
  operation: truncate
  input: { slug: conformance-kit, max: 4 }
  expect: { ok: true, result: { slug: conf } }

- id: truncate/zero
  profile: core
  rules: [§3.3]
  operation: truncate
  input: { slug: one, max: 0 }
  expect: { ok: false, error_details: { code: SLUG-02 } }
