"""Describes the data that intervals and tests rest on."""

from collections.abc import Sequence
from math import fsum, inf, isfinite
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Values that are equal as fractions can differ in a float's last bits, by less than this share of their size.
NOISE = 1e-12


class Sample(NamedTuple):
    """Holds one setting's data on one measure."""

    mean: float
    runs: Sequence[float] | Floats
    """Each run's value. There is at least one."""
    tasks: Floats | None = None
    """Each task's value, averaged over trials and runs. All samples share the tasks and their order."""
    pass_count_of: int | None = None
    """Set where there are no task values, but the mean is a pass rate over this many tasks."""
    standard_error: float | None = None
    """The publisher's. Zero counts as none, since the usual formula gives it for any perfect score."""
    interval: tuple[float, float] | None = None
    """The publisher's, which tests take to be a 95% interval."""

    @property
    def is_lone_number(self) -> bool:
        """Whether it is one run's value, with nothing to show how far that may be off."""
        has_error = self.pass_count_of or self.standard_error or self.interval
        return self.tasks is None and len(self.runs) == 1 and not has_error


class Design(NamedTuple):
    """Holds what the samples of one standing share."""

    scale: tuple[float, float] | None = None
    """The bounds of a task's value, or without tasks of a run's. An open end is infinite."""
    weights: Floats | None = None
    """Each task's points, or None where they are equal."""
    summed: bool = False
    """Whether a sample's mean is the sum over its tasks."""


class Observations(NamedTuple):
    """Holds the values that one mean rests on: a sample's tasks, or else its runs."""

    values: Floats
    weights: Floats
    factor: float
    """Turns the weighted mean of the values into the sample's mean. It is 1 unless tasks are summed."""
    low: float
    high: float
    """The ends of the scale. They are infinite where there is none, or a value lies outside it."""

    @property
    def bounded(self) -> bool:
        return isfinite(self.high - self.low)

    @property
    def size(self) -> float:
        """The number of equally weighted values that would say as much (Kish's effective sample size)."""
        if self.weights.min() == self.weights.max():
            return len(self.weights)
        return total(self.weights) ** 2 / total(self.weights * self.weights)

    @property
    def constant(self) -> bool:
        return bool(np.ptp(self.values) <= noise_in(self.values))

    @property
    def pass_or_fail(self) -> bool:
        """Whether every value is at an end of the scale."""
        inside = np.minimum(self.values - self.low, self.high - self.values)
        return self.bounded and bool(inside.max() <= NOISE * (self.high - self.low))


def observations_of(sample: Sample, design: Design) -> Observations:
    """Gather a sample's values, leaving out tasks that are worth no points."""
    values = np.asarray(sample.runs, np.float64) if sample.tasks is None else sample.tasks
    weights = np.ones(len(values))
    if sample.tasks is not None and design.weights is not None:
        values, weights = values[design.weights > 0], design.weights[design.weights > 0]
    factor = total(weights) if design.summed and sample.tasks is not None else 1.0
    low, high = sorted(design.scale or ((0.0, 1.0) if sample.pass_count_of else (-inf, inf)))
    noise = noise_in(values)
    if values.min() < low - noise or values.max() > high + noise:
        low, high = -inf, inf
    return Observations(values, weights, factor, low, high)


def noise_in(values: Floats) -> float:
    """Give the largest gap between these values that is no real difference."""
    return NOISE * float(np.abs(values).max(initial=0))


def gaps_between(ones: Floats, others: Floats) -> Floats:
    """Subtract, giving zero where two values differ only by noise."""
    gaps = ones - others
    gaps *= np.abs(gaps) > np.maximum(NOISE * np.abs(ones), NOISE * np.abs(others))
    return gaps


def total(values: Floats) -> float:
    """Add up exactly, so that the order of the values cannot change a bit of the result."""
    return fsum(values.tolist())
