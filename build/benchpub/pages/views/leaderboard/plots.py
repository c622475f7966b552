"""Lays out the plots that a reader can choose: each leading result against cost and other measures."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Literal, NamedTuple

from benchpub.method.comparing.standings import Standing
from benchpub.method.measures.measure import Measure
from benchpub.pages.charts.drawing.scales import Scale, ranked_scale, spread_scale
from benchpub.pages.phrases import clipped, joined, with_left_out
from benchpub.pages.views.leaderboard.boards import Board, Result, is_primary
from benchpub.pages.views.leaderboard.results import further_measures

MOST_POINTS = 30_000
"""In all the plots of a board, so that its data stay quick to load."""
MOST_PLOTS = 60
LONGEST_LABEL = 32


class Axis(NamedTuple):
    title: str
    ticks: list[tuple[float, str]]


class PlotPoint(NamedTuple):
    row: int
    x: float
    y: float
    kind: Literal["frontier", "known", "partial"]
    label: str
    described: str


class Plot(NamedTuple):
    key: str
    title: str
    across: Axis
    upward: Axis
    points: list[PlotPoint]
    note: str


def plots_of(board: Board) -> list[Plot]:
    return list(islice(_plots(board), min(MOST_PLOTS, max(MOST_POINTS // len(board.rows), 3))))


def _plots(board: Board) -> Iterator[Plot]:
    """Yield only pairs from one experiment, since a suite's overall figure has no cost."""
    places = {summary.setting: at for at, summary in enumerate(board.rows)}
    for result in filter(is_primary, board.results):
        if group := result.group:
            costs = [group.measures["cost"]] * group.has_costs
            for against in dict.fromkeys((*costs, *group.featured, *further_measures(group))):
                plot = _plot(board, result, against, places)
                yield from [plot] if plot else ()


def _plot(board: Board, result: Result, against: Measure, places: Mapping[str | None, int]) -> Plot | None:
    standings, measure = result.standings, result.standings.measure
    placed = [
        (row, found.mean) for row in standings.rows if (found := row.summary.of(against)).mean is not None
    ]
    if against is measure or len(placed) < 2:
        return None
    across = spread_scale(against.unit, [float(x) for _, x in placed])
    upward = ranked_scale(measure, [float(row.mean) for row, _ in placed], from_zero=False)
    frontier = {row.summary for row in standings.frontier(against)}

    def point(row: Standing, x: float) -> PlotPoint:
        name, other = row.summary.name, row.summary.of(against)
        known = other.complete and row.value.complete
        return PlotPoint(
            places[row.summary.setting],
            round(x, 2),
            round(upward.at(row.mean), 2),
            "frontier" if row.summary in frontier else "known" if known else "partial",
            clipped(board.name_of(row.summary), LONGEST_LABEL),
            f"{with_left_out(name, row.left_out)}: {row.value} for {other}",
        )

    points = [point(row, across.at(x)) for row, x in placed]
    note = [
        "The plot covers all tasks, whatever category is chosen."
        * bool(result.group and result.group.breakdowns),
        f"Coloured marks are on the frontier: no {board.noun} in the whole table beats them on both counts."
        * bool(frontier),
        "A hollow mark is only partly known." * any(p.kind == "partial" for p in points),
        f"A {board.noun} that lacks either value is not drawn." * (len(placed) < len(board.rows)),
    ]
    return Plot(
        f"{result.key}~{against.id}",
        f"{result.title} against {against.noun}",
        _axis(against.title, against, across),
        _axis(result.title, measure, upward),
        points,
        joined(note),
    )


def _axis(title: str, measure: Measure, scale: Scale) -> Axis:
    about = [measure.unit_heading, measure.bound, measure.direction, "log scale" * scale.logarithmic]
    return Axis(f"{title} ({joined(about, ', ')})", [(round(at, 2), label) for at, label in scale.ticks])
