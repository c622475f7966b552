"""Turns a JUnit report's tests into verdicts on an experiment's checks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from benchpub.importers.logs import junit
from benchpub.importers.logs.logged import numbered
from benchpub.importers.logs.source import LogFile, OtherFormat
from benchpub.recording.verdicts.appending import GivenVerdicts
from benchpub.study.experiment import Experiment
from benchpub.study.problems import Place

_WORST_FIRST = ("fail", "blocked", "untested", "pass")


@dataclass(frozen=True)
class _LazyLogFile(LogFile):
    """Reads a report, and delays the slow search for private terms until a test's name must be written."""

    metadata: list[object] = field(default_factory=list)

    def learn(self, raw: object) -> None:
        self.metadata.append(raw)

    def without_terms(self, names: Sequence[str]) -> list[str]:
        from benchpub.privacy.text.redactor import Redactor

        for raw in self.metadata:
            super().learn(raw)
        return list(map(Redactor(sorted(self.terms)).for_data.scrub, names))


def read_junit(path: Path, experiment: Experiment) -> GivenVerdicts:
    """Return a verdict for each check that tests name. It is a pass only if all of those tests passed."""
    source = _LazyLogFile(path)
    try:
        (report,) = junit.read(source)
    except OtherFormat:
        raise source.error("This is XML, but not a JUnit report.") from None
    checks = {
        check.id: check for rubric in experiment.rubrics_of(experiment.cohorts[0]) for check in rubric.checks
    }
    verdicts: dict[tuple[str, str | None], list[str]] = {}
    unmatched = []
    for *_, last in report.tests:
        named = checks_of_test(last.check, list(checks))
        if len(named) > 1:
            message = f"The test {last.check} could belong to {' or '.join(named)}."
            raise source.error(message, "Give each test the id of one check.")
        if named:
            subcases = _named_in(last.check, checks[named[0]].subcases)
            verdicts.setdefault((named[0], subcases[0] if len(subcases) == 1 else None), []).append(
                last.verdict
            )
        else:
            unmatched.append(last)
    # Tests of a whole check count towards each tested subcase. A row of their own would cover untested ones.
    on_whole_check = {check: verdicts.pop((check, None), []) for check in {c for c, part in verdicts if part}}
    verdicts = {key: own + on_whole_check.get(key[0], []) for key, own in verdicts.items()}
    if unmatched:
        names = numbered(source.without_terms([test.check for test in unmatched]))
        verdicts |= {(name, None): [test.verdict] for name, test in zip(names, unmatched, strict=True)}
    return [
        (
            Place(path.name),
            {"check": check, "subcase": subcase, "verdict": min(results, key=_WORST_FIRST.index)},
        )
        for (check, subcase), results in verdicts.items()
    ]


def checks_of_test(test: str, checks: Sequence[str]) -> list[str]:
    """Return the checks that a test's name could stand for."""
    return [test] if test in checks else _named_in(test, checks)


def _named_in(test: str, ids: Sequence[str]) -> list[str]:
    """Return the ids that stand as whole words in a test's name, without any that is part of another."""
    words = _words(test)
    found = {name: own for name in ids if (own := _words(name)) in words}
    return [name for name, own in found.items() if not any(own in o and own != o for o in found.values())]


@cache
def _words(text: str) -> str:
    """Return a name's words in lower case, each between spaces, so that `in` finds only whole words."""
    words = re.findall(r"[^\W_]+", text.casefold())
    return f" {' '.join(words)} "
