"""Averages one measure over runs. An unknown value is left out, and never taken as zero."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import compress

from benchpub.method.exact import mean, nearest_float
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.value import Unit, Value
from benchpub.method.runs import Run
from benchpub.study.derived_rows import ValueSource


class Statistic:
    """Holds the values of one measure for some runs, each with equal weight."""

    def __init__(self, measure: Measure, covered: Sequence[Run], why_none: str | None = None) -> None:
        """Average the `covered` runs, which should each have a value. `why_none` explains an empty list."""
        self.measure, self.out_of = measure, len(covered)
        found = list(map(measure.of, covered))
        self.numbers = [value.number for value in found if value.number is not None]
        self.n, self.mean = len(self.numbers), mean(self.numbers)
        self.runs, self.values = tuple(covered), found
        if self.n < self.out_of:
            known = [value.number is not None for value in found]
            self.runs, self.values = tuple(compress(covered, known)), list(compress(found, known))
        self.unknown_reason = None if self.n else found[0].reason if found else why_none
        if self.n == 1 == self.out_of:
            self.value = found[0]

    @cached_property
    def value(self) -> Value:
        """The mean, with all that limits it."""
        if not self.n:
            return Value(None, self.measure.unit, reason=self.unknown_reason)
        # Runs share values, so there are often far fewer to look at.
        shared = {id(value): value for value in self.values}.values()
        # A failed run without a result says nothing of the tasks or the unit.
        values = [value for value in shared if value.source != "failed"] or list(shared)
        at_least = any(value.at_least for value in values)
        covers = f"{self.n:,} of {self.out_of:,}" if self.n < self.out_of else None
        if not covers and not at_least and any(value.covers for value in values):
            covers = "with gaps"
        sources = {value.source for value in values}
        source: ValueSource = (
            "estimated" if "estimated" in sources else "reported" if "reported" in sources else "derived"
        )
        sizes, units = {value.tasks for value in values}, {value.unit for value in values}
        tasks = sizes.pop() if len(sizes) == 1 else None
        passes = bool(tasks) and all(value.counts_passes for value in values)
        unit = units.pop() if len(units) == 1 else Unit("rate", "rate")
        return Value(self.mean, unit, source, None, at_least, covers, tasks, passes)

    @property
    def complete(self) -> bool:
        return self.value.complete

    @property
    def at_least(self) -> bool:
        return self.value.at_least

    @property
    def unit(self) -> Unit:
        return self.value.unit

    @cached_property
    def _ascending(self) -> list[Fraction]:
        return sorted(self.numbers, key=nearest_float)

    @property
    def lowest(self) -> Fraction | None:
        return self._ascending[0] if self.n else None

    @property
    def highest(self) -> Fraction | None:
        return self._ascending[-1] if self.n else None

    @property
    def range(self) -> Fraction | None:
        return self._ascending[-1] - self._ascending[0] if self.n else None

    def qualified(self, number: Fraction | None) -> str:
        """Write another statistic of these values, such as their sum, with the same limits as the mean."""
        return str(self.value._replace(number=number))

    def __str__(self) -> str:
        return str(self.value)
