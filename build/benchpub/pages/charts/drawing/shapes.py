"""Defines the shapes that charts are made of. inline.py and standalone.py write them out."""

from collections.abc import Sequence
from dataclasses import dataclass

from benchpub.pages.charts.drawing.text import LINE

Length = float | str
"""A number of pixels, or a share of the drawing as `percent` gives it."""


class Shape:
    """Stands for any of the shapes below."""


@dataclass(slots=True)
class Text(Shape):
    classes: str
    text: str
    x: Length | None
    y: Length
    dx: int = 0
    dy: int = 0


@dataclass(slots=True)
class Line(Shape):
    """Runs along the top of its viewport, or down from there to `y2`."""

    kind: str
    x1: Length | None
    x2: Length
    y2: Length | None = None


@dataclass(slots=True)
class Path(Shape):
    kind: str
    commands: str


@dataclass(slots=True)
class Mark(Shape):
    """Stands for a value. Its kind is one of `MARKS`, which never differ in colour alone."""

    kind: str
    x: Length
    y: int = 0
    tip: str = ""


@dataclass(slots=True)
class Layer(Shape):
    """Gives several shapes the same classes, tooltip or offset."""

    shapes: Sequence[Shape]
    classes: str = ""
    tip: str = ""
    offset: tuple[int, int] | None = None


@dataclass(slots=True)
class Viewport(Shape):
    """Gives its shapes an origin and a size of their own, to which their percentages refer."""

    shapes: Sequence[Shape]
    x: Length | None = None
    y: Length | None = None
    size: tuple[int, int] | None = None
    tip: str = ""


RADIUS = 4.5
MARKS = {
    "dot": None,
    "ring": None,
    "other": None,
    "cross": "M-4-4 4 4M-4 4 4-4",
    "arrow": "M-4-5 5 0-4 5Z",
    "diamond": "M0-6 6 0 0 6-6 0Z",
    "mean": "M0-8V8",
}
"""The outline of each kind of mark. One without an outline is a circle."""


def percent(at: float) -> str:
    return f"{at:.1f}%"


def span(kind: str, start: float, end: float) -> Line:
    """Make a stroke between two places on a scale."""
    return Line(kind, percent(start), percent(end))


def label(lines: Sequence[str], x: float, y: float, classes: str) -> list[Shape]:
    """Set lines of text so that their middle lies at `y`."""
    top = y - (len(lines) - 1) * LINE / 2 + 4.5
    return [Text(classes, line, round(x), round(top + at * LINE, 1)) for at, line in enumerate(lines)]
