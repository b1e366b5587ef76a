- id: accents/composed
  profile: unicode
  rules: [§2]
  operation: slugify
  input: { text: Crème Brûlée }
  expect: { ok: true, result: { slug: creme-brulee } }

- id: accents/decomposed
  profile: unicode
  rules: [§2]
  operation: slugify
  input: { text: "re\u0301sume\u0301" }
  expect: { ok: true, result: { slug: resume } }

- id: accents/ligature
  profile: unicode
  rules: [§2]
  operation: slugify
  input: { text: ﬁnal }
  expect: { ok: true, result: { slug: final } }
