"""Labels beside points, each in the nearest free place. One that finds none is left out."""

from benchpub.pages.charts import text
from benchpub.pages.charts.plot import TOP, Frame

BAND = 4
CLEAR = 6
"""Around the centre of a point."""
# Which side of the point a label lies on, then the offset of its near edge and of its middle.
PLACES = (
    *((1, 9, 0), (-1, -9, 0), (0, 0, -17), (0, 0, 18), (1, 5, -16), (-1, -5, -16), (1, 5, 17), (-1, -5, 17)),
    *((side, side * 12, rise) for rise in (-34, 35, -52, 53) for side in (0, 1, -1)),
)
LEADER_FROM = 20
ANCHORS = {1: "", 0: " bp-middle", -1: " bp-last"}


class Board:
    """What is taken, as a row of bits for each band of the plot."""

    def __init__(self, frame: Frame, right: float) -> None:
        self._frame, self._right = frame, right
        self._bands = [0] * (int(frame.bottom + 2 * CLEAR) // BAND + 1)

    def take(self, left: float, top: float, width: float, height: float) -> None:
        bits = ((2 << int(width)) - 1) << int(left)
        for band in range(int(top) // BAND, int(top + height) // BAND + 1):
            self._bands[band] |= bits

    def take_point(self, x: float, y: float) -> None:
        self.take(x - CLEAR, y - CLEAR, 2 * CLEAR, 2 * CLEAR - 1)

    def _free(self, left: float, top: float, width: float, height: float) -> bool:
        bits = ((2 << int(width)) - 1) << int(left)
        return not any(map(bits.__and__, self._bands[int(top) // BAND : int(top + height) // BAND + 1]))

    def label(self, name: str, x: float, y: float, classes: str, *, reach: int = len(PLACES)) -> str:
        """Tries the first `reach` places."""
        width = text.width(name)
        for side, across, rise in PLACES[:reach]:
            left, top = x + across - width * (1 - side) / 2, y + rise - text.LINE / 2
            inside = self._frame.left <= left <= self._right - width
            if not (inside and TOP - 14 <= top <= self._frame.bottom - text.LINE):
                continue
            if self._free(left, top, width, text.LINE - 1):
                leader = self._leader(x, y, across, rise) if abs(rise) > LEADER_FROM else ""
                if leader is not None:
                    self.take(left - 2, top, width + 4, text.LINE)
                    return leader + text.label((name,), x + across, y + rise, classes + ANCHORS[side])
        return ""

    def _leader(self, x: float, y: float, across: int, rise: int) -> str | None:
        """A line from a point to a distant label, if it crosses nothing."""
        length = abs(rise) - 2 * CLEAR - text.LINE / 2
        way = (x + min(across, 0), y + (2 * CLEAR if rise > 0 else -2 * CLEAR - length), abs(across), length)
        if not self._free(*way):
            return None
        self.take(*way)
        sign = 1 if rise > 0 else -1
        path = f"M{x:.0f} {y + 6 * sign:.0f}L{x + across:.0f} {y + rise - 8 * sign:.0f}"
        return f'<path class="bp-leader" d="{path}"/>'
