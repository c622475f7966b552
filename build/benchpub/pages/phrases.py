"""Joins and trims words. Plain text stays plain, except beside `Markup`, where it is escaped."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup, escape

from benchpub.method.evidence import IntervalKind
from benchpub.method.measures.statistic import Statistic
from benchpub.method.measures.summaries import LeftOut
from benchpub.method.runs import SETTING_SEPARATOR

NAMED_IN_A_LIST = 6
LONGEST_TEXT = 4000


def joined(parts: Iterable[str | None], separator: str = " ") -> str:
    """Join the parts that are not empty."""
    kept = list(filter(None, parts))
    if len(kept) < 2:
        return kept[0] if kept else ""
    return (escape(separator) if Markup in map(type, kept) else separator).join(kept)


def listed(names: Sequence[str], total: int | None = None, most: int = NAMED_IN_A_LIST) -> str:
    """Write "a, b and c", or "a, b and 9 more". Give `total` where `names` are only the first few."""
    total = len(names) if total is None else total
    shown = list(names[: most + 1] if total == most + 1 else names[:most])
    if rest := total - len(shown):
        shown.append(f"{rest:,} more")
    return joined([joined(shown[:-1], ", "), *shown[-1:]], " and ")


def clipped(text: str, most: int = LONGEST_TEXT) -> str:
    """Shorten free text from a table, which may be a whole log. The downloads hold all of it."""
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def sentence(text: str) -> str:
    """End an author's phrase with a full stop, if it lacks one."""
    return text if text.endswith((".", "!", "?", "…")) else text + "."


def capitalised(text: str | None) -> str | None:
    return text and text[0].upper() + text[1:]


def title_from(name: str) -> str:
    """Make a title for a page or scene that has none: `my-notes` gives "My notes"."""
    return capitalised(name.replace("-", " ").replace("_", " ")) or ""


def sample(found: Statistic) -> str:
    return f"n\xa0=\xa0{found.n:,}"


def with_left_out(name: str, left_out: LeftOut) -> str:
    """Name a setting that comes first, with any of its runs that the figure does not cover."""
    return f"{name} ({left_out.note})" if left_out.runs else name


def shared_ending(names: Sequence[str]) -> str:
    """Find the last part of the names, such as an agent, if they all share it. It is then said once."""
    endings = {name.rpartition(SETTING_SEPARATOR)[1:] for name in names}
    separator, ending = endings.pop()
    return ending if separator and not endings else ""


def interval_name(kinds: Iterable[IntervalKind | None]) -> str:
    """Name the kind of 95% interval that some rows have. An approximate one is always called so."""
    kinds = set(filter(None, kinds))
    if kinds == {"reported"}:
        return "Publisher’s interval"
    return "Approximate 95% interval" if "approximate t" in kinds else "95% interval"
