# The reference under four manifests, to show what each kind of claim does to a run.
suite: .
implementations:
  full:
    command: node tab.mjs
    env: { TAB_MANIFEST: full }
  reader:
    command: node tab.mjs
    env: { TAB_MANIFEST: reader }
  total-without-add:
    command: node tab.mjs
    env: { TAB_MANIFEST: total-without-add }
  no-capabilities:
    command: node tab.mjs
    env: { TAB_MANIFEST: no-capabilities }
