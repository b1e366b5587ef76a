"""The F- rules for single values. `at` is the offset that a rejection points to."""

import operator
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from jsvalues import Scope, Value, divide, is_index, is_primitive, remainder, text_of

Kind = TypeVar("Kind")
Operators = dict[str, Callable[[Any, Any], Value]]

ARITHMETIC: Operators = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": divide, "%": remainder}
ORDERING: Operators = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class MustRun(Exception):
    def __init__(self, rule: str, at: int, message: str) -> None:
        super().__init__(message)
        self.rule, self.at = rule, at


def refuse(rule: str, at: int, message: str) -> NoReturn:
    raise MustRun(rule, at, message)


def look_up(scope: Scope, name: str, at: int) -> Value:
    return scope[name] if name in scope else refuse("F-Name", at, f"unknown name {name}")


def substitution(value: Value, at: int) -> str:
    return text_of(value) if is_primitive(value) else refuse("F-Template", at, "not a primitive")


def spread(value: Value, kind: type[Kind], at: int) -> Kind:
    if isinstance(value, kind):
        return value
    return refuse("F-Array" if kind is list else "F-Object", at, "cannot be spread")


def member(target: Value, key: Value, at: int) -> Value:
    name = text_of(key) if isinstance(key, (str, float)) else None
    if isinstance(target, dict) and name in target:
        return target[name]
    if isinstance(target, (list, str)) and name == "length":
        return float(len(target))
    if isinstance(target, list) and name and is_index(name) and int(name) < len(target):
        return target[int(name)]
    return refuse("F-Member", at, "no such member")


def negate(value: Value, at: int) -> float:
    return -value if isinstance(value, float) else refuse("F-Arithmetic", at, "not a number")


def binary(symbol: str, a: Value, b: Value, at: int) -> Value:
    types = {type(a), type(b)}
    primitives = is_primitive(a) and is_primitive(b)
    if symbol in ARITHMETIC:
        if types == {float}:
            return ARITHMETIC[symbol](a, b)
        if symbol == "+" and primitives and str in types:
            return text_of(a) + text_of(b)
        return refuse("F-Arithmetic", at, f"wrong operands for {symbol}")
    if symbol in ORDERING and types in ({float}, {str}):
        return ORDERING[symbol](a, b)
    if symbol not in ORDERING and primitives:
        # To Python, True is 1.0.
        return (len(types) == 1 and a == b) == (symbol == "===")
    return refuse("F-Comparison", at, f"wrong operands for {symbol}")
