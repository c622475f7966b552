"""Writes a finished chart as a figure for a page, and as a file that stands alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, final

from markupsafe import Markup

from benchpub.pages.charts.drawing import text
from benchpub.pages.charts.drawing.inline import inline_svg
from benchpub.pages.charts.drawing.shapes import (
    MARKS,
    Layer,
    Length,
    Line,
    Mark,
    Shape,
    Viewport,
    label,
)
from benchpub.pages.charts.drawing.standalone import download_parts, standalone_svg, style_of
from benchpub.pages.templating import render

WIDTH = 820
MARGIN = 28
MOST_LINES = 40
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Key(NamedTuple):
    """Says in a legend what one kind of mark or line means."""

    kind: str
    meaning: str

    @property
    def swatch(self) -> Shape:
        return Mark(self.kind, 0) if self.kind in MARKS else Line(self.kind, -8, 8)


class View(NamedTuple):
    """Holds one SVG element of a figure. With a width it scales as a whole, and without one it stretches."""

    classes: str
    shapes: Sequence[Shape]
    height: Length
    width: int | None = None


class Drawing(NamedTuple):
    views: tuple[View, ...]
    """The stylesheet shows the one that suits the screen. A download shows the first."""
    height: float
    """The room that it takes in a download, at a width of `WIDTH`."""
    viewport: Viewport | None = None
    """Where a view that stretches lies in a download."""


@final
@dataclass(frozen=True)
class Chart:
    """Holds a drawing and the plain text around it."""

    title: str
    subtitle: str
    alternative: str
    drawing: Drawing
    legend: tuple[Key, ...] = ()
    notes: tuple[str, ...] = ()
    """What the drawing leaves out."""
    scope: str = ""
    """Whose runs it shows. A page says that around the figure; a download must say it itself."""
    small: bool = False
    """For a card, which already says what it shows."""

    def figure(self, download_href: str | None, download_name: str = "") -> Markup:
        html = render(
            "charts/figure.html",
            chart=self,
            legend=[(inline_svg([key.swatch]), key.meaning) for key in self.legend],
            views=[(view, inline_svg(view.shapes)) for view in self.drawing.views],
            notes="" if self.small else " ".join(self.notes),
            href=download_href,
            name=download_name,
        )
        return Markup(_fit_for_xml(html))

    def download(self, *about: str) -> str:
        """Write the chart as an SVG file. The paragraphs `about` it give its caveats and its source."""
        layers, y = [], 0.0
        for shapes, height in self._blocks(about):
            layers.append(Layer(shapes, offset=(MARGIN, round(MARGIN + y))))
            y += height
        size, sheet = (WIDTH + 2 * MARGIN, round(y + 2 * MARGIN)), style_of("rect", "bp-sheet")
        svg = download_parts.file(self, *size, sheet, standalone_svg(layers, (WIDTH, y)))
        return f"{_fit_for_xml(svg)}\n"

    def _blocks(self, about: Sequence[str]) -> Iterator[tuple[Sequence[Shape], float]]:
        """Yield the parts of a download from top to bottom, each with its height."""
        yield label((text.shorten(self.title, WIDTH * 0.6),), 0, 8, "bp-headline"), 26
        yield _paragraph(f"{self.subtitle} {self.scope}".rstrip())
        x, keys = 0.0, list[Shape]()
        for key in self.legend:
            if x + text.width(key.meaning) + 24 > WIDTH:
                yield keys, 22
                x, keys = 0, []
            keys += [
                Layer([key.swatch], offset=(round(x + 8), 10)),
                *label((key.meaning,), x + 22, 10, "bp-quiet"),
            ]
            x += text.width(key.meaning) + 36
        yield keys, 30 if keys else 0
        drawn, viewport = self.drawing.views[0].shapes, self.drawing.viewport
        yield [replace(viewport, shapes=drawn)] if viewport else drawn, self.drawing.height + 10
        yield from map(_paragraph, filter(None, (" ".join(self.notes), *about)))


def _fit_for_xml(markup: Markup) -> str:
    """Put a space for each character that XML cannot hold even when escaped."""
    return markup if markup.isprintable() else _NOT_IN_XML.sub(" ", markup)


def _paragraph(content: str) -> tuple[list[Shape], float]:
    lines = text.wrap(content, WIDTH, MOST_LINES)
    height = len(lines) * text.LINE
    return label(lines, 0, height / 2, "bp-quiet"), height + 8
