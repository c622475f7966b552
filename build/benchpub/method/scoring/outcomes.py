"""Combines the verdicts on one check, over attempts, subcases and trials."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import cache, lru_cache
from itertools import groupby
from math import comb
from typing import Any, NamedTuple, get_args

from benchpub.method.exact import exact, total
from benchpub.study.experiment import Check
from benchpub.study.values import Cause, Hint

Record = Mapping[str, Any]
HINTS: tuple[Hint, ...] = get_args(Hint)
_JUDGED = ("verdict", "value", "trial", "attempt", "subcase", "hint", "cause", "not_rechecked")
"""The only columns that bear on a check's result."""


class Outcome(IntEnum):
    """Names a check's result: one of the five verdicts, in their order, or two that follow from them."""

    PASS = 0
    FAIL = 1
    BLOCKED = 2
    UNTESTED = 3
    WAIVED = 4
    MIXED = 5
    """Some trials passed."""
    UNKNOWN = 6
    """No verdict, in an assessment declared partial."""

    @property
    def label(self) -> str:
        return LABELS[self]


LABELS = ("pass", "fail", "blocked", "untested", "waived", "some trials", "unknown")
OUTCOME_OF = {
    "pass": Outcome.PASS,
    "fail": Outcome.FAIL,
    "blocked": Outcome.BLOCKED,
    "untested": Outcome.UNTESTED,
    "not-required": Outcome.WAIVED,
}

CheckSet = int
"""Checks of one rubric, a byte for each, so that `&`, `|` and `bit_count` work on thousands at once."""


def check_set(marks: Iterable[int]) -> CheckSet:
    return int.from_bytes(bytes(marks), "little")


def checks_with(outcomes: bytes, *wanted: Outcome) -> CheckSet:
    return int.from_bytes(outcomes.translate(marks_for(wanted)), "little")


@cache
def marks_for(wanted: tuple[Outcome, ...]) -> bytes:
    """Give the table with which `bytes.translate` turns the wanted outcomes into 1, and the others into 0."""
    return bytes(byte in wanted for byte in range(256))


def positions(checks: CheckSet) -> Iterator[int]:
    marks = checks.to_bytes(checks.bit_length() // 8 + 1, "little")
    position = marks.find(1)
    while position >= 0:
        yield position
        position = marks.find(1, position + 1)


class Judgement(NamedTuple):
    """Holds one check's result in one assessment, where its verdicts say more than pass or fail."""

    outcome: Outcome
    trials_passed: int
    trials: int
    credit: Fraction | None
    """Partial credit from 0 to 1, where a value was given."""
    hint: Hint | None
    """The strongest hint that the model had been given."""
    causes: tuple[Cause | None, ...]
    """Of each failure, in every attempt."""
    verdicts: Sequence[Record]
    """The rows of the verdicts table, with those of earlier attempts."""

    def earned(self, tries: int) -> Fraction | None:
        """Give the check's ungated score from 0 to 1, or None where that is its share of passes."""
        if self.credit is not None:
            top, bottom = self.credit.as_integer_ratio()
            if top * self.trials != self.trials_passed * bottom:
                return self.credit
        if tries == 1 or self.outcome != Outcome.MIXED:
            return None
        # For pass@k, it is the chance that k of its trials, drawn at random, include a pass.
        drawn = min(tries, self.trials)
        return 1 - Fraction(comb(self.trials - self.trials_passed, drawn), comb(self.trials, drawn))


def judge(check: Check, verdicts: Sequence[Record]) -> Judgement:
    """Combine one check's verdicts, which come sorted by trial."""
    cells = tuple([tuple(map(row.get, _JUDGED)) for row in verdicts])
    outcome, passed, trials, credit, hint, causes, _ = _judged(check.subcases, cells)
    return Judgement(outcome, passed, trials, credit, hint, causes, verdicts)


@lru_cache(maxsize=1 << 14)
def _judged(subcases: tuple[str, ...], cells: tuple[tuple[object, ...], ...]) -> Judgement:
    """Judge once for all checks whose verdicts differ only in costs, notes and the like."""
    verdicts: list[Record] = [dict(zip(_JUDGED, row, strict=True)) for row in cells]
    trials = standing_verdicts(verdicts)
    outcomes = [_all_subcases(subcases, rows) for rows in trials]
    passed = outcomes.count(Outcome.PASS)
    hints = [row["hint"] for row in verdicts if row.get("hint")]
    return Judgement(
        outcome=Outcome.MIXED if 0 < passed < len(trials) else min(outcomes),
        trials_passed=passed,
        trials=len(trials),
        credit=_credit(subcases, trials),
        hint=max(hints, key=HINTS.index, default=None),
        causes=tuple(row.get("cause") for row in verdicts if _is_failure(row)),
        verdicts=verdicts,
    )


def standing_verdicts(verdicts: Sequence[Record]) -> list[list[Record]]:
    """Give for each trial the verdicts that no later attempt replaced."""
    return [_last_attempt(list(rows)) for _, rows in groupby(verdicts, lambda row: row.get("trial"))]


def _last_attempt(rows: list[Record]) -> list[Record]:
    """Keep the verdicts that stand. A retry replaces what it judged again: a subcase, or the whole check."""
    standing: dict[str | None, Record] = {}
    for _, group in groupby(rows, lambda row: (row.get("attempt"), row.get("not_rechecked"))):
        judged = {row.get("subcase"): row for row in group}
        standing.pop(None, None)
        standing = judged if None in judged else standing | judged
    return list(standing.values())


def _all_subcases(subcases: Sequence[str], rows: list[Record]) -> Outcome:
    outcomes = {OUTCOME_OF[row["verdict"]] for row in rows}
    if _untested_subcases(subcases, rows):
        outcomes.add(Outcome.UNTESTED)
    return min(outcomes - {Outcome.PASS}, default=Outcome.PASS)


def _untested_subcases(subcases: Sequence[str], rows: list[Record]) -> list[str]:
    judged = {row.get("subcase") for row in rows} if subcases else ()
    return [] if None in judged else [name for name in subcases if name not in judged]


def _credit(subcases: Sequence[str], trials: list[list[Record]]) -> Fraction | None:
    """Average the graded values over subcases, and then over trials. An untested subcase counts as 0."""
    if all(row.get("value") is None for rows in trials for row in rows):
        return None
    means = (
        total(map(_value, rows)) / (len(rows) + len(_untested_subcases(subcases, rows))) for rows in trials
    )
    return total(means) / len(trials)


def _value(row: Record) -> Fraction:
    return Fraction(row["verdict"] == "pass") if row.get("value") is None else exact(row["value"])


def _is_failure(row: Record) -> bool:
    failed = row["verdict"] == "fail" or (row["verdict"] in ("blocked", "untested") and row.get("cause"))
    return bool(failed) and not row.get("not_rechecked")
