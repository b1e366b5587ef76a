import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

FRESH = {"fresh": True}
LOG_CALL = "open('calls', 'a').write(input + ' ')"
LOG_CHILDREN = "open('children', 'w').write(open(f'/proc/self/task/{os.getpid()}/children').read())"


def outcomes(recorder):
    reports = recorder.getreports("pytest_runtest_logreport")
    return {
        report.nodeid.partition("[")[2][:-1]: "xfailed" if hasattr(report, "wasxfail") else report.outcome
        for report in reports
        if report.when == "call"
    }


def is_alive(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def test_each_status_has_its_outcome(pytester, project):
    wanted = {
        "right": "passed",
        "wrong": "failed",
        "known": "xfailed",
        "stale": "failed",
        "should": "xfailed",
        "declined": "skipped",
        "exits": "failed",
        "skips": "failed",
        "skips-too": "failed",
        "nothing": "failed",
        "raises-for-a-rejection": "failed",
    }
    body = [
        "if input in ('wrong', 'known', 'should'): return {'ok': True, 'result': 0}",
        "if input == 'declined': return {'unavailable': 'no'}",
        "if input == 'exits': sys.exit(0)",
        "if input == 'skips': pytest.skip()",
        "if input == 'skips-too': raise unittest.SkipTest()",
        "if input == 'nothing': return None",
        "if input == 'raises-for-a-rejection': raise ValueError()",
    ]
    changes = {"should": {"level": "should"}}
    project(wanted, body, known=["known", "stale"], **changes, **{"raises-for-a-rejection": {"expect": {"ok": False}}})
    assert outcomes(pytester.inline_run()) == wanted


def test_a_failure_shows_the_mismatch_or_the_traceback_under_its_case_or_separate_step(pytester, project):
    body = ["print('working on', input)", "if input == 'a': 1 / 0", "if input == 'd': [][0]", "input = 'other'"]
    project(["a", "b"], body)
    steps = [{"name": name, "operation": "op", "input": name, "expect": {"ok": True}} for name in "cd"]
    Path("checks/suite/steps.json").write_text(json.dumps([{"id": "s", "separate": True, "steps": steps}]))
    result = pytester.runpytest()
    result.assert_outcomes(passed=1, failed=3)
    lines = [
        "*> * 1 / 0",
        "E * ZeroDivisionError*",
        "working on a",
        '*result: expected "b", got "other"*',
        "working on b",
        "*suite?s/d?*",
        "E * IndexError*",
    ]
    result.stdout.fnmatch_lines(lines)


def test_a_fresh_case_gets_a_new_process_with_the_variables_of_the_suite(pytester, project):
    wanted = {"before": "passed", "new": "passed", "throws": "failed", "dies": "failed", "after": "passed"}
    body = [
        "seen = vars(execute).setdefault('seen', [])",
        "assert seen == (['before'] if input == 'after' else [])",
        "seen.append(input)",
        "assert (os.environ['TZ'], __import__('time').strftime('%z')) == ('XST-9', '+0900')",
        "if input == 'throws': 1 / 0",
        "if input == 'dies': os._exit(7)",
    ]
    project(wanted, body, **dict.fromkeys(["new", "throws", "dies"], FRESH))
    Path("checks/suite/suite.yaml").write_text("env: { TZ: XST-9 }")
    before = os.environ.get("TZ"), time.strftime("%z")
    result = pytester.runpytest()
    assert outcomes(result.reprec) == wanted
    result.stdout.fnmatch_lines(["*threw: ZeroDivisionError*", "*ended with code 7*"])
    assert (os.environ.get("TZ"), time.strftime("%z")) == before


def test_a_fresh_case_fails_where_execute_cannot_be_imported_unless_it_runs_alone(pytester, project):
    project(["a/1", "b/1"], [], **{"a/1": FRESH})
    source = Path("checks/test_it.py")
    source.write_text(source.read_text().replace("'suite', execute", "'suite', lambda *call: execute(*call)"))
    result = pytester.runpytest()
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*Define it with `def` at the top level*"])
    pytester.runpytest("-k", "a/1").assert_outcomes(passed=1)


def test_only_selected_cases_run_and_in_the_order_of_pytest(pytester, project):
    project(["a/1", "b/1", "c/1"], [LOG_CALL])
    pytester.runpytest("-k", "b/1").assert_outcomes(passed=1)
    pytester.makeconftest("def pytest_collection_modifyitems(items): items.reverse()")
    pytester.runpytest().assert_outcomes(passed=3)
    assert Path("calls").read_text() == "b/1 c/1 b/1 a/1 "


def test_a_known_failure_of_no_case_fails_the_session_whatever_is_selected(pytester, project):
    project(["a/1", "b/1"], [], known=["gone"])
    result = pytester.runpytest("-k", "a/1")
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    result.stdout.fnmatch_lines(['*stale known failure: "gone" matches no case*'])


def test_a_run_that_tests_nothing_fails_the_session(pytester, project):
    project(["a"], ["return {'unavailable': 'no'}"])
    assert pytester.runpytest().ret == pytest.ExitCode.TESTS_FAILED


def test_runxfail_shows_a_known_failure_as_a_failure(pytester, project):
    project(["a"], ["input = 0"], known=["a"])
    pytester.runpytest("--runxfail").assert_outcomes(failed=1)


def test_a_wrong_option_stops_the_collection(pytester, project):
    project(["a"], [], "filter='nothing'")
    result = pytester.runpytest()
    assert result.ret == pytest.ExitCode.INTERRUPTED
    result.stdout.fnmatch_lines(["*concordat: no cases matched --filter nothing*"])


def test_a_suite_for_a_server_is_refused(pytester, project):
    project([], [])
    Path("checks/suite/suite.yaml").write_text("protocol: http")
    Path("checks/suite/cases.json").write_text('[{"id": "a", "request": {"path": "/"}, "response": {"status": 200}}]')
    pytester.runpytest().stdout.fnmatch_lines(["*concordat: suite tests a whole program*"])


def test_a_suite_module_may_print_take_parameters_and_make_calls_at_once(pytester, project):
    project([], [LOG_CALL], "set={'word': 'given'}")
    Path("checks/suite/cases.json").unlink()
    Path("checks/suite/suite.mjs").write_text("""
      console.log('{"kind":"plan","ids":[]}'); process.stdout.write("x");
      export default { params: { word: "default" }, cases: [{ id: "a",
      async script(t) {
        const answers = await Promise.all([t.call("op", t.params.word), t.call("op", "second")]);
        t.expect(answers, [{ result: "given" }, { result: "second" }]);
      } }] };""")
    pytester.runpytest().assert_outcomes(passed=1)
    assert Path("calls").read_text() == "given second "


def test_a_suite_that_ends_the_process_fails(pytester, project):
    project(["a"], [], a={"assertion": "ends"})
    Path("checks/suite/suite.mjs").write_text(
        'export default { cases: "cases.json", assertions: { ends: () => process.exit(0) } };'
    )
    pytester.runpytest().assert_outcomes(failed=1)


@pytest.mark.parametrize(("line", "flags"), [("breakpoint()", []), ("1 / 0", ["--pdb"])])
def test_the_debugger_stops_in_execute(pytester, project, line, flags):
    project(["a", "b"], ["secret = input * 3", line, "pass"])
    result = pytester.run(sys.executable, "-m", "pytest", *flags, stdin=b"p secret\nquit\n")
    result.stdout.fnmatch_lines(["*test_it.py(*)execute()", "*'aaa'"])
    assert result.ret == pytest.ExitCode.INTERRUPTED


@pytest.mark.parametrize("line", ["input = 0", "os.kill(os.getpid(), signal.SIGINT); signal.pause()"])
def test_no_process_is_left_after_exitfirst_or_an_interrupt(pytester, project, line):
    project(["a", "b"], [LOG_CALL, LOG_CHILDREN, line])
    result = pytester.runpytest_subprocess("-x")
    assert (result.ret != 0, Path("calls").read_text(), result.errlines) == (True, "a ", [])
    assert [is_alive(pid) for pid in Path("children").read_text().split()] == [False]


def test_no_process_is_left_when_pytest_is_killed(project):
    project(["a"], [LOG_CHILDREN, "os.kill(os.getpid(), signal.SIGKILL)"])
    assert subprocess.run([sys.executable, "-m", "pytest"], env=os.environ).returncode == -signal.SIGKILL
    (child,) = Path("children").read_text().split()
    deadline = time.monotonic() + 60
    while is_alive(child):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_suite_that_pytest_cannot_collect_fails(pytester, project):
    project(["a"], ["pass"])
    file = Path("checks/test_it.py")
    call = "tests('suite', execute, metadata={})"
    file.write_text("\n".join([file.read_text(), call, f"def test_inside(): {call}"]))
    result = pytester.runpytest()
    result.assert_outcomes(passed=1, failed=2)
    result.stdout.fnmatch_lines(["*tests() in line 7 did not run*", "*tests() only makes a test*"])
