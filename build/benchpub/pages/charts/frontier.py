"""Cost against score, with the frontier where the method has one."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from benchpub.method import display
from benchpub.method.groups import Group
from benchpub.method.scoring import Scoring
from benchpub.method.standings import Standing, Standings, standings_of
from benchpub.pages.charts import text, wording
from benchpub.pages.charts.chart import WIDTH, Chart, Key
from benchpub.pages.charts.marks import mark
from benchpub.pages.charts.placement import PLACES, Board
from benchpub.pages.charts.plot import TOP, Frame, draw_twice, frame_for, upright_axis
from benchpub.pages.charts.scales import ZERO_SLOT, Scale, spread_cost_scale
from benchpub.pages.charts.score_axis import score_name, score_scale

MOST_POINTS = 120
MOST_LABELS = 40
DESCRIBED = 10
FEW = 12


class Point(NamedTuple):
    name: str
    cost: float
    score: float
    shape: str
    described: str
    on_frontier: bool


class Axes(NamedTuple):
    cost: Scale
    score: Scale
    cost_name: str
    score_name: str


def cost_score_chart(group: Group, scoring: Scoring) -> Chart | None:
    ranked = next((s for s in group.standings if s.scoring.rubric.id == scoring.rubric.id), None)
    standings = ranked or standings_of(scoring, group.settings)
    costed = [row for row in standings.rows if row.summary.mean is not None] if standings else []
    if not standings or len(costed) < 2:
        return None
    front = wording.spread([row for row in costed if ranked and row.on_frontier], MOST_POINTS // 2)
    others = wording.spread([r for r in costed if not (ranked and r.on_frontier)], MOST_POINTS - len(front))
    points = [_point(standings, row, ranked=bool(ranked)) for row in (*front, *others)]
    name, rubric = score_name(standings), scoring.rubric
    costs = spread_cost_scale([point.cost for point in points], group.unit)
    axes = Axes(
        costs,
        score_scale(standings, [point.score for point in points], from_zero=False),
        f"Mean cost of a run in {group.unit}{', log scale' * costs.logarithmic}",
        name + ", lower is better" * rubric.lower_is_better,
    )
    notes = _missing(standings) + wording.spread_note(len(points), len(costed), "setting", "best to worst")
    subtitle = f"Each mark is a setting, scored on {rubric.name}. {wording.scope(group)}"
    drawing = draw_twice(partial(_draw, points, axes))
    if any(body.count('class="bp-point') < len(points) for _, body in drawing.views):
        notes += ("Marks are named where there is room.",)
    legend = _legend(points, ranked=bool(ranked))
    return Chart(f"{name} against cost", subtitle, _describe(points), drawing, legend, notes)


def _point(standings: Standings, row: Standing, *, ranked: bool) -> Point:
    summary, leads = row.summary, ranked and row.on_frontier
    assert summary.mean is not None
    shape = "dot" if leads or not ranked else "other"
    shape = shape if summary.complete else "arrow" if summary.at_least else "ring"
    described = f"{text.shorten(summary.name, 400)}: {standings.show(row)} for {summary}, n = {summary.n:,}"
    return Point(summary.name, float(summary.mean), float(row.score), shape, described, leads)


def _missing(standings: Standings) -> tuple[str, ...]:
    uncosted = [(r.summary.name, r.summary.unknown_reason) for r in standings.rows if r.summary.mean is None]
    unscored = [(s.name, None if s.counted else s.unknown_reason) for s in standings.unscored]
    return wording.not_drawn(uncosted, "cost unknown") + wording.not_drawn(unscored, "no counted score")


def _legend(points: Sequence[Point], *, ranked: bool) -> tuple[Key, ...]:
    keys = (
        Key("dot", "On the frontier: nothing cheaper scored as well" if ranked else "Cost fully known"),
        Key("other", "Other settings"),
        Key("arrow", "Cost at least this much"),
        Key("ring", "Cost known for only some runs"),
    )
    shapes = {point.shape for point in points}
    return tuple(key for key in keys if key.kind in shapes) if ranked or shapes != {"dot"} else ()


def _describe(points: Sequence[Point]) -> str:
    front = [point for point in points if point.on_frontier]
    chosen = front or points
    rest = f"; and {len(chosen) - DESCRIBED} more" if len(chosen) > DESCRIBED else ""
    listed = "; ".join(point.described for point in chosen[:DESCRIBED])
    return f"{display.counted(len(points), 'setting')}{'. On the frontier' * bool(front)}: {listed}{rest}."


def _draw(points: Sequence[Point], axes: Axes, width: int) -> tuple[str, float]:
    height = 240 if len(points) <= FEW else 420 if width == WIDTH else 340
    frame = frame_for(axes.score, width - 12, height)
    spots = [(frame.x(axes.cost.place(p.cost)), frame.y(axes.score.place(p.score))) for p in points]
    board = Board(frame, width)
    for x, y in spots:
        board.take_point(x, y)
    steps = _steps(sorted(spot for p, spot in zip(points, spots, strict=True) if p.on_frontier), frame, board)
    marks = [mark(p.shape, f"{x:.0f}", y, p.described) for p, (x, y) in zip(points, spots, strict=True)]
    labels = [
        board.label(
            text.shorten(point.name, 250 if width == WIDTH else 170),
            x,
            y,
            "bp-point bp-lead" if point.on_frontier else "bp-point",
            # In a crowd, a distant label would be taken for a neighbour's.
            reach=len(PLACES) if point.on_frontier or len(points) <= FEW else 4,
        )
        for point, (x, y) in zip(points[:MOST_LABELS], spots, strict=False)
    ]
    grid = upright_axis(frame, axes.score, axes.score_name) + _cost_axis(frame, axes, width)
    return "".join((grid, steps, *reversed(marks), *labels)), frame.bottom + 48


def _steps(spots: Sequence[tuple[float, float]], frame: Frame, board: Board) -> str:
    """The best score that each budget buys. Steps, since nothing was measured between two settings."""
    if not spots:
        return ""
    path = f"M{spots[0][0]:.0f} {spots[0][1]:.0f}"
    for (x, y), (next_x, next_y) in pairwise((*spots, (frame.right, spots[-1][1]))):
        path += f"H{next_x:.0f}V{next_y:.0f}"
        board.take(x, y, next_x - x, 0)
        board.take(next_x, min(y, next_y), 0, abs(next_y - y))
    return f'<path class="bp-frontier" d="{path}"/>'


def _cost_axis(frame: Frame, axes: Axes, width: int) -> str:
    parts, stride = [], axes.cost.stride(frame.right - frame.left)
    for n, (at, name) in enumerate(axes.cost.ticks):
        parts.append(f'<path class="bp-grid" d="M{frame.x(at):.0f} {TOP}V{frame.bottom + 4:.0f}"/>')
        if n % stride == 0 and text.width(name) / 2 <= min(frame.x(at), width - frame.x(at)):
            parts.append(text.label((name,), frame.x(at), frame.bottom + 17, "bp-tick"))
    if axes.cost.logarithmic and axes.cost.ticks[0].at == 0:
        gap = f"M{frame.x(ZERO_SLOT / 2) - 4:.0f} {frame.bottom + 5:.0f}l4-10m0 10 4-10"
        parts.append(f'<path class="bp-leader" d="{gap}"/>')
    name = text.shorten(axes.cost_name, width)
    return "".join(parts) + text.label((name,), width / 2, frame.bottom + 38, "bp-axis bp-middle")
