"""Shows the verdicts of a run as the outcomes of pytest's items."""

from __future__ import annotations

import unittest
import warnings
from collections.abc import Callable
from pathlib import Path

import pytest

from ._host import Host, Message
from ._implementation import Implementation


class SuiteRun:
    """One call of `tests`. It becomes a plugin once a case has run, to end the run after the last one."""

    def __init__(self, folder: Path, opening: Message, implementation: Implementation) -> None:
        self._folder = folder
        self._opening = opening
        self._implementation = implementation
        self._host: Host | None = None
        self._has_run_cases = False
        self._last_item: pytest.Item | None = None

    def test_function(self) -> Callable[..., None]:
        ids = self._open()["ids"]

        @pytest.mark.parametrize("case", ids, ids=ids)
        def test(case: str, request: pytest.FixtureRequest) -> None:
            __tracebackhide__ = True
            if not request.config.pluginmanager.is_registered(self):
                request.config.pluginmanager.register(self)
                request.config.add_cleanup(self._close)
                items = request.session.items
                self._last_item = [item for item in items if getattr(item, "obj", None) is request.function][-1]
                self._implementation.is_alone = len(items) == 1
            self._run_case(case)

        # Under a name that pytest does not look for, no case would run and the other tests would still pass.
        vars(test)["__test__"] = True
        return test

    def _open(self) -> Message:
        __tracebackhide__ = True
        self._implementation.prepare(self._ask(self._opening))
        return self._ask({"kind": "plan"})

    def _run_case(self, case: str) -> None:
        __tracebackhide__ = True
        # Some plugins run an item again after the last one.
        if self._host is None:
            self._open()
        self._has_run_cases = True
        ending = self._ask({"kind": "run", "id": case})
        error = self._implementation.thrown.pop(case, None)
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
            lines = ["The run has a problem that is not about one case:", *ended["problems"], *ended["warnings"]]
            pytest.fail("\n".join(lines), pytrace=False)
        for message in ended["warnings"]:
            warnings.warn(f"concordat: {message}", stacklevel=1)

    def _ask(self, command: Message) -> Message:
        __tracebackhide__ = True
        if self._host is None:
            self._host = Host(self._folder, self._implementation.answer)
        try:
            with self._implementation.at_work():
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
