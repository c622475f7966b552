"""Reads JUnit XML. A test case is a check, and reports that share no test are parts of one run."""

import datetime as dt
import os.path
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from benchpub.importers.logs.fields import read_timestamp
from benchpub.importers.logs.logged import (
    LoggedRun,
    LoggedScores,
    LoggedVerdict,
    instant,
    name_tasks,
    numbered,
    tag,
)
from benchpub.importers.logs.source import LogFile, OtherFormat
from benchpub.reading.limits import read_bytes
from benchpub.study.problems import Place

ERROR_NOTE = "It ended in an error."
SKIPPED_NOTE = "Skipped."
# GoogleTest and CTest say so in an attribute.
NOT_RUN = {"notrun", "skipped", "disabled", "suppressed"}
FAILED = {"fail", "failed"}
# Surefire's format puts the other tries of a test, which all failed, inside its case.
OTHER_TRIES = {"flakyFailure", "flakyError", "rerunFailure", "rerunError"}
OUTPUT_TAGS = ("failure", "error", "system-out", "system-err")

TestAttempts = Sequence[LoggedVerdict]
"""The attempts at one test, in order."""


@dataclass(frozen=True)
class JunitReport:
    source: LogFile
    tests: Sequence[TestAttempts]
    started: str | None
    is_stopped: bool


def read(source: LogFile) -> list[JunitReport]:
    try:
        root = fromstring(read_bytes(source.path, source.file))
    except (ParseError, LookupError, ValueError) as error:
        raise source.error(f"It is not well-formed XML: {error}.") from error
    if _tag(root) not in ("testsuites", "testsuite"):
        raise OtherFormat
    suites = [root, *root.iterfind(".//{*}testsuite")]
    source.learn([suite.attrib for suite in suites])
    source.learn([{each.get("name", ""): each.get("value")} for each in root.iterfind(".//{*}property")])
    # Parallel runners write suites in any order, and repeated names must be numbered alike in every run.
    tests = [
        test
        for suite in sorted(suites, key=lambda suite: suite.get("name", ""))
        for test in _tests(suite, source.options.publish_failed_outputs)
    ]
    _warn_of_unclear_results(source, suites, tests)
    started = min((stamp for suite in suites if (stamp := suite.get("timestamp"))), default=None)
    if not tests and source.is_named:
        raise source.error("It holds no test cases.")
    is_stopped = any(map(_is_cut_off, root.iterfind(".//{*}testcase")))
    return [JunitReport(source, tests, started, is_stopped)] if tests else []


def failure_messages(report: bytes) -> dict[str, str]:
    """Return by test what a well-formed report says of its failure, without the traceback."""
    root = fromstring(report)
    return {
        _check(case, suite): child.get("message") or (child.text or "").strip().partition("\n")[0]
        for suite in (root, *root.iterfind(".//{*}testsuite"))
        for case in suite.iterfind("{*}testcase")
        for child in case
        if _tag(child) in ("failure", "error")
    }


def _tests(suite: Element, with_outputs: bool) -> list[TestAttempts]:
    """Return the suite's tests. A name that is repeated is another test, unless the suite reran it."""
    cases = [(_check(case, suite), case) for case in suite.iterfind("{*}testcase") if not _is_cut_off(case)]
    if not _lists_reruns(suite, [check for check, _ in cases]):
        return [_attempts([case], check, suite, with_outputs) for check, case in cases]
    by_check: dict[str, list[Element]] = {}
    for check, case in cases:
        by_check.setdefault(check, []).append(case)
    return [_attempts(tries, check, suite, with_outputs) for check, tries in by_check.items()]


def _is_cut_off(case: Element) -> bool:
    """Return whether this is the nameless case that pytest writes for the test that it was stopped in."""
    return case.attrib.keys() == {"time"} and not len(case)


def _check(case: Element, suite: Element) -> str:
    group = (case.get("classname") or suite.get("name") or "").strip()
    name = case.get("name", "").strip()
    return name if group in ("", name) else f"{group}.{name}"


def _lists_reruns(suite: Element, checks: Sequence[str]) -> bool:
    """Tell whether a repeated name is a rerun: pytest's names are unique, and others count it once."""
    stated = suite.get("tests", "")
    return suite.get("name") == "pytest" or (stated.isdecimal() and 0 < int(stated) < len(checks))


def _attempts(cases: Sequence[Element], check: str, suite: Element, with_outputs: bool) -> TestAttempts:
    """Return the tries of a test. All but the last failed, though pytest writes no failure into them."""
    last = cases[-1]
    # pytest writes a case of its own for an error in tearing down a test that failed.
    if len(cases) > 1 and "teardown" in _error_message(last) and "failure" in _children(cases[-2]):
        return _attempts(cases[:-1], check, suite, with_outputs)
    tags = {"suite": suite.get("name"), "classname": last.get("classname"), "file": last.get("file")}
    tags |= {each.get("name", ""): each.get("value") for each in last.iterfind("{*}properties/{*}property")}
    failed = [*cases[:-1], *(child for child in last if _tag(child) in OTHER_TRIES)]
    tries = [LoggedVerdict(check, 0, seconds=_seconds(each), tags=tags) for each in failed]
    output = _output(last) if with_outputs else None
    tries.append(_judge(last, check)._replace(seconds=_seconds(last), tags=tags, output=output))
    return [each._replace(attempt=number) for number, each in enumerate(tries, 1)] if failed else tries


def _output(case: Element) -> str:
    """Return why the test failed, and then what it printed."""
    parts = (part for name in OUTPUT_TAGS for part in case.iterfind(f"{{*}}{name}"))
    texts = (text for part in parts for text in (_new_message(part), (part.text or "").strip()))
    return "\n\n".join(filter(None, texts))


def _new_message(part: Element) -> str:
    """Return a failure's message, unless its text starts with it."""
    message = part.get("message", "").strip()
    return "" if (part.text or "").strip().startswith(message) else message


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _children(case: Element) -> set[str]:
    return set(map(_tag, case))


def _error_message(case: Element) -> str:
    return "".join(error.get("message", "") for error in case.iterfind("{*}error"))


def _seconds(element: Element) -> float | None:
    # Surefire separates thousands with commas.
    time = re.fullmatch(r"\d{1,9}(\.\d+)?|\d{1,3}(,\d{3}){1,2}\.\d+", element.get("time", "").strip())
    return float(time[0].replace(",", "")) if time else None


def _judge(case: Element, check: str) -> LoggedVerdict:
    children = _children(case)
    stated = {case.get("status", "").lower(), case.get("result", "").lower()}
    if "failure" in children or stated & FAILED:
        return LoggedVerdict(check, 0)
    if "error" in children | stated:
        return LoggedVerdict(check, 0, note=ERROR_NOTE)
    if "skipped" in children or stated & NOT_RUN:
        return LoggedVerdict(check, None, note=SKIPPED_NOTE)
    return LoggedVerdict(check, 1)


def _warn_of_unclear_results(
    source: LogFile, suites: Sequence[Element], tests: Sequence[TestAttempts]
) -> None:
    if any(_children(suite) & {"error", "failure"} for suite in suites):
        source.pass_over("A suite has an error that belongs to no test case. It is not counted.")
    failed, passed = ({test[-1].check for test in tests if test[-1].score == score} for score in (0, 1))
    if failed & passed:
        message = (
            "A test's name stands on a case that failed and on one that passed. They count as two tests."
        )
        fix = "If one is a rerun, have the runner merge reruns, as Gradle's mergeReruns does."
        source.problems.warn("import-repeated-test", Place(source.file), message, fix)


def combine(reports: Sequence[JunitReport]) -> list[LoggedRun]:
    """Join reports into one run, else one a folder, else one a file, so that no run has a test twice."""
    groups = _grouped(reports, lambda path: None)
    if any(map(_overlaps, groups)):
        groups = _grouped(reports, lambda path: path.parent)
    groups = [
        part for group in groups for part in ([[each] for each in group] if _overlaps(group) else [group])
    ]
    paths = [Path(os.path.commonpath([each.source.path.resolve() for each in group])) for group in groups]
    is_ambiguous = len({path.stem for path in paths}) < len(paths)
    return [_run(group, path, is_ambiguous) for group, path in zip(groups, paths, strict=True)]


def _grouped(reports: Sequence[JunitReport], key: Callable[[Path], object]) -> list[list[JunitReport]]:
    groups: dict[object, list[JunitReport]] = {}
    for report in reports:
        groups.setdefault(key(report.source.path.resolve()), []).append(report)
    return list(groups.values())


def _overlaps(reports: Sequence[JunitReport]) -> bool:
    names = [{test[0].check for test in report.tests} for report in reports]
    return sum(map(len, names)) > len(set().union(*names))


def _run(reports: Sequence[JunitReport], path: Path, with_folder: bool) -> LoggedRun:
    tests = [test for report in reports for test in report.tests]
    checks = numbered(test[0].check for test in tests)
    judgements = [
        each._replace(check=check) for test, check in zip(tests, checks, strict=True) for each in test
    ]
    status = "unfinished" if any(report.is_stopped for report in reports) else "completed"
    started = min((report.started for report in reports if report.started), default=None)
    name = (path.parent.name if with_folder else None, path.stem, started and tag(instant(started)))
    scorings = [LoggedScores("Tests", judgements)]
    return LoggedRun(
        reports[0].source.file,
        "tests",
        name_tasks(checks),
        None,
        name,
        {"date": _start_time(started), "status": status},
        scorings,
    )


def _start_time(timestamp: str | None) -> dt.datetime | None:
    # A suite that never started is stamped 1970.
    return read_timestamp(timestamp) if timestamp and timestamp.startswith("2") else None
