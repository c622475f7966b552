"""Small pieces of HTML. As in the templates, everything is escaped unless it is `Markup`."""

import html
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal

from markupsafe import Markup

Tone = Literal["plain", "good", "bad", "warn", "accent"]
NAMED_IN_A_LIST = 6
LONGEST_TEXT = 4000

# Names of settings, cohorts and checks come up thousands of times.
_escaped = lru_cache(maxsize=4096)(html.escape)


def escape(text: str) -> str:
    """To a plain string, which is several times faster to make and to join than `Markup`."""
    return str(text) if isinstance(text, Markup) else _escaped(text)


def tag(name: str, classes: str, *children: str | None) -> Markup:
    inner = "".join([escape(child) for child in children if child])
    return Markup(f'<{name} class="{classes}">{inner}</{name}>' if classes else f"<{name}>{inner}</{name}>")


def say(sentence: str, /, *values: object) -> Markup:
    """Our own words, with each `{}` filled by an escaped value."""
    return Markup(sentence.format(*[escape(v if isinstance(v, str) else str(v)) for v in values]))


def link(href: str, text: str) -> Markup:
    return Markup(f'<a href="{escape(href)}">{escape(text)}</a>')


def badge(text: str, tone: Tone = "plain") -> Markup:
    return tag("span", "bp-badge" if tone == "plain" else f"bp-badge bp-{tone}", text)


def note(*sentences: str | None) -> Markup:
    """A caveat, or nothing if there is none."""
    return tag("p", "bp-note", joined(sentences)) if any(sentences) else Markup()


def aside(*sentences: str | None) -> Markup:
    """Small print on how to read something."""
    return tag("p", "bp-small-print", joined(sentences)) if any(sentences) else Markup()


def joined(parts: Iterable[str | None], separator: str = " ") -> Markup:
    return Markup(separator.join([escape(part) for part in parts if part]))


def listed(names: Sequence[str], total: int | None = None, most: int = NAMED_IN_A_LIST) -> Markup:
    """As in "a, b and c", or "a, b and 9 more". Give `total` where `names` are only the first few."""
    total = len(names) if total is None else total
    shown = list(names[: most + 1] if total == most + 1 else names[:most])
    if rest := total - len(shown):
        shown.append(f"{rest:,} more")
    *others, last = map(escape, shown or [""])
    return Markup(f"{', '.join(others)} and {last}" if others else last)


def clipped(text: str, most: int = LONGEST_TEXT) -> str:
    """Free text from a table, which may be a whole log. The downloads hold all of it."""
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def sentence(text: str) -> str:
    """An author's phrase, which may lack its full stop."""
    return text if text.endswith((".", "!", "?", "…")) else f"{text}."


def capitalised(text: str | None) -> str | None:
    return text and text[0].upper() + text[1:]


def title_from(name: str) -> str:
    """For a page or scene that has no title of its own: `my-notes` is "My notes"."""
    return capitalised(name.replace("-", " ").replace("_", " ")) or ""


def facts(pairs: Iterable[tuple[str, str | None]]) -> Markup:
    """Terms with their values. A term without one is left out."""
    rows = "".join([f"<dt>{escape(term)}</dt><dd>{escape(value)}</dd>" for term, value in pairs if value])
    return Markup(f'<dl class="bp-facts">{rows}</dl>' if rows else "")
