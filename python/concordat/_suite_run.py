"""Shows the verdicts of a run as the outcomes of pytest's items."""

from __future__ import annotations

import bdb
import unittest
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pytest

from ._host import Host, Message
from ._wire import Execute, reply_to, thrown_reply

# The user asks to stop. Anything else that `execute` raises, even SystemExit, is the error of one case.
STOPS = (KeyboardInterrupt, bdb.BdbQuit, pytest.exit.Exception)


class SuiteRun:
    """One call of `tests`. It becomes a plugin once a case has run, to end the run after the last one."""

    def __init__(self, folder: Path, opening: Message, execute: Execute, metadata: Mapping[str, Any] | None) -> None:
        self._folder = folder
        self._opening = opening
        self._execute = execute
        self._metadata = metadata
        self._host: Host | None = None
        self._has_run_cases = False
        self._thrown: dict[str | None, BaseException] = {}
        self._last_item: pytest.Item | None = None

    def test_function(self) -> Callable[..., None]:
        ids = self._ask(self._opening)["ids"]

        @pytest.mark.parametrize("case", ids, ids=ids)
        def test(case: str, request: pytest.FixtureRequest) -> None:
            __tracebackhide__ = True
            if not request.config.pluginmanager.is_registered(self):
                request.config.pluginmanager.register(self)
                request.config.add_cleanup(self._close)
                self._last_item = [item for item in request.session.items if getattr(item, "obj", None) is test][-1]
            self._run_case(case)

        return test

    def _run_case(self, case: str) -> None:
        __tracebackhide__ = True
        # Some plugins run an item again after the last one.
        if self._host is None:
            self._ask(self._opening)
        self._has_run_cases = True
        ending = self._ask({"kind": "run", "id": case})
        error = self._thrown.pop(case, None)
        if ending["kind"] == "pass":
            return
        if ending["kind"] == "skip":
            pytest.skip(ending["why"])
        if ending["kind"] == "excused":
            # Under --runxfail this returns, and the item fails below.
            pytest.xfail(ending["why"])
        # Raised again, a skip from within `execute` would turn the error into a skip.
        if isinstance(error, Exception) and not isinstance(error, unittest.SkipTest):
            raise error
        pytest.fail(ending["why"], pytrace=False)

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_teardown(self, item: pytest.Item, nextitem: pytest.Item | None) -> None:
        if not self._has_run_cases or (item is not self._last_item and nextitem is not None):
            return
        ended = self._ask({"kind": "end"})
        self._close()
        if ended["problems"]:
            lines = ["The run has a problem, which belongs to no one case:", *ended["problems"], *ended["warnings"]]
            pytest.fail("\n".join(lines), pytrace=False)
        for message in ended["warnings"]:
            warnings.warn(f"concordat: {message}", stacklevel=1)

    def _answer(self, call: Message) -> bytes:
        __tracebackhide__ = True
        try:
            return reply_to(call["request"], self._execute, self._metadata)
        except STOPS:
            raise
        except BaseException as error:
            self._thrown.setdefault(call["case"], error)
            return thrown_reply(call["request"], error)

    def _ask(self, command: Message) -> Message:
        __tracebackhide__ = True
        if self._host is None:
            self._host = Host(self._folder, self._answer)
        try:
            message = self._host.ask(command)
            if message["kind"] == "refused":
                pytest.fail(f"concordat: {message['why']}", pytrace=False)
        except BaseException:
            # The process may be in the middle of a case, and is of no more use.
            self._close()
            raise
        return message

    def _close(self) -> None:
        if self._host is not None:
            self._host.close()
        self._host = None
        self._has_run_cases = False
