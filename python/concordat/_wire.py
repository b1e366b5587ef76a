"""Lines of JSON that change no value. The json module alone rounds numbers, writes NaN and turns keys into text."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

Envelope = Mapping[str, Any]
Execute = Callable[[str, Any], Envelope]

TAGS = 'If the suite has `values: extended`, return a tag such as {"$number": "NaN"} or {"$bytes": base64}'


class BadAnswer(TypeError):
    """What `execute` returned cannot be sent."""


def _integer(text: str) -> int:
    # By way of Decimal, since int() refuses a text of more than 4,300 digits.
    return int(Decimal(text))


def _fraction(text: str) -> float | Decimal:
    exact, near = Decimal(text), float(text)
    return near if Decimal(repr(near)) == exact else exact


_DECODER = json.JSONDecoder(parse_int=_integer, parse_float=_fraction)


def decode(line: bytes) -> Any:
    return _DECODER.decode(line.decode())


def _encode(value: object, path: str) -> str:
    if value is None or isinstance(value, (bool, str)) or (isinstance(value, float) and math.isfinite(value)):
        return json.dumps(value)
    if isinstance(value, int) or (isinstance(value, Decimal) and value.is_finite()):
        return str(Decimal(value))
    # Plain loops take one frame for each level, so the deepest value that Concordat allows fits Python's stack.
    parts = []
    if isinstance(value, (list, tuple)):
        for index, item in enumerate(value):
            parts.append(_encode(item, f"{path}[{index}]"))
        return "[" + ",".join(parts) + "]"
    if isinstance(value, Mapping):
        for key, item in value.items():
            if not isinstance(key, str):
                raise BadAnswer(f"{path or 'the envelope'} has the key {key!r}, but JSON keys must be strings")
            parts.append(json.dumps(key) + ":" + _encode(item, f"{path}.{key}" if path else key))
        return "{" + ",".join(parts) + "}"
    what = value if isinstance(value, (float, Decimal)) else f"of the type {type(value).__name__}"
    advice = TAGS if isinstance(value, (float, Decimal, bytes, bytearray)) else "Return a dict, a list or a scalar"
    raise BadAnswer(f"{path} is {what}, which JSON cannot hold. {advice}")


def encode(message: Mapping[str, object]) -> bytes:
    try:
        return _encode(message, "").encode() + b"\n"
    except RecursionError:
        raise BadAnswer("the answer holds itself, or is nested too deeply") from None


def reply_to(request: Mapping[str, Any], execute: Execute, metadata: Mapping[str, Any] | None) -> bytes:
    """Raises what `execute` raises, and BadAnswer for an answer that cannot be sent."""
    __tracebackhide__ = True
    envelope: object
    if request["operation"] == "meta.claim" and metadata is not None:
        envelope = {"ok": True, "result": metadata}
    else:
        envelope = execute(request["operation"], request["input"])
    if not isinstance(envelope, Mapping) or not {"ok", "unavailable", "threw"} & envelope.keys():
        raise BadAnswer(f'execute must return an envelope such as {{"ok": True, "result": ...}}, not {envelope!r:.200}')
    # The id comes first, and the envelope cannot replace it.
    return encode({"id": None, **envelope} | {"id": request["id"]})


def thrown_reply(request: Mapping[str, Any], error: BaseException) -> bytes:
    return encode({"id": request["id"], "threw": f"{type(error).__name__}: {error}"})
