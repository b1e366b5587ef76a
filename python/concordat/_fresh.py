"""The new process that a `fresh` case gets under pytest. It imports `execute` again, as multiprocessing would."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import weakref
from collections.abc import Mapping
from typing import IO, Any, cast

from ._host import send, stop
from ._serve import answer_all, own_streams
from ._wire import Execute, encode

START = "import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; from concordat._fresh import main; main()"

# Importing `execute` may import the test file, whose `tests` must then start no run.
is_this_process = False


class Recipe:
    """How to start such a process. It is written down before any case has changed `execute`, or the folder."""

    def __init__(self, execute: Execute, metadata: Mapping[str, Any] | None) -> None:
        self.command = [sys.executable, "-c", START, *sys.path]
        self.folder = os.getcwd()
        self.pickled: bytes | Exception
        try:
            self.pickled = pickle.dumps((execute, None if metadata is None else dict(metadata)))
        except Exception as error:
            self.pickled = error


class FreshProcess:
    def __init__(self, recipe: Recipe) -> None:
        if isinstance(recipe.pickled, Exception):
            raise RuntimeError(
                f"a fresh case needs a new process, which cannot import your `execute`: {recipe.pickled}. "
                "Define it with `def` at the top level of a module."
            )
        self._process = subprocess.Popen(
            recipe.command, cwd=recipe.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.close = weakref.finalize(self, stop, self._process)
        send(self._process, recipe.pickled)

    def reply_to(self, request: Mapping[str, Any]) -> bytes:
        send(self._process, encode(request))
        # Python prints some things as it starts, before `main` has taken the output for itself.
        for line in cast("IO[bytes]", self._process.stdout):
            if line.startswith(b'{"id":') and line.endswith(b"\n"):
                return line
        why = f"the new process of this fresh case ended with code {self._process.wait()}"
        return encode({"id": request["id"], "threw": why})


def main() -> None:
    global is_this_process
    is_this_process = True
    with own_streams() as (requests, replies):
        answer_all(requests, replies, *pickle.load(requests))
