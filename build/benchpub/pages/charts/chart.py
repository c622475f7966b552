"""A finished chart, as a figure for a page and as a file that stands alone."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from markupsafe import Markup

from benchpub.pages.charts import text
from benchpub.pages.charts.marks import swatch
from benchpub.pages.charts.text import escape

WIDTH = 820
MARGIN = 28


class Key(NamedTuple):
    """An entry of a legend."""

    kind: str
    meaning: str


class Drawing(NamedTuple):
    views: tuple[tuple[str, str], ...]
    """The attributes and content of each SVG element. Of several, the stylesheet shows one."""
    sheet: str
    """The same at a width of `WIDTH`, for the download."""
    height: float


class Chart(NamedTuple):
    """Every text is plain."""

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

    def figure(self, download_href: str | None) -> Markup:
        described = f'role="img" aria-label="{escape(f"{self.title}. {self.alternative}")}"'
        views = "".join(
            f"<svg {attributes} {described}>{body}</svg>" for attributes, body in self.drawing.views
        )
        parts = [views] if self.small else [self._caption(), self._legend(), views]
        foot = f"<p>{escape(' '.join(self.notes))}</p>" if self.notes and not self.small else ""
        if download_href:
            name = f'<span class="bp-visually-hidden">: {escape(self.title)}</span>'
            foot += f'<a href="{escape(download_href)}" download>Download SVG{name}</a>'
        parts += [f'<div class="bp-chart-foot">{foot}</div>'] if foot else []
        return Markup(f'<figure class="bp-chart{" bp-chart-small" * self.small}">{"".join(parts)}</figure>')

    def _caption(self) -> str:
        return f"<figcaption><b>{escape(self.title)}</b> <span>{escape(self.subtitle)}</span></figcaption>"

    def _legend(self) -> str:
        icon = '<svg width="20" height="18" viewBox="-10 -9 20 18" aria-hidden="true">'
        keys = "".join(f"<li>{icon}{swatch(key.kind)}</svg>{escape(key.meaning)}</li>" for key in self.legend)
        return f'<ul class="bp-chart-legend">{keys}</ul>' if keys else ""

    def download(self, source: str = "") -> bytes:
        """`source` says where the chart is from, since the file will travel without its page."""
        parts, y = [], 0.0
        for content, height in self._blocks(source):
            parts.append(f'<g transform="translate({MARGIN} {MARGIN + y:.0f})">{content}</g>')
            y += height
        width, height = WIDTH + 2 * MARGIN, round(y + 2 * MARGIN)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="bp-chart" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" role="img"><title>{escape(self.title)}</title>'
            f"<desc>{escape(self.alternative)}</desc><style>{_stylesheet()}</style>"
            f'<rect class="bp-sheet" width="{width}" height="{height}"/>{"".join(parts)}</svg>\n'
        ).encode()

    def _blocks(self, source: str) -> Iterator[tuple[str, float]]:
        yield text.label((text.shorten(self.title, WIDTH * 0.6),), 0, 8, "bp-headline"), 26
        yield _paragraph(f"{self.subtitle} {self.scope}".rstrip())
        x, keys = 0.0, ""
        for key in self.legend:
            if x + text.width(key.meaning) + 24 > WIDTH:
                yield keys, 22
                x, keys = 0, ""
            keys += f'<g transform="translate({x + 8:.0f} 10)">{swatch(key.kind)}</g>'
            keys += text.label((key.meaning,), x + 22, 10, "bp-quiet")
            x += text.width(key.meaning) + 36
        yield keys, 30 if keys else 0
        yield self.drawing.sheet, self.drawing.height + 10
        yield from map(_paragraph, filter(None, (" ".join(self.notes), source)))


def _paragraph(content: str) -> tuple[str, float]:
    lines = text.wrap(content, WIDTH, 8)
    height = len(lines) * text.LINE
    return text.label(lines, 0, height / 2, "bp-quiet"), height + 8


@cache
def _stylesheet() -> str:
    """The pages' rules for marks, with the light palette written in: drawing programs know no variables."""
    static = files("benchpub.pages") / "static"
    theme, rules = ((static / name).read_text("utf-8") for name in ("theme.css", "chart_marks.css"))
    colours = dict(re.findall(r"(--bp-[\w-]+): light-dark\((#\w+)", theme + rules))
    rules = re.sub(r"/\*.*?\*/|:root \{.*?\}", "", rules, flags=re.DOTALL)
    return " ".join(re.sub(r"var\((--[\w-]+)\)", lambda found: colours[found[1]], rules).split())
