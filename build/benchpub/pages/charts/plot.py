"""A frame with two axes. Its labels are placed for one width, so it is drawn twice: wide, and for a phone."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from benchpub.pages.charts import text
from benchpub.pages.charts.chart import WIDTH, Drawing
from benchpub.pages.charts.scales import Scale

NARROW = 350
TOP = 34
"""Room for the name of the upright axis."""


class Frame(NamedTuple):
    """The edges of the area between the axes."""

    left: float
    right: float
    bottom: float

    def x(self, at: float) -> float:
        return self.left + at * (self.right - self.left) / 100

    def y(self, at: float) -> float:
        return self.bottom - at * (self.bottom - TOP) / 100


def draw_twice(draw: Callable[[int], tuple[str, float]]) -> Drawing:
    """`draw` gives the content and the height for a width."""
    (wide, height), (narrow, narrow_height) = draw(WIDTH), draw(NARROW)
    views = (
        (f'class="bp-wide" viewBox="0 0 {WIDTH} {height:.0f}"', wide),
        (f'class="bp-narrow" viewBox="0 0 {NARROW} {narrow_height:.0f}"', narrow),
    )
    return Drawing(views, wide, height)


def frame_for(upright: Scale, right: float, height: float) -> Frame:
    return Frame(max(text.width(tick.label) for tick in upright.ticks) + 12, right, TOP + height)


def upright_axis(frame: Frame, scale: Scale, name: str) -> str:
    parts = [text.label((text.shorten(name, frame.right),), 0, 9, "bp-axis")]
    for at, tick in scale.ticks:
        parts.append(f'<path class="bp-grid" d="M{frame.left:.0f} {frame.y(at):.0f}H{frame.right:.0f}"/>')
        parts.append(text.label((tick,), frame.left - 9, frame.y(at), "bp-tick bp-last"))
    parts.append(f'<path class="bp-base" d="M{frame.left:.0f} {frame.bottom:.0f}H{frame.right:.0f}"/>')
    return "".join(parts)


def key_below(entries: Iterable[tuple[int, str]], top: float, width: int) -> tuple[str, float]:
    """What each number in a drawing stands for, and where the key ends."""
    parts, x, y = [], float(width), top - text.LINE / 2
    for number, name in entries:
        indent = text.width(str(number)) + 5
        lines = text.wrap(name, width - indent)
        length = indent + text.width(name)
        x, y = (x, y) if x + length <= width else (0, y + text.LINE + 1)
        parts.append(text.label((str(number),), x, y, "bp-axis"))
        below = (len(lines) - 1) * text.LINE
        parts.append(text.label(lines, x + indent, y + below / 2, "bp-key"))
        x, y = x + length + 12, y + below
    return "".join(parts), y + text.LINE / 2 + 2
