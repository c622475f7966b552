"""Defines a measure, which is anything that runs can be averaged, ranked and charted by."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchpub.method.measures.value import Unit, Value
from benchpub.method.runs import Run
from benchpub.method.scoring.score import Scoring, Tag
from benchpub.study.measures import Direction, OverTasks

NAMED_AFTER_PEOPLE = ("Brier", "Dice", "Elo", "Jaccard", "Kendall", "Levenshtein", "Pearson", "Spearman")


class TaskReader(NamedTuple):
    """Reads a measure that tasks have too. With a tag, both functions cover only the tasks that carry it."""

    value: Callable[[Run, Tag | None], Value]
    numbers: Callable[[Run, Tag | None], NDArray[np.float64] | None]
    """A number for each task, in the same order for every run of a cohort."""


@dataclass(frozen=True, eq=False)
class Measure:
    id: str
    title: str
    unit: Unit
    better: Direction
    of: Callable[[Run], Value]
    scale: tuple[float, float] | None = None
    over_tasks: OverTasks = "mean"
    tasks: TaskReader | None = None
    tag: Tag | None = None
    """Set where the measure covers only the tasks with this tag."""
    scoring: Scoring | None = None
    """Set for a rubric's score."""
    bound: str | None = None
    """Set where every value is a bound, as in "at most"."""
    column: str | None = None
    """Set where no run has a value unless the runs table fills this column."""

    @property
    def quantity(self) -> str:
        """What to call its values on an axis or over a column."""
        if not self.scoring:
            return self.title
        return "Pass rate" if self.unit.name == "pass rate" else "Score"

    @property
    def noun(self) -> str:
        """Its name within a sentence. A title such as "WER" or "Elo" keeps its capitals."""
        is_name = self.quantity.split()[0] in NAMED_AFTER_PEOPLE or not self.quantity[1:].islower()
        return self.quantity if is_name else self.quantity.lower()

    @property
    def unit_heading(self) -> str | None:
        """The unit to put under its title, unless the title gives it, as "Latency (s)" does."""
        return None if self.title.endswith(f"({self.unit.heading})") else self.unit.heading

    @property
    def on_rubric(self) -> str:
        """For a score, the words that name its rubric after a noun, if the author named it."""
        return self.scoring.on_rubric if self.scoring else ""

    @property
    def sign(self) -> int:
        """Multiplied by this, better values sort first. Without a direction, higher ones do."""
        return 1 if self.better == "lower" else -1

    @property
    def directed(self) -> bool:
        return self.better != "unknown"

    @property
    def direction(self) -> str:
        return f"{self.better} is better" if self.directed else "direction unknown"

    @property
    def extreme(self) -> str:
        """The word for first place that claims no more than the numbers do."""
        return "lowest" if self.better == "lower" else "highest"

    def by_task(self, run: Run) -> NDArray[np.float64] | None:
        return self.tasks.numbers(run, self.tag) if self.tasks else None

    def within(self, tag: Tag) -> "Measure":
        """Narrow a measure that tasks have to those with the tag."""
        tasks = self.tasks
        assert tasks
        return replace(self, of=lambda run: tasks.value(run, tag), tag=tag)
