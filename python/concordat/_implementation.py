"""Answers the calls of a run under pytest, in the conditions that `concordat run` would give them."""

from __future__ import annotations

import bdb
import contextlib
import time
from collections.abc import Iterator, Mapping
from typing import Any

import pytest

from ._fresh import FreshProcess, Recipe
from ._host import Message
from ._wire import BadAnswer, Execute, reply_to, thrown_reply

# The user asks to stop. Anything else that `execute` raises, even SystemExit, is the error of one case.
STOPS = (KeyboardInterrupt, bdb.BdbQuit, pytest.exit.Exception)


@contextlib.contextmanager
def _variables(env: Mapping[str, str]) -> Iterator[None]:
    with contextlib.ExitStack() as undo:
        if "TZ" in env and hasattr(time, "tzset"):
            undo.callback(time.tzset)
        patch = undo.enter_context(pytest.MonkeyPatch.context())
        for name, value in env.items():
            patch.setenv(name, value)
        if "TZ" in env and hasattr(time, "tzset"):
            time.tzset()
        yield


class Implementation:
    def __init__(self, execute: Execute, metadata: Mapping[str, Any] | None) -> None:
        self._execute = execute
        self._metadata = metadata
        self._env: Mapping[str, str] = {}
        self._recipe: Recipe | None = None
        self._fresh: dict[int, FreshProcess] = {}
        # With one item selected, pytest's own process is as good as new, and a debugger works in it.
        self.is_alone = False
        # The first exception of each case, by the case's id.
        self.thrown: dict[str | None, BaseException] = {}

    def prepare(self, suite: Message) -> None:
        self._env = suite["env"]
        if suite["mayNeedFresh"] and self._recipe is None:
            self._recipe = Recipe(self._execute, self._metadata)

    @contextlib.contextmanager
    def at_work(self) -> Iterator[None]:
        """The user's other tests see neither the suite's variables nor its processes."""
        with _variables(self._env):
            try:
                yield
            finally:
                self._close_fresh()

    def answer(self, call: Message) -> bytes:
        __tracebackhide__ = True
        try:
            if call["fresh"] is None or self.is_alone:
                return reply_to(call["request"], self._execute, self._metadata)
            return self._process(call["fresh"]).reply_to(call["request"])
        except STOPS:
            raise
        except BaseException as error:
            # The traceback of a bad answer has none of the user's code.
            if not isinstance(error, BadAnswer):
                self.thrown.setdefault(call["case"], error)
            return thrown_reply(call["request"], error)

    def _process(self, number: int) -> FreshProcess:
        if number not in self._fresh:
            self._close_fresh()
            self._fresh[number] = FreshProcess(self._recipe or Recipe(self._execute, self._metadata))
        return self._fresh[number]

    def _close_fresh(self) -> None:
        while self._fresh:
            self._fresh.popitem()[1].close()
