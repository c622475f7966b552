"""Labels beside points, each in the nearest place where it cannot be taken for another point's."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from benchpub.pages.charts import text
from benchpub.pages.charts.plot import TOP, Frame

BAND = 2
CLEAR = 5
"""Around the centre of a point."""
ANCHORS = {1: "", 0: " bp-middle", -1: " bp-last"}
Spot = tuple[float, float]


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Offset(NamedTuple):
    side: int
    """Whether the label runs to the right of the point, to its left, or is centred."""
    rise: int
    """A label that is not level with its point has a line to it."""


LEVEL = (Offset(1, 0), Offset(-1, 0))
NEAR = (*LEVEL, *(Offset(side, rise) for side in (0, 1, -1) for rise in (-21, 21)))
ANYWHERE = (*NEAR, *(Offset(side, rise) for rise in (-39, 39, -57, 57) for side in (0, 1, -1)))


class _Layer:
    """What is taken, as a row of bits for each band of the plot."""

    def __init__(self, height: float) -> None:
        self._bands = [0] * int(height / BAND + 1)

    def take(self, box: Box) -> None:
        bits, bands = _cover(box)
        self._bands[bands] = map(bits.__or__, self._bands[bands])

    def free(self, box: Box) -> bool:
        bits, bands = _cover(box)
        return not any(map(bits.__and__, self._bands[bands]))


def _cover(box: Box) -> tuple[int, slice]:
    bits = ((2 << int(box.width)) - 1) << max(int(box.left), 0)
    return bits, slice(int(box.top / BAND), int((box.top + box.height) / BAND) + 1)


class Board:
    def __init__(self, frame: Frame, right: float, points: Sequence[Spot], corners: Sequence[Spot]) -> None:
        """`corners` are those of a line that labels keep clear of."""
        self._frame, self._right = frame, right
        self._points, self._ink = _Layer(frame.bottom + TOP), _Layer(frame.bottom + TOP)
        for x, y in points:
            self._points.take(Box(x - CLEAR, y - CLEAR, 2 * CLEAR, 2 * CLEAR - 1))
        for (x, y), (next_x, next_y) in pairwise(corners):
            self._ink.take(Box(x, min(y, next_y), next_x - x, abs(next_y - y)))

    def label(self, name: str, x: float, y: float, classes: str, places: Sequence[Offset]) -> str:
        """Empty where none of the places is free."""
        width = text.width(name)
        for side, rise in places:
            start = x + side * (-4 if rise else 9)
            box = Box(start - width * (1 - side) / 2, y + rise - text.LINE / 2, width, text.LINE - 1)
            way = Box(x, y + (CLEAR + 3 if rise > 0 else rise + 9), 0, abs(rise) - CLEAR - 12)
            if not (self._inside(box) and self._ink.free(box) and self._points.free(_aura(box, side, rise))):
                continue
            if rise and not (self._ink.free(way) and self._points.free(way)):
                continue
            self._ink.take(Box(box.left - 3, box.top, width + 6, text.LINE))
            leader = self._leader(way, rise) if rise else ""
            return leader + text.label((name,), start, y + rise, classes + ANCHORS[side])
        return ""

    def _inside(self, box: Box) -> bool:
        across = self._frame.left - CLEAR <= box.left <= self._right - box.width
        return across and TOP - 14 <= box.top <= self._frame.bottom - text.LINE

    def _leader(self, way: Box, rise: int) -> str:
        self._ink.take(way)
        top = way.top - (3 if rise > 0 else 1)
        return f'<path class="bp-leader" d="M{way.left:.0f} {top:.0f}v{way.height + 4:.0f}"/>'


def _aura(box: Box, side: int, rise: int) -> Box:
    """Where no other point may lie. Only nearness ties a level label to its point, so it needs more."""
    if rise:
        return box
    return Box(box.left - (12 if side < 0 else 0), box.top - 2, box.width + 12, box.height + 4)
