"""Tabulates the tasks that one model failed, starting with those that most others passed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchpub.method.comparing.groups import Group
from benchpub.method.runs import Run
from benchpub.method.scoring.outcomes import Outcome
from benchpub.method.scoring.score import Score, Scoring
from benchpub.method.scoring.tallies import outcome_grid
from benchpub.pages.phrases import clipped, joined, listed
from benchpub.pages.tables.cells import Links
from benchpub.pages.tables.table import Cell, Column, PageTable, figure, numeric, tabulate, text
from benchpub.pages.views.model.entries import Entry

NAMED_ON_A_PAGE = 60
NAMED_IN_A_ROW = range(3, 13)
LONGEST_LABEL = 80
ABOUT = (
    "Tasks that failed every time are named first, starting with those that other runs passed most.",
    "A task that was blocked, untested or waived did not fail.",
)


class _Failed(NamedTuple):
    entry: Entry
    scoring: Scoring
    runs: list[Run]
    positions: NDArray[np.intp]
    """Those of the tasks that failed in any run or trial."""
    always: int
    """How many of them, which come first, failed in every one."""


class FailedTasks:
    """Makes the tables of many models, which share the order of each cohort's tasks."""

    def __init__(self) -> None:
        self._orders: dict[tuple[Group, str], NDArray[np.intp]] = {}

    def table(self, entries: Sequence[Entry], links: Links) -> PageTable | None:
        rows = [failed for entry in entries for failed in self._of(entry)]
        most = min(max(NAMED_ON_A_PAGE // (len(rows) or 1), NAMED_IN_A_ROW[0]), NAMED_IN_A_ROW[-1])

        def place(failed: _Failed) -> Cell | None:
            rubric = failed.scoring.rubric.name if failed.entry.group.scorings[1:] else None
            href = links.to(failed.entry.href) if failed.runs[1:] else links.to_run(failed.runs[0])
            return text(failed.entry.label, rubric, href)

        def names(failed: _Failed) -> Cell | None:
            checks = [failed.scoring.rubric.checks[at] for at in failed.positions[: most + 1].tolist()]
            named = [joined([c.id, c.label and f"({clipped(c.label, LONGEST_LABEL)})"]) for c in checks]
            return text(listed(named, len(failed.positions), most))

        return tabulate(
            "Failed tasks",
            rows,
            Column("Experiment", place),
            numeric("Failed", _count),
            Column("Which", names),
        )

    def _of(self, entry: Entry) -> Iterator[_Failed]:
        for scoring in entry.group.scorings:
            if not scoring.rubric.checks:
                continue
            if scores := _scores(entry.summary.attempted, scoring):
                grid, order = outcome_grid(list(scores.values())), self._order(entry.group, scoring)
                always = (grid == Outcome.FAIL).all(axis=0)
                ever = ((grid == Outcome.FAIL) | (grid == Outcome.MIXED)).any(axis=0)
                if ever.any():
                    failed = np.concatenate((order[always[order]], order[(ever & ~always)[order]]))
                    runs = [run for run in entry.summary.runs if run.id in scores]
                    yield _Failed(entry, scoring, runs, failed, int(always.sum()))

    def _order(self, group: Group, scoring: Scoring) -> NDArray[np.intp]:
        key = group, scoring.rubric.id
        if key not in self._orders:
            grid = outcome_grid(list(_scores(group.overall.attempted, scoring).values()))
            self._orders[key] = np.argsort(-np.count_nonzero(grid == Outcome.PASS, axis=0), kind="stable")
        return self._orders[key]


def _scores(runs: Sequence[Run], scoring: Scoring) -> dict[str, Score]:
    """Give by run the final scores that have verdicts."""
    name = scoring.rubric.id
    return {run.id: card.score for run in runs if (card := run.finals.get(name)) and card.score.outcomes}


def _count(failed: _Failed) -> Cell:
    ever, tasks = len(failed.positions), len(failed.scoring.rubric.checks)
    below = f"at least once; {failed.always:,} every time" if failed.always < ever else None
    return figure(f"{ever:,} of {tasks:,}", ever, below)
