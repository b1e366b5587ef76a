from __future__ import annotations

import bdb
import contextlib
import os
import sys
import traceback
from collections.abc import Iterator, Mapping
from typing import IO, Any

from ._wire import Execute, decode, encode, reply_to, thrown_reply

NO_TERMINAL = (
    "breakpoint() has no terminal here. Run the case under pytest, or save `concordat list --requests` "
    "and run `python adapter.py < requests.jsonl`."
)


def serve(execute: Execute, metadata: Mapping[str, Any] | None = None) -> None:
    """Be a `stdio:` adapter until the input ends.

    `execute(operation, input)` returns an envelope, such as `{"ok": True, "result": 1}`. An exception makes the case
    an error, never a rejection. `metadata` is the claim; without it, `execute` is asked for `meta.claim`.
    """
    with own_streams() as (requests, replies):
        answer_all(requests, replies, execute, metadata)


def _has_terminal() -> bool:
    return os.name == "posix" and os.isatty(2)


@contextlib.contextmanager
def own_streams() -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """From here on no print, C extension or child process can read a request or write among the replies."""
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        with open(os.devnull, "rb") as nothing:
            # A debugger reads its commands from standard input.
            os.dup2(2 if _has_terminal() else nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout.flush()
        sys.stdout = sys.stderr
        yield requests, replies


def answer_all(requests: IO[bytes], replies: IO[bytes], execute: Execute, metadata: Mapping[str, Any] | None) -> None:
    for line in filter(bytes.strip, requests):
        request = decode(line)
        try:
            reply = reply_to(request, execute, metadata)
        except bdb.BdbQuit:
            if _has_terminal():
                sys.exit(1)
            reply = encode({"id": request["id"], "threw": NO_TERMINAL})
        except Exception as error:
            traceback.print_exc()
            reply = thrown_reply(request, error)
        replies.write(reply)
        replies.flush()
