"""Charts every run's value of one measure as a dot, beside its {group.noun}'s mean."""

from collections.abc import Sequence
from fractions import Fraction

from benchpub.method import display
from benchpub.method.comparing.groups import Group
from benchpub.method.exact import nearest_float
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.statistic import Statistic
from benchpub.method.measures.summaries import Summary
from benchpub.method.runs import Run
from benchpub.pages.charts import wording
from benchpub.pages.charts.drawing.chart import Chart, Key
from benchpub.pages.charts.drawing.rows import MOST_ROWS, Row, describe, draw_rows
from benchpub.pages.charts.drawing.scales import Scale, scale_from_zero
from benchpub.pages.charts.drawing.shapes import (
    Mark,
    percent,
    span,
)
from benchpub.pages.charts.wording import in_unit

MOST_DOTS = 360
TOOLTIPS_UP_TO = 60
TOUCHING = 1.4
LANES = (0, -5, 5)
KEYS = (
    Key("dot", "A run"),
    Key("mean", "Mean"),
    Key("arrow", "At least this much"),
)


def readings_chart(group: Group, measure: Measure) -> Chart | None:
    is_cost, noun = measure.id == "cost", measure.noun

    def position(summary: Summary) -> tuple[bool, bool, Fraction | int, str]:
        found = summary.of(measure)
        return not found.n, not found.complete, measure.sign * (found.mean or 0), summary.name

    measured = [(summary, readings_of(summary, measure)) for summary in sorted(group.settings, key=position)]
    drawable = [(summary, runs) for summary, runs in measured if runs]
    shown = drawable[:MOST_ROWS]
    if not shown:
        return None
    total = sum(len(runs) for _, runs in shown)
    each = total if total <= MOST_DOTS else MOST_DOTS // len(shown)
    scale = scale_from_zero(measure.unit, [runs[end][0] for _, runs in shown for end in (0, -1)])
    tips = total <= TOOLTIPS_UP_TO
    rows = [
        _row(s, measure, dots(wording.spread(runs, each), s.of(measure), scale, tips=tips), scale)
        for s, runs in shown
    ]
    missing = [(s.name, s.of(measure).unknown_reason) for s, runs in measured if not runs]
    notes = wording.not_drawn(missing, f"{noun} unknown")
    if len(shown) < len(drawable):
        notes += (f"Shows the first {len(shown)} of {len(drawable):,} {group.noun}s, in order of {noun}.",)
    if any(len(runs) > each for _, runs in shown):
        notes += (
            f"Shows up to {each} runs of a {group.noun}, at even steps by {noun}; its mean covers them all.",
        )
    kinds = {mark.kind for row in rows for mark in row.marks}
    keys = (*KEYS, Key("cross", "Spend only, in no mean" if is_cost else "Not counted in the mean"))
    legend = tuple(key for key in keys if key.kind in kinds)
    title = f"What each {group.noun} cost" if is_cost else f"{measure.title} of each run"
    subtitle = f"Each run's {noun}{in_unit(measure)}, and its {group.noun}'s mean."
    subtitle += "" if is_cost else f" {measure.direction.capitalize()}."
    drawing, legend = draw_rows(rows, scale), () if legend == KEYS[:1] else legend
    return Chart(title, subtitle, describe(rows), drawing, legend, notes, wording.scope(group))


def readings_of(summary: Summary, measure: Measure) -> list[tuple[float, Run]]:
    """List the runs from the lowest value to the highest. An unknown value has no place on an axis."""
    numbers = ((measure.of(run).number, run) for run in summary.runs)
    known = [(nearest_float(number), run) for number, run in numbers if number is not None]
    return sorted(known, key=lambda pair: (pair[0], pair[1].id))


def dots(runs: Sequence[tuple[float, Run]], statistic: Statistic, scale: Scale, *, tips: bool) -> list[Mark]:
    """Draw a mark for each run. Marks that would hide each other step aside."""
    measure = statistic.measure
    # A mean score also covers the runs that were not accepted.
    scored = {run.id for run in statistic.runs} if measure.scoring else set()
    marks, previous, lane = [], -100.0, 0
    for number, run in runs:
        at, value = scale.place(number), measure.of(run)
        lane, previous = (lane + 1) % len(LANES) if at - previous < TOUCHING else 0, at
        counted = run.counted or run.id in scored
        shape = "cross" if not counted else "arrow" if value.at_least else "dot"
        tip = f"{run.id}: {value}{'' if counted else f', {_uncounted(measure)}'}" if tips else ""
        marks.append(Mark(shape, percent(at), LANES[lane], tip))
    return marks


def _uncounted(measure: Measure) -> str:
    return "spend only" if measure.id == "cost" else "not counted"


def _row(summary: Summary, measure: Measure, readings: list[Mark], scale: Scale) -> Row:
    found = summary.of(measure)
    if found.mean is None:
        runs, apart = display.counted(len(readings_of(summary, measure)), "run"), _uncounted(measure)
        described = f"{summary.name}: {apart}, {runs}. {found.unknown_reason}"
        return Row(summary.name, readings, "no mean", runs, described, apart.capitalize())
    at, value = scale.at(found.mean), wording.headline_of(found.value)
    note = ", ".join(filter(None, (found.value.limits, f"n = {found.n:,}")))
    described = f"{summary.name}: {found}, n = {found.n:,}"
    marks = [*readings, Mark("mean", percent(at))] if found.n > 1 else readings
    if found.complete:
        return Row(summary.name, [span("bar", scale.place(0), at), *marks], value, note, described)
    return Row(summary.name, marks, value, note, described, f"{measure.title} only partly known")
