from __future__ import annotations

import os
import sys
import traceback
from collections.abc import Mapping
from typing import Any

from ._wire import Execute, decode, reply_to, thrown_reply


def serve(execute: Execute, metadata: Mapping[str, Any] | None = None) -> None:
    """Be a `stdio:` adapter until the input ends.

    `execute(operation, input)` returns an envelope, such as `{"ok": True, "result": 1}`. An exception makes the case
    an error, never a rejection. `metadata` is the claim; without it, `execute` is asked for `meta.claim`.
    """
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        # From here on no print, C extension or child process can read a request or write among the replies.
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout.flush()
        sys.stdout = sys.stderr
        for line in filter(bytes.strip, requests):
            request = decode(line)
            try:
                reply = reply_to(request, execute, metadata)
            except Exception as error:
                traceback.print_exc()
                reply = thrown_reply(request, error)
            replies.write(reply)
            replies.flush()
