"""Writes shapes as the SVG within a page, where the site's stylesheet gives them their look."""

from collections.abc import Iterable
from functools import lru_cache, partial

from markupsafe import Markup

from benchpub.pages.charts.drawing.shapes import (
    MARKS,
    RADIUS,
    Layer,
    Length,
    Line,
    Mark,
    Path,
    Shape,
    Text,
    Viewport,
)
from benchpub.pages.templating import Macros, concatenated, stencil

_text, _outlined_mark, _round_mark, _line, _path, _viewport, _layer = map(
    partial(stencil, Macros("charts/shapes.svg")),
    ("text", "outlined_mark", "round_mark", "line", "path", "viewport", "layer"),
)


def inline_svg(shapes: Iterable[Shape]) -> Markup:
    return concatenated(list(map(_element, shapes)))


def _element(shape: Shape) -> Markup:
    if isinstance(shape, Mark):
        return _mark(shape.kind, shape.x, shape.y, shape.tip)
    if isinstance(shape, Text):
        x = None if shape.x is None else str(shape.x)
        return _text(shape.classes, shape.text, x, shape.y, shape.dx, shape.dy)
    if isinstance(shape, Line):
        return _line(shape.kind, shape.x1, shape.x2, shape.y2)
    if isinstance(shape, Path):
        return _path(shape.kind, shape.commands)
    if isinstance(shape, Viewport):
        return _viewport(shape.x, shape.y, *(shape.size or (None, None)), shape.tip, inline_svg(shape.shapes))
    assert isinstance(shape, Layer)
    offset = shape.offset and "{} {}".format(*shape.offset)
    return _layer(shape.classes, offset, shape.tip, inline_svg(shape.shapes))


@lru_cache(maxsize=1 << 13, typed=True)
def _mark(kind: str, x: Length, y: int, tip: str) -> Markup:
    outline = MARKS[kind]
    return (_outlined_mark if outline else _round_mark)(kind, outline or RADIUS, x, y, tip)
