"""A second evaluator, behind the shim protocol: one request on stdin, one reply on stdout. It has no hosts."""

import json
import math
import sys
from typing import Any

# Python would otherwise leave a cache folder in the example.
sys.dont_write_bytecode = True

from jsvalues import UNDEFINED, Value, code_units, number_text
from lexer import is_name, position
from operations import MustRun
from project import Project, attempt, compile_module

Message = dict[str, Any]


def tagged(value: Value) -> object:
    if isinstance(value, list):
        return [tagged(item) for item in value]
    if isinstance(value, dict):
        return {key: tagged(item) for key, item in value.items()}
    if isinstance(value, float) and not math.isfinite(value):
        return {"$tsad": "number", "text": number_text(value)}
    return {"$tsad": "undefined"} if value is UNDEFINED else value


def located(rejection: MustRun, source: str, wording: str = "message") -> Message:
    return {"rule": rejection.rule, **position(source, rejection.at), wording: str(rejection)}


def sources_of(request: Message) -> dict[str, str]:
    return {code_units(path): code_units(source) for path, source in request["files"].items()}


def version(request: Message) -> Message:
    return {"name": "fold-python", "specVersion": "1.0", "profiles": ["data-host"]}


def shape(request: Message) -> Message:
    source = sources_of(request)[request["entry"]]
    module = attempt(compile_module, source)
    return {"accepted": False, **located(module, source)} if isinstance(module, MustRun) else {"accepted": True}


def fold_export(request: Message) -> Message:
    sources, entry, name = sources_of(request), request["entry"], request["export"]
    outcome = Project(sources).outcome(entry)
    if isinstance(outcome, dict) and name in outcome:
        return {"ok": True, "value": tagged(outcome[name])}
    rejection = outcome if isinstance(outcome, MustRun) else MustRun("F-Name", 0, f"no export {name}")
    return {"ok": False, **located(rejection, sources[entry])}


def fold_project(request: Message) -> Message:
    if request["host"]:
        return {"unavailable": "no hosts"}
    sources = sources_of(request)
    project = Project(sources)

    def verdict(path: str) -> Message:
        outcome = project.outcome(path)
        if isinstance(outcome, MustRun):
            return {"kind": "run", **located(outcome, sources[path], "reason")}
        return {"kind": "fold", "exports": tagged(outcome)}

    return {"verdicts": {path: verdict(path) for path in sources}}


def literal(value: object) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(literal, value)) + "]"
    if not isinstance(value, dict):
        return json.dumps(value)
    if "$tsad" in value:
        return str(value.get("text", "undefined"))
    if "__proto__" in value:
        raise ValueError("no literal has the key __proto__")
    return "{ " + ", ".join(f"{json.dumps(key)}: {literal(item)}" for key, item in value.items()) + " }"


def declaration(name: str, value: object) -> str:
    if not is_name(name):
        raise ValueError(f"{name} is not a name")
    return f"export const {name} = {literal(value)};"


def generate(request: Message) -> Message:
    try:
        return {"source": "\n".join(declaration(name, value) for name, value in request["namespace"].items())}
    except ValueError as reason:
        return {"unavailable": str(reason)}


OPS = {"version": version, "shape": shape, "foldExport": fold_export, "foldProject": fold_project, "generate": generate}

if __name__ == "__main__":
    sys.setrecursionlimit(10_000)
    request = json.load(sys.stdin.buffer)
    op = OPS.get(request["op"])
    json.dump(op(request) if op else {"error": f"unknown op {request['op']}"}, sys.stdout)
