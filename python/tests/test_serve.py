import json
import os
import subprocess
import sys

import pytest

ADAPTER = """
import os, sys
from concordat import serve

def execute(operation, input):
    print("a print")
    os.system("echo a child; cat")
    return {"ok": True, "result": eval(operation), "id": 0}

serve(execute, {"implementation": "mine"})
assert "pytest" not in sys.modules
"""


def exchange(*calls):
    lines = "".join(f'{{"id":{n + 1},"operation":"{code}","input":{input}}}\n' for n, (code, input) in enumerate(calls))
    return subprocess.run([sys.executable, "-c", ADAPTER], input=lines, capture_output=True, text=True, check=True)


def test_only_replies_reach_standard_output():
    ran = exchange(("meta.claim", "{}"), ("1 / 0", "{}"), ("input", "2"))
    assert [json.loads(line) for line in ran.stdout.splitlines()] == [
        {"id": 1, "ok": True, "result": {"implementation": "mine"}},
        {"id": 2, "threw": "ZeroDivisionError: division by zero"},
        {"id": 3, "ok": True, "result": 2},
    ]
    assert all(text in ran.stderr for text in ("a print", "a child", "Traceback"))


def test_values_come_back_as_they_left():
    value = (
        f'[9007199254740993,{"7" * 5000},1.0,-0.0,1.00000000000000000001,1E+400,"\\ud800\\u2028",{{"b":null,"a":true}}]'
    )
    assert exchange(("input", value)).stdout == f'{{"id":1,"ok":true,"result":{value}}}\n'


def test_the_deepest_value_that_a_case_may_hold_comes_back():
    value = '{"a":[' * 249 + "]}" * 249
    assert exchange(("input", value)).stdout == f'{{"id":1,"ok":true,"result":{value}}}\n'


def test_a_breakpoint_reads_the_terminal_or_says_that_there_is_none():
    assert "has no terminal here" in json.loads(exchange(("breakpoint()", "{}")).stdout)["threw"]
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"!input.append('typed')\ncontinue\n")
    adapter = ADAPTER.replace('os.system("echo a child; cat")', "breakpoint()")
    request = b'{"id":1,"operation":"input","input":[]}\n'
    replies = subprocess.check_output([sys.executable, "-c", adapter], input=request, stderr=terminal)
    assert json.loads(replies)["result"] == ["typed"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("{'mean': [float('nan')]}", "result.mean[0] is nan"),
        ("{1: 2}", "result has the key 1"),
        ("[b'']", "result[0] is of the type bytes"),
        ("(a := [], a.append(a))", "the answer holds itself"),
    ],
)
def test_what_json_would_change_is_an_error_that_names_its_path(code, message):
    assert message in json.loads(exchange((code, "{}")).stdout)["threw"]
