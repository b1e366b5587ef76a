"""Doubles n, for stdio: and for exec:. With the argument `noisy` it also logs 200 MB, half of it on one line."""

import json
import sys

for line in sys.stdin:
    request = json.loads(line)
    n = request["input"].get("n", 0)
    if n == 1 and "noisy" in sys.argv:
        for end in ["x", "\n"]:
            for _ in range(100_000):
                sys.stdout.write("x" * 999 + end)
    print(json.dumps({"id": request["id"], "ok": True, "result": {"n": 2 * n}}), flush=True)
