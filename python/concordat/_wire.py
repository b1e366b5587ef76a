"""Lines of JSON that change no value. The json module alone rounds numbers, writes NaN and turns keys into text."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

Envelope = Mapping[str, Any]
Execute = Callable[[str, Any], Envelope]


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
    if isinstance(value, (list, tuple)):
        return "[" + ",".join([_encode(item, f"{path}[{index}]") for index, item in enumerate(value)]) + "]"
    if isinstance(value, Mapping):
        return "{" + ",".join([_member(key, item, path) for key, item in value.items()]) + "}"
    what = value if isinstance(value, (float, Decimal)) else f"of the type {type(value).__name__}"
    raise TypeError(f"{path} is {what}, which JSON cannot hold")


def _member(key: object, value: object, path: str) -> str:
    if not isinstance(key, str):
        raise TypeError(f"{path or 'the envelope'} has the key {key!r}, and JSON's keys are text")
    return json.dumps(key) + ":" + _encode(value, f"{path}.{key}" if path else key)


def encode(message: Mapping[str, object]) -> bytes:
    return _encode(message, "").encode() + b"\n"


def reply_to(request: Mapping[str, Any], execute: Execute, metadata: Mapping[str, Any] | None) -> bytes:
    """Raises what `execute` raises, and TypeError for an answer that cannot be sent."""
    __tracebackhide__ = True
    envelope: object
    if request["operation"] == "meta.claim" and metadata is not None:
        envelope = {"ok": True, "result": metadata}
    else:
        envelope = execute(request["operation"], request["input"])
    if not isinstance(envelope, Mapping) or not {"ok", "unavailable", "threw"} & envelope.keys():
        raise TypeError(f'execute must return an envelope such as {{"ok": True, "result": ...}}, not {envelope!r:.200}')
    # The id comes first, and the envelope cannot replace it.
    return encode({"id": None, **envelope} | {"id": request["id"]})


def thrown_reply(request: Mapping[str, Any], error: BaseException) -> bytes:
    return encode({"id": request["id"], "threw": f"{type(error).__name__}: {error}"})
