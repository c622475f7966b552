"""The shapes that stand for values. Kinds differ in shape or fill, never in colour alone."""

from benchpub.pages.charts.text import escape

_OUTLINES = {
    "cross": "M-4-4 4 4M-4 4 4-4",
    "arrow": "M-4-5 5 0-4 5Z",
    "diamond": "M0-6 6 0 0 6-6 0Z",
    "mean": "M0-8V8",
}


def mark(shape: str, x: str, y: float = 0, tip: str = "") -> str:
    """`x` may be a percentage. A shape without an outline is a circle: dot, ring or other."""
    title = f"<title>{escape(tip)}</title>" if tip else ""
    if shape in _OUTLINES:
        return f'<svg x="{x}" y="{y:.0f}">{title}<path class="bp-{shape}" d="{_OUTLINES[shape]}"/></svg>'
    circle = f'<circle class="bp-{shape}" cx="{x}" cy="{y:.0f}" r="4.5"'
    return f"{circle}>{title}</circle>" if tip else f"{circle}/>"


def span(kind: str, start: float, end: float) -> str:
    """A stroke between two places on a scale."""
    return f'<line class="bp-{kind}" x1="{start:.1f}%" x2="{end:.1f}%"/>'


def swatch(kind: str) -> str:
    """A mark or a stroke for a legend, around the origin."""
    if kind in (*_OUTLINES, "dot", "ring", "other"):
        return mark(kind, "0")
    return f'<line class="bp-{kind}" x1="-8" x2="8"/>'
