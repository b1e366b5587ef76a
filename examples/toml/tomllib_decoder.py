"""A toml-test decoder for Python's tomllib (3.11 or later): TOML on stdin, tagged JSON on stdout, exit 1 to reject."""

import datetime
import json
import sys
import tomllib

REJECTIONS = (tomllib.TOMLDecodeError, UnicodeDecodeError)
TYPES = {
    str: "string",
    int: "integer",
    float: "float",
    bool: "bool",
    datetime.date: "date-local",
    datetime.time: "time-local",
}


def tag(value: object) -> object:
    if isinstance(value, dict):
        return {key: tag(item) for key, item in value.items()}
    if isinstance(value, list):
        return [tag(item) for item in value]
    if isinstance(value, datetime.datetime):
        return {"type": "datetime" if value.tzinfo else "datetime-local", "value": value.isoformat()}
    return {"type": TYPES[type(value)], "value": str(value)}


def decode(document: bytes) -> object:
    return tag(tomllib.loads(document.decode("utf-8")))


if __name__ == "__main__":
    try:
        json.dump(decode(sys.stdin.buffer.read()), sys.stdout)
    except REJECTIONS as error:
        sys.exit(str(error))
    except Exception as error:
        # Python exits 1 on an uncaught exception, and that would pass for a rejection.
        print(repr(error), file=sys.stderr)
        sys.exit(2)
