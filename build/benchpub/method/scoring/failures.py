"""Finds the checks whose failures may be the harness's fault, and counts failures by their cause."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from benchpub.method.runs import Run
from benchpub.method.scoring.outcomes import Outcome, checks_with, positions
from benchpub.method.scoring.scorecards import Scorecard
from benchpub.study.experiment import Check, Rubric
from benchpub.study.values import Cause

FEWEST_SETTINGS = 3


class Suspect(NamedTuple):
    """Holds a check that no run passed, which may be the harness's fault."""

    rubric: Rubric
    check: Check
    step: str | None
    settings: int
    """Responding settings with an outcome for it."""
    failed: bool
    """False where it was never exercised: only blocked or untested."""


def suspects_of(runs: Sequence[Run]) -> list[Suspect]:
    assessed: dict[tuple[str, str | None], tuple[Rubric, dict[str, set[bytes]]]] = {}
    for run in runs:
        for card in run.cards if run.status != "no-response" else ():
            if outcomes := _outcomes(card):
                rubric = card.scoring.rubric
                _, by_setting = assessed.setdefault((rubric.id, card.step), (rubric, {}))
                by_setting.setdefault(run.setting, set()).add(outcomes)
    return [
        suspect
        for (_, step), (rubric, by_setting) in assessed.items()
        if len(by_setting) >= FEWEST_SETTINGS
        for suspect in _never_passed(rubric, step, list(by_setting.values()))
    ]


def _outcomes(card: Scorecard) -> bytes | None:
    """Give the outcomes that show whether each check can be met, as full marks or any graded value do."""
    if card.score.source == "reported" and card.rubric.checks and card.score.rate == 1:
        return bytes([Outcome.PASS]) * len(card.rubric.checks)
    if not card.score.credits:
        return card.score.outcomes
    marks = bytearray(card.score.outcomes or b"")
    for at, credit in card.score.credits:
        marks[at] = Outcome.MIXED if credit else marks[at]
    return bytes(marks)


def _never_passed(rubric: Rubric, step: str | None, settings: list[set[bytes]]) -> list[Suspect]:
    joined = b"".join(outcomes for setting in settings for outcomes in setting)
    grid = np.frombuffer(joined, np.uint8).reshape(-1, len(rubric.checks))
    excused = np.isin(grid, (Outcome.PASS, Outcome.MIXED, Outcome.WAIVED)).any(axis=0)
    starts = np.cumsum([0, *map(len, settings[:-1])])
    judged = np.logical_or.reduceat(grid != Outcome.UNKNOWN, starts).sum(axis=0)
    failed = (grid == Outcome.FAIL).any(axis=0)
    return [
        Suspect(rubric, rubric.checks[at], step, int(judged[at]), bool(failed[at]))
        for at in np.flatnonzero(~excused & (judged >= FEWEST_SETTINGS)).tolist()
    ]


def failures_by_cause(runs: Sequence[Run]) -> Counter[Cause | None]:
    """Count the failed verdicts of all assessments, steps and attempts by cause. None means unstated."""
    causes: Counter[Cause | None] = Counter()
    for run in runs:
        for card in run.cards if run.status != "no-response" else ():
            outcomes, counted_before = card.score.outcomes or b"", set(positions(card.not_rechecked))
            causes[None] += (checks_with(outcomes, Outcome.FAIL) & ~card.not_rechecked).bit_count()
            for at in card.judgements.keys() - counted_before:
                causes[None] -= outcomes[at] == Outcome.FAIL
                causes.update(() if outcomes[at] == Outcome.WAIVED else card.judgements[at].causes)
    return +causes
