"""Gives one figure across the experiments of a declared suite, to each setting that has every part."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import fsum, sqrt
from typing import NamedTuple

import numpy as np

from benchpub.method.comparing.groups import Group
from benchpub.method.comparing.standings import Evidence, Standing, Standings, with_evidence
from benchpub.method.evidence import Design, Sample
from benchpub.method.evidence.distributions import Z_95
from benchpub.method.exact import total
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.summaries import LeftOut
from benchpub.method.measures.value import Unit, Value
from benchpub.study.config import Suite
from benchpub.study.problems import Place, Problems


class SuitePart(NamedTuple):
    """Holds the standings that one experiment leads with."""

    group: Group
    standings: Standings


class SuiteReport(NamedTuple):
    spec: Suite
    parts: tuple[SuitePart, ...]
    standings: Standings | None
    """None where no setting has every part."""

    @property
    def round(self) -> str | None:
        """The round that its parts are of, unless they have none or differ."""
        rounds = {part.group.round.id for part in self.parts if part.group.round}
        return rounds.pop() if len(rounds) == 1 else None

    @property
    def distinction(self) -> str | None:
        """Which cohorts and rounds it covers, where its experiments have several or their rounds differ."""
        groups = [part.group for part in self.parts]
        unlike_rounds = not self.round and any(group.round for group in groups)
        names = {
            # A lone cohort's name, such as "24 tasks", would pass for a fact about the whole suite.
            g.experiment.name: (not g.pool and not g.experiment.cohorts[1:] and g.distinction) or g.name
            for g in groups
            if g.one_of_several or (unlike_rounds and g.round)
        }
        if len(names) == len(groups) and len(set(names.values())) == 1:
            return f"in {names.popitem()[1]}"
        return "; ".join(f"{experiment}: {name}" for experiment, name in names.items()) or None


def suite_of(spec: Suite, leads: Sequence[Group | None], place: Place, problems: Problems) -> SuiteReport:
    """Average the main standings of `leads`, which has a group for each of the suite's experiments."""
    parts = tuple(SuitePart(g, g.main_standings) for g in leads if g and g.main_standings)
    if len(parts) < len(leads):
        lacking = [
            name for name, g in zip(spec.experiments, leads, strict=True) if not (g and g.main_standings)
        ]
        problems.warn("suite", place, f"It has no overall figure, since no ranking leads in {lacking[0]}.")
        return SuiteReport(spec, parts, None)
    if fault := _why_unlike([part.standings.measure for part in parts], spec.experiments):
        problems.error("suite", place, *fault)
        return SuiteReport(spec, parts, None)
    return SuiteReport(spec, parts, _overall(spec, [part.standings for part in parts]))


def _why_unlike(measures: Sequence[Measure], names: Sequence[str]) -> tuple[str, str] | None:
    def scale(measure: Measure) -> object:
        # Without bounds, only the same measure is known to be on the same scale.
        return "rate" if measure.unit.style == "rate" else (measure.unit, measure.scale or measure.id)

    leave_out = "Leave it out of the suite: results are shown side by side without one."
    for measure, name in zip(measures, names, strict=True):
        if not measure.directed:
            return f"The direction of {measure.title} in {name} is unknown.", "Give it `better` in study.yml."
        if measure.scoring and not measure.scale:
            return (
                f"The scores of {name} have no known scale.",
                "Give its rubric `max_points`, if it has one.",
            )
        if measure.better != measures[0].better:
            return f"In {name} {measure.direction}, but in {names[0]} {measures[0].direction}.", leave_out
        if scale(measure) != scale(measures[0]):
            return f"The results of {name} and {names[0]} are on different scales.", leave_out
    return None


def _overall(spec: Suite, parts: Sequence[Standings]) -> Standings | None:
    first = parts[0].measure
    units = {part.measure.unit for part in parts}
    unit = units.pop() if len(units) == 1 and first.unit.name != "pass rate" else Unit("rate", "rate")
    measure = Measure(spec.id, spec.name, unit, first.better, lambda _: Value(None, unit), first.scale)
    found = ([part.row_of(row.summary.setting) for part in parts] for row in parts[0].ranked)
    whole = [own for rows in found if len(own := [row for row in rows if row and row.rank]) == len(parts)]
    whole.sort(key=lambda rows: (measure.sign * _mean(rows), rows[0].summary.name))
    if not whole:
        return None
    samples = [[part.sample_of(row) for part, row in zip(parts, rows, strict=True)] for rows in whole]
    standings = with_evidence(measure, [_row(rows, unit) for rows in whole], _evidence(parts, whole, samples))
    # An error that we combined from the parts' intervals is ours, and not a publisher's.
    ours = (
        r._replace(interval_kind="approximate t") if r.interval_kind == "reported" else r
        for r in standings.rows
    )
    return replace(standings, rows=tuple(ours))


def _mean(rows: Sequence[Standing]) -> Fraction:
    return total(row.mean for row in rows) / len(rows)


def _row(rows: Sequence[Standing], unit: Unit) -> Standing:
    runs, mean = tuple(run for row in rows for run in row.runs), _mean(rows)
    # Costs never add up across experiments, so the summary has no means.
    summary = replace(rows[0].summary, runs=runs, withheld="Means never cross experiments")
    left_out = LeftOut(tuple(run for row in rows for run in row.left_out.runs))
    return Standing(summary, runs, mean, Value(mean, unit, "derived"), left_out)


def _evidence(
    parts: Sequence[Standings], whole: Sequence[Sequence[Standing]], samples: Sequence[Sequence[Sample]]
) -> Evidence:
    """Pair all the parts' tasks, each part with equal weight. Without tasks, combine the parts' errors."""
    means, scale = [float(_mean(rows)) for rows in whole], parts[0].measure.scale
    tasks = [[sample.tasks for sample in own if sample.tasks is not None] for own in samples]
    if all(len(own) == len(parts) for own in tasks) and all(p.measure.over_tasks == "mean" for p in parts):
        points = [part.evidence.design.weights if part.evidence else None for part in parts]
        weights = [np.ones(len(own)) if w is None else w for w, own in zip(points, tasks[0], strict=True)]
        paired = [Sample(mean, (mean,), np.concatenate(own)) for mean, own in zip(means, tasks, strict=True)]
        return Evidence(paired, Design(scale, np.concatenate([w / w.sum() for w in weights])))
    unpaired = [
        Sample(mean, (mean,), standard_error=_error(rows)) for mean, rows in zip(means, whole, strict=True)
    ]
    return Evidence(unpaired, Design(scale))


def _error(rows: Sequence[Standing]) -> float | None:
    widths = [row.value.interval[1] - row.value.interval[0] for row in rows if row.value.interval]
    return sqrt(fsum(w * w for w in widths)) / (2 * Z_95 * len(rows)) if len(widths) == len(rows) else None
