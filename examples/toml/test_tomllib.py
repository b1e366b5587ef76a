"""The same decoder under pytest, with Concordat's wheel: TOML_TEST=path/to/toml-test pytest test_tomllib.py."""

import base64
import os
from typing import Any

from concordat import Envelope, tests
from tomllib_decoder import REJECTIONS, decode


def execute(operation: str, input: Any) -> Envelope:
    try:
        return {"ok": True, "result": decode(base64.b64decode(input["base64"]))}
    except REJECTIONS as error:
        return {"ok": False, "error": str(error)}


test_toml = tests(os.path.abspath(os.environ["TOML_TEST"]), execute, metadata={"implementation": "tomllib"})
