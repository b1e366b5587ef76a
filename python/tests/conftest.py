"""These tests run against the installed wheel. test/package/standalone.test.ts builds it and runs them."""

import json

import pytest


@pytest.fixture
def project(pytester):
    """Writes a suite whose cases each call `op` with their own id and expect it back, and a test file for it."""

    def write(ids, body, arguments="", known=None, **changes):
        cases = [
            {"id": id, "operation": "op", "input": id, "expect": {"ok": True, "result": id}, **changes.get(id, {})}
            for id in ids
        ]
        folder = pytester.mkdir("checks")
        (folder / "suite").mkdir()
        (folder / "suite" / "cases.json").write_text(json.dumps(cases))
        (folder / "known.json").write_text(json.dumps([{"id": id, "reason": "not yet"} for id in known or []]))
        source = [
            "import os, signal, sys, unittest, pytest",
            "from concordat import tests",
            "def execute(operation, input):",
            *(f"    {line}" for line in body),
            "    return {'ok': True, 'result': input}",
            f"suite = tests('suite', execute, metadata={{}}, known='known.json', {arguments})",
        ]
        (folder / "test_it.py").write_text("\n".join(source))

    return write
