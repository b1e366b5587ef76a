from __future__ import annotations

import os
import sys
import weakref
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import FrameType
from typing import Any, Literal

from . import _fresh
from ._wire import Execute

FilePath = str | os.PathLike[str]


def _importing_frame(frame: FrameType | None) -> FrameType | None:
    """The top level of the file that is being imported. There is none inside a running test."""
    while frame is not None and frame.f_code.co_name != "<module>":
        frame = None if frame.f_code.co_name == "pytest_runtest_call" else frame.f_back
    return frame


def _add_failing_test(names: dict[str, Any], line: int) -> None:
    def test() -> None:
        __tracebackhide__ = True
        raise AssertionError(f"the cases of tests() in line {line} did not run. Assign it to a name of its own.")

    vars(test)["__test__"] = True
    names[f"test_unassigned_line_{line}"] = test


def tests(
    suite: FilePath,
    execute: Execute,
    *,
    metadata: Mapping[str, Any] | None = None,
    known: FilePath | Sequence[FilePath] = (),
    format: str | None = None,
    set: Mapping[str, str] | None = None,
    filter: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    profile: str | Sequence[str] | None = None,
    tag: str | Sequence[str] | None = None,
    rule: str | Sequence[str] | None = None,
    shard: str | None = None,
    revision: str | None = None,
    require: Literal["must", "should", "may"] | None = None,
    digest: str | None = None,
    no_skip: bool = False,
) -> Callable[..., None]:
    """A pytest test with an item for each case of the suite. Assign it to a name at the top of the test file.

    `execute` and `metadata` are those of `serve`, and `execute` runs in this process. The other options are the flags
    of `concordat run`. Paths start from the file that calls this.
    """
    if _fresh.is_this_process:
        return lambda: None
    # Only this function needs pytest.
    from ._implementation import Implementation
    from ._suite_run import SuiteRun

    __tracebackhide__ = True
    if not callable(execute):
        raise TypeError("the second argument of tests() is your function execute(operation, input)")
    top = _importing_frame(sys._getframe(1))
    if top is None:
        raise RuntimeError("tests() only makes a test. Assign it to a name at the top of the test file.")
    options = {
        "known": [os.fspath(path) for path in ([known] if isinstance(known, (str, os.PathLike)) else known)],
        "format": format,
        "set": set,
        "filter": filter,
        "exclude": exclude,
        "profile": profile,
        "tag": tag,
        "rule": rule,
        "shard": shard,
        "revision": revision,
        "require": require,
        "digest": digest,
        "noSkip": no_skip,
    }
    given = {name: value for name, value in options.items() if value is not None}
    folder = Path(sys._getframe(1).f_code.co_filename).absolute().parent
    opening = {"suite": os.fspath(suite), "options": given}
    test = SuiteRun(folder, opening, Implementation(execute, metadata)).test_function()
    # A test that no name holds is freed at once, and pytest would pass without it.
    weakref.finalize(test, _add_failing_test, top.f_globals, top.f_lineno)
    return test


# Its name begins with "test", so pytest would collect it from every file that imports it.
tests.__test__ = False  # type: ignore[attr-defined]
