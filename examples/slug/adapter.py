"""A second implementation of the slug spec, over stdio. It claims the core profile and not the accents."""

import json
import re
import sys
from typing import Any

Envelope = dict[str, object]

CLAIM = {"implementation": "slug-py", "version": "0.3", "profiles": ["core"], "capabilities": ["max-length"]}


def reject(code: str, error: str) -> Envelope:
    return {"ok": False, "error": error, "error_details": {"code": code}}


def slugify(text: str) -> Envelope:
    slug = re.sub("[^A-Za-z0-9]+", "-", text).strip("-").lower()
    return {"ok": True, "result": {"slug": slug}} if slug else reject("SLUG-01", "empty slug")


def truncate(slug: str, limit: int) -> Envelope:
    if limit < 1:
        return reject("SLUG-02", "limit below 1")
    words = slug.split("-")
    while len(words) > 1 and len("-".join(words)) > limit:
        words.pop()
    return {"ok": True, "result": {"slug": "-".join(words)[:limit]}}


def execute(operation: str, data: Any) -> Envelope:
    if operation == "meta.claim":
        return {"ok": True, "result": CLAIM}
    if operation == "slugify":
        return slugify(data["text"])
    if operation == "truncate":
        return truncate(data["slug"], data["max"])
    return {"unavailable": f"no operation {operation}"}


for line in sys.stdin.buffer:
    request = json.loads(line)
    try:
        reply = execute(request["operation"], request["input"])
    except Exception as error:
        reply = {"threw": repr(error)}
    print(json.dumps({"id": request["id"], **reply}), flush=True)
