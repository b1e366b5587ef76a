"""Run a conformance suite against Python code: as an adapter with `serve`, or under pytest with `tests`."""

from ._serve import serve
from ._tests import tests
from ._wire import Envelope, Execute

__all__ = ["Envelope", "Execute", "serve", "tests"]
