"""The same decoder as one long-lived process: --impl 'stdio:python3 tomllib_stdio.py'."""

import base64
import json
import sys
from typing import Any

sys.dont_write_bytecode = True
from tomllib_decoder import REJECTIONS, decode

CLAIM = {"implementation": "tomllib", "version": sys.version.split()[0]}


def execute(operation: str, data: Any) -> dict[str, object]:
    if operation == "meta.claim":
        return {"ok": True, "result": CLAIM}
    if operation != "decode":
        return {"unavailable": "tomllib only reads TOML"}
    try:
        return {"ok": True, "result": decode(base64.b64decode(data["base64"]))}
    except REJECTIONS as error:
        return {"ok": False, "error": str(error)}
    except Exception as error:
        return {"threw": repr(error)}


for line in sys.stdin.buffer:
    request = json.loads(line)
    print(json.dumps({"id": request["id"], **execute(request["operation"], request["input"])}), flush=True)
