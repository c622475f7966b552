"""Charts one measure against another, such as score against cost, with their frontier."""

from collections.abc import Sequence
from functools import partial

from benchpub.method import display
from benchpub.method.comparing.groups import Group
from benchpub.method.comparing.standings import Standing, Standings, standings_of
from benchpub.method.measures.measure import Measure
from benchpub.method.runs import SETTING_SEPARATOR
from benchpub.pages.charts import wording
from benchpub.pages.charts.drawing import text
from benchpub.pages.charts.drawing.chart import Chart, Key
from benchpub.pages.charts.drawing.plot import draw_twice
from benchpub.pages.charts.drawing.scales import ranked_scale, spread_scale
from benchpub.pages.charts.drawing.scatter import Axes, Point, count_labels, draw_scatter
from benchpub.pages.charts.wording import in_unit
from benchpub.pages.phrases import shared_ending

MOST_POINTS = 100
DESCRIBED = 10


def frontier_chart(group: Group, measure: Measure, against: Measure) -> Chart | None:
    """Plot `measure` upward and `against` across. A frontier needs standings, and both directions."""
    if against.id == "cost" and not group.has_costs:
        return None
    ranked = group.standings_on(measure)
    standings = ranked or standings_of(measure, group.settings, ranked=False)
    placed = [row for row in standings.rows if row.summary.of(against).n] if standings else []
    if not standings or len(placed) < 2:
        return None
    frontier = {row.summary for row in standings.frontier(against)}
    front = wording.spread([row for row in placed if row.summary in frontier], MOST_POINTS // 2)
    others = wording.spread([row for row in placed if row.summary not in frontier], MOST_POINTS - len(front))
    shared, contested = (
        shared_ending([row.summary.name for row in placed]),
        bool(ranked and against.directed),
    )
    points = [_point(row, against, shared, "dot", on_frontier=True) for row in front]
    points += [
        _point(row, against, shared, "other" if contested else "dot", on_frontier=False) for row in others
    ]
    axes = _axes(measure, against, points)
    drawing = draw_twice(partial(draw_scatter, points, axes))
    notes = _missing(standings, against)
    notes += wording.spread_note(len(points), len(placed), group.noun, "best to worst")
    if any(run.accepted is False for row in placed for run in row.runs):
        notes += ("Both means include runs that were not accepted.",)
    if any(count_labels(view) < len(points) for view in drawing.views):
        notes += ("Marks are named where there is room.",)
    each = f"Each mark is a {group.noun}{f' with {shared}' if shared else ''}"
    scored = measure.on_rubric and f", scored{measure.on_rubric}"
    return Chart(
        f"{measure.quantity} against {against.noun}",
        f"{each}{scored}; {_sample_sizes([row.summary.of(against).n for row in placed])}.",
        _describe(points, group.noun),
        drawing,
        _legend(points, axes, against, group.noun, contested=contested),
        notes,
        wording.scope(group),
    )


def _sample_sizes(sizes: Sequence[int]) -> str:
    fewest, most = min(sizes), max(sizes)
    return f"n = {f'{fewest:,} to ' if fewest < most else ''}{display.counted(most, 'run')} each"


def _point(row: Standing, against: Measure, shared: str, shape: str, *, on_frontier: bool) -> Point:
    name, across = row.summary.name, row.summary.of(against)
    assert across.mean is not None
    shape = shape if across.complete and row.value.complete else "arrow" if across.at_least else "ring"
    described = f"{text.shorten(name, 400)}: {row.value} for {across}, n = {across.n:,}"
    short = name.removesuffix(SETTING_SEPARATOR + shared)
    return Point(short, float(across.mean), float(row.mean), shape, described, on_frontier)


def _axes(measure: Measure, against: Measure, points: Sequence[Point]) -> Axes:
    across, gate = spread_scale(against.unit, [point.x for point in points]), _gate(measure)
    upward = [point.y for point in points] + ([] if gate is None else [gate])
    direction = "" if against.id == "cost" else f", {against.direction}"
    return Axes(
        across,
        ranked_scale(measure, upward, from_zero=False),
        f"Mean {against.noun} of a run{in_unit(against)}{direction}{', log scale' * across.logarithmic}",
        measure.quantity + in_unit(measure) + f", {measure.direction}" * (measure.better != "higher"),
        gate,
        against.better != "higher",
    )


def _gate(measure: Measure) -> float | None:
    """Find where the points that acceptance needs lie on a score's axis."""
    gate = measure.scoring and measure.scoring.rubric.gate
    most = measure.scoring and measure.scoring.max_points
    return float(gate.min_points) / float(most) if gate and gate.min_points is not None and most else None


def _missing(standings: Standings, against: Measure) -> tuple[str, ...]:
    across = ((row.summary.name, row.summary.of(against)) for row in standings.rows)
    unplaced = [(name, found.unknown_reason) for name, found in across if not found.n]
    unmeasured = [(s.name, None if s.counted else s.cost.unknown_reason) for s in standings.unmeasured]
    lacking = "score" if standings.measure.scoring else standings.measure.noun
    return wording.not_drawn(unplaced, f"{against.noun} unknown") + wording.not_drawn(
        unmeasured, f"no counted {lacking}"
    )


def _legend(
    points: Sequence[Point], axes: Axes, against: Measure, noun: str, *, contested: bool
) -> tuple[Key, ...]:
    name = against.quantity
    beaten = "nothing cheaper scored as well" if against.id == "cost" else f"no other {noun} is ahead on both"
    keys = (
        Key("dot", f"On the frontier: {beaten}" if contested else f"{name} fully known"),
        Key("other", f"Other {noun}s"),
        Key("arrow", f"{name} at least this much"),
        Key("ring", f"{name} only partly known"),
        Key("gate", "Points needed for acceptance"),
    )
    shapes = {point.shape for point in points}
    shapes = shapes if contested or shapes != {"dot"} else set()
    return tuple(key for key in keys if key.kind in shapes or (key.kind == "gate" and axes.gate is not None))


def _describe(points: Sequence[Point], noun: str) -> str:
    front = [point for point in points if point.on_frontier]
    chosen = front or points
    rest = f"; and {len(chosen) - DESCRIBED} more" if len(chosen) > DESCRIBED else ""
    listed = "; ".join(point.described for point in chosen[:DESCRIBED])
    return f"{display.counted(len(points), noun)}{'. On the frontier' * bool(front)}: {listed}{rest}."
