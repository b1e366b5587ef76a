"""The copy of Node and of Concordat that the wheel carries."""

import os
from pathlib import Path

RUNTIME = Path(__file__).with_name("runtime")


def node_command(entry: str) -> list[str]:
    return [str(RUNTIME / ("node.exe" if os.name == "nt" else "node")), str(RUNTIME / "dist" / entry)]
