"""ECMAScript values in Python: every number is a float, and a string holds UTF-16 code units."""

import math
import re
from typing import TypeAlias

# Which kinds an operation takes is a rule of the spec, so each one checks for itself.
Value: TypeAlias = object
Scope: TypeAlias = dict[str, Value]

UNDEFINED = object()
CONSTANTS = {"true": True, "false": False, "null": None, "undefined": UNDEFINED, "NaN": math.nan, "Infinity": math.inf}


def code_units(text: str) -> str:
    def pair(match: re.Match[str]) -> str:
        high, low = divmod(ord(match[0]) - 0x10000, 0x400)
        return chr(0xD800 + high) + chr(0xDC00 + low)

    return re.sub("[\U00010000-\U0010ffff]", pair, text)


def is_primitive(value: Value) -> bool:
    return not isinstance(value, (list, dict))


def is_truthy(value: Value) -> bool:
    if isinstance(value, float) and math.isnan(value):
        return False
    return not is_primitive(value) or (value is not UNDEFINED and bool(value))


def is_index(key: str) -> bool:
    return re.fullmatch("0|[1-9][0-9]{0,9}", key) is not None and int(key) < 2**32 - 1


def in_property_order(properties: dict[str, Value]) -> dict[str, Value]:
    keys = sorted(filter(is_index, properties), key=int) + [key for key in properties if not is_index(key)]
    return {key: properties[key] for key in keys}


def number_text(number: float) -> str:
    if math.isnan(number):
        return "NaN"
    if number == 0:
        return "0"
    if number < 0:
        return "-" + number_text(-number)
    if math.isinf(number):
        return "Infinity"
    # repr gives the same shortest digits as ECMAScript, but switches to an exponent elsewhere.
    mantissa, _, exponent = repr(number).partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits = (whole + fraction).lstrip("0")
    point = len(digits) - len(fraction) + int(exponent or 0)
    digits = digits.rstrip("0")
    if len(digits) <= point <= 21:
        return digits.ljust(point, "0")
    if 0 < point <= 21:
        return digits[:point] + "." + digits[point:]
    if -6 < point <= 0:
        return "0." + "0" * -point + digits
    return f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{point - 1:+d}"


def text_of(primitive: Value) -> str:
    if isinstance(primitive, str):
        return primitive
    if isinstance(primitive, float):
        return number_text(primitive)
    return next(word for word, constant in CONSTANTS.items() if constant is primitive)


def divide(a: float, b: float) -> float:
    if b != 0:
        return a / b
    return a * math.copysign(math.inf, b)


def remainder(a: float, b: float) -> float:
    return math.nan if b == 0 or math.isinf(a) else math.fmod(a, b)
