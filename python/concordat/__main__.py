"""The `concordat` command."""

import os
import signal
import subprocess
import sys

from ._runtime import node_command


def main() -> None:
    command = [*node_command("cli.js"), *sys.argv[1:]]
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows cannot replace a process. Ctrl-C reaches the child too, which needs time to write its reports.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main()
