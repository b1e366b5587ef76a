/** The starter suite and the starter adapters share one small spec, so that any of them runs at once with the others. */

const SPEC = `# Halving 1.0

Replace this with your own spec. Each numbered heading is a rule that cases can cite.

## 1 Even numbers

\`halve\` takes \`{n}\`, a whole number. For an even \`n\` it answers \`{half}\`.

## 2 Odd numbers

An odd \`n\` is rejected.
`;

const SUITE = `name: halving
version: "1.0"
cases: cases/**/*.{yaml,yml,json,jsonl}
profiles:
  core: {}
spec: { files: [spec.md] }
`;

const CASES = `- id: even/ten
  profile: core
  rules: [§1]
  operation: halve
  input: { n: 10 }
  expect: { ok: true, result: { half: 5 } }

- id: even/negative
  profile: core
  rules: [§1]
  operation: halve
  input: { n: -4 }
  expect: { ok: true, result: { half: -2 } }

- id: odd/three
  profile: core
  rules: [§2]
  operation: halve
  input: { n: 3 }
  expect: { ok: false }
`;

const CONFIG = `# What \`concordat run\` uses in this folder when it is given no --impl.
implementations:
  reference: ./reference.mjs
`;

export function moduleAdapter(name: string, parameters: string): string {
  return `// The claim. Add \`profiles\` and \`capabilities\` lists to claim only a part of the spec.
export const metadata = { implementation: "${name}", version: "0.1.0" };

export function execute(${parameters}) {
  if (operation !== "halve") return { unavailable: \`no operation \${operation}\` };
  // Call your implementation here. If it rejects the input, return a false "ok". An exception makes the case an error.
  if (input.n % 2 !== 0) return { ok: false, error: "odd" };
  return { ok: true, result: { half: input.n / 2 } };
}
`;
}

export const PYTHON = `import json
import sys
from typing import Any

# The claim. Add "profiles" and "capabilities" lists to claim only a part of the spec.
CLAIM = {"implementation": "my-implementation", "version": "0.1.0"}


def execute(operation: str, data: Any) -> dict[str, object]:
    if operation == "meta.claim":
        return {"ok": True, "result": CLAIM}
    if operation != "halve":
        return {"unavailable": f"no operation {operation}"}
    # Call your implementation here. If it rejects the input, return a false "ok". An exception makes the case an error.
    if data["n"] % 2:
        return {"ok": False, "error": "odd"}
    return {"ok": True, "result": {"half": data["n"] // 2}}


for line in sys.stdin.buffer:
    request = json.loads(line)
    try:
        reply = execute(request["operation"], request["input"])
    except Exception as error:
        reply = {"threw": repr(error)}
    print(json.dumps({"id": request["id"], **reply}), flush=True)
`;

export const SHELL = `#!/bin/sh
# A request is one line that begins {"id":N,"operation":"NAME". For inputs richer than a number, use jq.
while IFS= read -r request; do
  id=\${request#*:}
  case $request in
    *'"operation":"meta.claim"'*) reply='"ok":true,"result":{"implementation":"my-implementation","version":"0.1.0"}' ;;
    *'"operation":"halve"'*)
      n=$(printf '%s' "\${request#*'"n":'}" | tr -cd '0-9-')
      if [ $((n % 2)) -eq 0 ]; then reply="\\"ok\\":true,\\"result\\":{\\"half\\":$((n / 2))}"; else reply='"ok":false,"error":"odd"'; fi ;;
    *) reply='"unavailable":"no such operation"' ;;
  esac
  printf '{"id":%s,%s}\\n' "\${id%%,*}" "$reply"
done
`;

export const SUITE_FILES: Readonly<Record<string, string>> = {
  "suite.yaml": SUITE,
  "spec.md": SPEC,
  "cases/halve.yaml": CASES,
  "reference.mjs": moduleAdapter("reference", "operation, input"),
  "concordat.config.yaml": CONFIG,
};
