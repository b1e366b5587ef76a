"""A writer for the git contract, as a command. Git prints text, so a document is stdout as it is."""

import json
import subprocess
import sys
from collections.abc import Callable
from typing import Any


class Writer:
    def __init__(self, host: list[str]) -> None:
        self.host = host

    def git(self, *argv: str, stdin: str = "") -> str:
        return subprocess.run([*self.host, *argv], input=stdin.encode(), capture_output=True).stdout.decode()

    def lines(self, *argv: str) -> list[str]:
        return self.git(*argv).splitlines()

    def write(self, step: dict[str, Any]) -> str:
        return self.git(*step["action"].split(), *step["args"], stdin=step.get("input", ""))

    def facts(self) -> dict[str, list[str]]:
        return {"refs": self.lines("for-each-ref"), "notes": self.lines("notes", "list")}

    def holds(self) -> list[dict[str, str]]:
        return [{"ref": ref} for ref in self.lines("for-each-ref", "--format=%(refname)", "refs/tags")]


def serve(make_writer: Callable[[list[str]], Writer]) -> None:
    writer: Writer
    reply: dict[str, object]
    for line in sys.stdin.buffer:
        request = json.loads(line)
        operation, data = request["operation"], request["input"]
        if operation == "meta.claim":
            reply = {"ok": True, "result": {"implementation": "git-writer-py", "version": "1.0", "options": {}}}
        elif operation == "writer.open":
            writer = make_writer(data["host"])
            reply = {"ok": True}
        elif operation == "writer.write":
            reply = {"ok": True, "result": writer.write(data)}
        elif operation == "writer.facts":
            reply = {"ok": True, "result": writer.facts()}
        elif operation == "writer.holds":
            reply = {"ok": True, "result": writer.holds()}
        elif operation == "writer.close":
            reply = {"ok": True}
        else:
            reply = {"unavailable": operation}
        print(json.dumps({"id": request["id"], **reply}), flush=True)


if __name__ == "__main__":
    serve(Writer)
