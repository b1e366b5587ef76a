"""toml-test as its users run it by hand: a parametrised test for each listed file, and a comparison of their own."""

import datetime
import json
import os
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

TESTS = Path(os.environ["TOML_TEST"]) / "tests"
NAMES = [name for name in (TESTS / "files-toml-1.0.0").read_text().split() if name.endswith(".toml")]
READERS: dict[str, Callable[[str], object]] = {
    "string": str,
    "integer": int,
    "float": float,
    "bool": lambda text: text == "true",
    "datetime": datetime.datetime.fromisoformat,
    "datetime-local": datetime.datetime.fromisoformat,
    "date-local": datetime.date.fromisoformat,
    "time-local": datetime.time.fromisoformat,
}


def is_same(value: object, tagged: Any) -> bool:
    if isinstance(value, dict):
        return value.keys() == tagged.keys() and all(is_same(value[key], tagged[key]) for key in value)
    if isinstance(value, list):
        return len(value) == len(tagged) and all(map(is_same, value, tagged))
    wanted = READERS[tagged["type"]](tagged["value"])
    return value == wanted or (value != value and wanted != wanted)


@pytest.mark.parametrize("name", NAMES)
def test_toml(name: str) -> None:
    path = TESTS / name
    if name.startswith("invalid/"):
        with pytest.raises((tomllib.TOMLDecodeError, UnicodeDecodeError)):
            tomllib.loads(path.read_bytes().decode())
    else:
        assert is_same(tomllib.loads(path.read_bytes().decode()), json.loads(path.with_suffix(".json").read_bytes()))
