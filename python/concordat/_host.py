"""The child process in which Concordat plans and judges. Its other end is src/test-runners/remote-run.ts."""

from __future__ import annotations

import contextlib
import subprocess
import sys
import weakref
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO, Any, cast

from ._runtime import node_command
from ._wire import decode, encode

MARK = b"\x1e"
GRACE_SECONDS = 2

Message = Mapping[str, Any]


def stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(GRACE_SECONDS)
    process.kill()
    # Leaving this block closes the pipes and waits for the process.
    with contextlib.suppress(OSError), process:
        pass


def send(process: subprocess.Popen[bytes], data: bytes) -> None:
    pipe = cast("IO[bytes]", process.stdin)
    # A write to a process that has ended fails, and the end of its output then tells so.
    with contextlib.suppress(OSError):
        pipe.write(data)
        pipe.flush()


class Host:
    def __init__(self, folder: Path, answer: Callable[[Message], bytes]) -> None:
        # In a session or group of its own, so that Ctrl-C at a debugger's prompt does not end the run.
        self._process = subprocess.Popen(
            node_command("runner-host.js"),
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._answer = answer
        # Also called when Python exits. If Python is killed, the process sees the end of its input.
        self.close = weakref.finalize(self, stop, self._process)

    def ask(self, command: Message) -> Message:
        """Sends a command, answers the calls that it leads to, and gives its outcome."""
        send(self._process, encode(command))
        for line in cast("IO[bytes]", self._process.stdout):
            printed, is_message, text = line.partition(MARK)
            sys.stderr.write(printed.decode(errors="replace"))
            if not is_message:
                continue
            message: Message = decode(text)
            if message["kind"] != "call":
                return message
            send(self._process, self._answer(message))
        return {"kind": "refused", "why": f"Concordat ended early, with code {self._process.wait()}. See its stderr."}
