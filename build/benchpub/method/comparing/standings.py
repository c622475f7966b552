"""Ranks settings by one measure, and says which of them the data separate."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import count, groupby, takewhile
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchpub.method.comparing.comparisons import published_pairs
from benchpub.method.evidence import Design, IntervalKind, PairTest, Sample, Separation, interval_of
from benchpub.method.exact import nearest_float
from benchpub.method.measures.columns import for_one_trial
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.summaries import NONE_LEFT_OUT, LeftOut, Summary, left_out_of, noun_for
from benchpub.method.measures.value import Value
from benchpub.method.runs import Run


class Standing(NamedTuple):
    summary: Summary
    """For a score it holds just the scored runs, with their costs on the score's basis."""
    runs: tuple[Run, ...]
    """Those with a value."""
    mean: Fraction
    value: Value
    """The mean, with its limits and its 95% interval."""
    left_out: LeftOut
    """The setting's other runs."""
    interval_kind: IntervalKind | None = None
    rank: int | None = None
    """None where the measure has no direction, or the value is not fully known."""
    best_rank: int | None = None
    worst_rank: int | None = None
    """The ranks that the data cannot rule out."""

    @property
    def bounds(self) -> tuple[float, float]:
        """Its interval, or without one its mean at both ends."""
        return self.value.interval or (float(self.mean), float(self.mean))

    @property
    def date(self) -> dt.date | None:
        """The day of its last run."""
        days: list[dt.date] = [day for run in self.runs if (day := run.facts.get("date"))]
        return max(days) if days else None


class Evidence(NamedTuple):
    """Holds the data behind some rows' means, in the order of the rows."""

    samples: Sequence[Sample]
    design: Design


@dataclass(frozen=True, eq=False)
class Standings:
    measure: Measure
    rows: tuple[Standing, ...]
    """The ranked come first, from best to worst."""
    unmeasured: tuple[Summary, ...]
    evidence: Evidence | None = None
    separation: Separation | None = None
    """Of the ranked rows."""

    @cached_property
    def ranked(self) -> list[Standing]:
        return [row for row in self.rows if row.rank]

    @cached_property
    def noun(self) -> str:
        """What pages call one of its rows: "model" or "setting"."""
        return noun_for(map(attrgetter("summary"), self.rows))

    @property
    def leaders(self) -> list[Standing]:
        """Those that share first place."""
        return list(takewhile(lambda row: row.rank == 1, self.rows))

    @property
    def leader_is_separated(self) -> bool:
        """Whether one setting is shown to be better than every other that is ranked."""
        return len(self.ranked) > 1 and self.rows[0].worst_rank == 1

    @property
    def margin(self) -> Fraction | None:
        """The gap between the first two ranked rows, which is 0 for a tie."""
        return abs(self.rows[0].mean - self.rows[1].mean) if len(self.ranked) > 1 else None

    @cached_property
    def has_intervals(self) -> bool:
        return any(map(attrgetter("value.interval"), self.rows))

    @cached_property
    def has_evidence(self) -> bool:
        """Whether anything shows how far its means may be off. If not, the data allow every place."""
        return self.has_intervals or bool(self.tests)

    @cached_property
    def interval_kinds(self) -> set[IntervalKind]:
        return {row.interval_kind for row in self.rows if row.interval_kind}

    @cached_property
    def reported(self) -> bool:
        """Whether every row rests on a reported total."""
        return {row.value.source for row in self.rows} == {"reported"}

    @cached_property
    def single_runs(self) -> bool:
        """Whether every row is one run."""
        return max(map(len, map(attrgetter("runs"), self.rows)), default=1) == 1

    @cached_property
    def _places(self) -> dict[str | None, int]:
        return dict(zip(map(attrgetter("summary.setting"), self.rows), count()))

    def row_of(self, setting: str | None) -> Standing | None:
        at = self._places.get(setting)
        return None if at is None else self.rows[at]

    def rows_of(self, settings: Iterable[str | None]) -> list[Standing | None]:
        return [None if at is None else self.rows[at] for at in map(self._places.get, settings)]

    def sample_of(self, row: Standing) -> Sample:
        assert self.evidence
        return self.evidence.samples[self._places[row.summary.setting]]

    def frontier(self, against: Measure) -> list[Standing]:
        """Find the rows that no other beats on both measures, starting with the best on `against`."""
        found: list[Standing] = []
        best_above: Fraction | None = None
        measured = [row for row in self.ranked if row.summary.of(against).n] if against.directed else []
        for _, tied in groupby(measured, lambda row: row.rank):
            values = [(row, row.summary.of(against).value) for row in tied]
            known = [
                (row, against.sign * v.number) for row, v in values if v.complete and v.number is not None
            ]
            best = min((number for _, number in known), default=None)
            if best is not None and (best_above is None or best < best_above):
                best_above = best
                found += [row for row, number in known if number == best]
        return found[::-1]

    def test(self, one: Standing, other: Standing) -> PairTest | None:
        """Test two ranked rows, if their data allow it. Wins are the tasks on which the first did better."""
        if not (self.separation and one.rank and other.rank):
            return None
        test = self.separation.test(self._places[one.summary.setting], self._places[other.summary.setting])
        return (
            test._replace(wins=test.losses, losses=test.wins)
            if test and self.measure.better == "lower"
            else test
        )

    def separates(self, ahead: Standing, behind: Standing) -> bool:
        """Tell whether the data show the first row to be better than the second."""
        test = self.test(ahead, behind)
        return bool(test and test.separated and (ahead.rank or 0) < (behind.rank or 0))

    @cached_property
    def tests(self) -> list[tuple[Standing, Standing, PairTest]]:
        """The published tests, each with the row that ranks first and the other."""
        testable = self.has_intervals or not self.single_runs
        pairs = published_pairs(self.ranked) if testable else ()
        return [(one, other, test) for one, other in pairs if (test := self.test(one, other))]


def standings_of(measure: Measure, settings: Sequence[Summary], *, ranked: bool = True) -> Standings | None:
    """Put the settings that have a value in order. Unless `ranked`, they get no intervals, ranks or tests."""
    found = [_standing(measure, summary) for summary in settings]
    rows = sorted(filter(None, found), key=attrgetter("summary.name"))
    # Floats compare many times faster, and the exact means settle what they leave equal.
    floats = {id(row.mean): nearest_float(row.mean) for row in rows}
    rows.sort(key=lambda row: floats[id(row.mean)], reverse=measure.sign < 0)
    if len(set(floats.values())) < len(floats):
        rows.sort(key=lambda row: (floats[id(row.mean)], row.mean), reverse=measure.sign < 0)
    if not rows:
        return None
    unmeasured = tuple(summary for summary, row in zip(settings, found, strict=True) if not row)
    if not ranked:
        return Standings(measure, tuple(rows), unmeasured)
    known = [row for row in rows if row.value.complete]
    partly_known = [row for row in rows if not row.value.complete] if len(known) < len(rows) else []
    evidence = _evidence(measure, known, [floats[id(row.mean)] for row in known])
    return with_evidence(measure, known, evidence, partly_known, unmeasured)


def with_evidence(
    measure: Measure,
    known: Sequence[Standing],
    evidence: Evidence,
    partly_known: Sequence[Standing] = (),
    unmeasured: tuple[Summary, ...] = (),
) -> Standings:
    """Give fully known rows, which come best first, their intervals and, with a direction, their ranks."""
    rows = list(known)
    for at, (row, sample) in enumerate(zip(known, evidence.samples, strict=True)):
        interval = interval_of(sample, evidence.design)
        if interval or row.value.interval or row.interval_kind:
            value = row.value._replace(interval=interval and (interval.low, interval.high))
            rows[at] = row._replace(value=value, interval_kind=interval.kind if interval else None)
    separation = Separation(*evidence) if rows and measure.directed else None
    if separation:
        higher, lower = separation.counts()
        rows = _with_ranks(rows, *((lower, higher) if measure.better == "lower" else (higher, lower)))
    return Standings(measure, (*rows, *partly_known), unmeasured, evidence, separation)


def _standing(measure: Measure, summary: Summary) -> Standing | None:
    runs, tries = summary.runs, measure.scoring.tries if measure.scoring else 1
    # Most rows of a large leaderboard are one run, whose value is its own mean.
    if len(runs) == 1 == tries and runs[0].counted and not summary.withheld:
        value = measure.of(runs[0])
        return None if value.number is None else Standing(summary, runs, value.number, value, NONE_LEFT_OUT)
    basis = _on_score_basis(measure, summary) if measure.scoring else summary
    statistic = basis.of(measure)
    if statistic.mean is None:
        return None
    return Standing(
        basis, statistic.runs, statistic.mean, statistic.value, left_out_of(summary.runs, statistic.runs)
    )


def _on_score_basis(score: Measure, summary: Summary) -> Summary:
    """Keep the runs that the score covers, all counted, and charge each for the tries that it allows."""
    assert score.scoring
    tries, attempted = score.scoring.tries, summary.attempted
    runs = summary.of(score).runs
    if len(runs) < len(attempted):
        # A failed run stays even without a value: the setting is then not ranked.
        runs = tuple(r for r in attempted if (v := score.of(r)).number is not None or v.source == "failed")
    if tries == 1 and len(runs) == len(attempted) and all(map(attrgetter("counted"), runs)):
        return summary

    def charged(run: Run) -> Run:
        if run.trials == 1:
            return run if run.counted else run._replace(counted=True)
        cost = for_one_trial(run.spend, run.setup.task_columns.get("cost"), run.cards, run.trials)
        times = 1 if cost.source == "readings" else min(Fraction(tries), run.trials)
        number = cost.number and cost.number * times
        return run._replace(counted=True, cost=cost._replace(number=number))

    return replace(summary, runs=tuple(map(charged, runs)))


def _evidence(measure: Measure, rows: Sequence[Standing], means: Sequence[float]) -> Evidence:
    by_task = [_task_means(measure, row.runs) for row in rows] if measure.tasks else [None] * len(rows)
    if len({len(tasks) for tasks in by_task if tasks is not None}) > 1:
        by_task = [None] * len(by_task)
    samples = [
        Sample(
            mean,
            tuple(map(nearest_float, row.summary.of(measure).numbers)) if row.runs[1:] else (mean,),
            tasks,
            value.tasks if tasks is None and value.counts_passes else None,
            value.standard_error,
            None if measure.bound else value.interval,
        )
        for row, mean, tasks in zip(rows, means, by_task, strict=True)
        for value in [row.value]
    ]
    weights = measure.scoring.relative_weights(measure.tag) if measure.scoring else None
    summed = measure.over_tasks == "sum"
    # The scale of a sum bounds a run's value, and says nothing of one task's.
    scale = None if summed and any(tasks is not None for tasks in by_task) else measure.scale
    return Evidence(samples, Design(scale, weights, summed))


def _task_means(measure: Measure, runs: Sequence[Run]) -> NDArray[np.float64] | None:
    """Average each task over the runs, as further trials, if every run has a value for every task."""
    found: list[NDArray[np.float64]] = []
    for run in runs:
        if (numbers := measure.by_task(run)) is None or (found and len(numbers) != len(found[0])):
            return None
        found.append(numbers)
    # Sorted, so that the order of the runs cannot change a bit of the sums.
    means: NDArray[np.float64] = np.sort(found, axis=0).mean(axis=0) if found[1:] else found[0]
    return means if len(means) else None


def _with_ranks(rows: list[Standing], better: NDArray[np.intp], worse: NDArray[np.intp]) -> list[Standing]:
    ranked: list[Standing] = []
    rank, above = 0, None
    for row, best, worst in zip(rows, (1 + better).tolist(), (len(rows) - worse).tolist(), strict=True):
        if (ratio := row.mean.as_integer_ratio()) != above:
            rank, above = len(ranked) + 1, ratio
        summary, runs, mean, value, left_out, interval_kind, _, _, _ = row
        ranked.append(Standing(summary, runs, mean, value, left_out, interval_kind, rank, best, worst))
    return ranked
