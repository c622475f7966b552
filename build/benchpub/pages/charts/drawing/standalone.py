"""Writes shapes for a file that stands alone: in pixels, with their styles, and without nested drawings.

Slide and drawing programs ignore stylesheets, and misplace an `<svg>` within another.
"""

from collections.abc import Iterable
from functools import cache, lru_cache, partial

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
from benchpub.pages.charts.drawing.styles import attributes_of
from benchpub.pages.templating import Macros, concatenated, stencil

download_parts = Macros("charts/download.svg")
_text, _line, _path, _circle, _group = map(
    partial(stencil, download_parts), ("text", "line", "path", "circle", "group")
)


def standalone_svg(shapes: Iterable[Shape], size: tuple[float, float], within: str = "") -> Markup:
    """Write an element for each shape that shows. Percentages refer to `size`."""
    return concatenated([found for shape in shapes if (found := _element(shape, size, within))])


def _element(shape: Shape, size: tuple[float, float], within: str) -> Markup | None:
    width, height = size
    if isinstance(shape, Mark):
        return _mark(shape.kind, _pixels(shape.x, width), shape.y, shape.tip, within)
    if isinstance(shape, Text):
        style, x = style_of("text", shape.classes, within), _pixels(shape.x, width, shape.dx)
        return None if style is None else _text(style, x, _pixels(shape.y, height, shape.dy), shape.text)
    if isinstance(shape, Line):
        ends = _pixels(shape.x1, width), _pixels(shape.x2, width), _pixels(shape.y2, height)
        style = style_of("line", f"bp-{shape.kind}", within)
        return None if style is None else _line(style, *ends)
    if isinstance(shape, Path):
        style = style_of("path", f"bp-{shape.kind}", within)
        return None if style is None else _path(style, shape.commands, None, None)
    if isinstance(shape, Viewport):
        origin = f"{_pixels(shape.x, width)} {_pixels(shape.y, height)}"
        return _group(origin, shape.tip, standalone_svg(shape.shapes, shape.size or size, within))
    assert isinstance(shape, Layer)
    offset = shape.offset and "{} {}".format(*shape.offset)
    return _group(offset, shape.tip, standalone_svg(shape.shapes, size, f"{within} {shape.classes}"))


@lru_cache(maxsize=1 << 13, typed=True)
def _mark(kind: str, x: str, y: int, tip: str, within: str) -> Markup | None:
    outline = MARKS[kind]
    if (style := style_of("path" if outline else "circle", f"bp-{kind}", within)) is None:
        return None
    return _path(style, outline, f"{x} {y}", tip) if outline else _circle(style, x, y, RADIUS, tip)


@cache
def style_of(tag: str, classes: str, within: str = "") -> Markup | None:
    """Write an element's presentation attributes, or give None if it is hidden."""
    attributes = attributes_of(tag, classes, within)
    return None if attributes.get("display") == "none" else download_parts.style(attributes)


@lru_cache(maxsize=1 << 13)
def _pixels(length: Length | None, whole: float, further: float = 0) -> str:
    at = float(length.removesuffix("%")) * whole / 100 if isinstance(length, str) else length or 0
    return f"{round(at + further, 1):g}"
