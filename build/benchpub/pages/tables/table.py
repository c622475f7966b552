"""Makes a table from its columns. A column with nothing in it is left out, and plain text is escaped."""

import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache, lru_cache, partial
from itertools import starmap
from typing import Generic, Literal, NamedTuple, TypeVar

from markupsafe import Markup

from benchpub.method.exact import nearest_float
from benchpub.pages.phrases import joined
from benchpub.pages.templating import Macros, concatenated, concatenated_rows, pieces, stencil

table_parts = Macros("tables.html")
_cell = stencil(table_parts, "cell")

T = TypeVar("T")
Certainty = Literal["", "bp-partial", "bp-unknown"]

_PLAIN_NUMBER = re.compile(r"-?[$€£]?[\d,]+(\.\d+)?%?")
FIGURE_SPACE, POINT_SPACE = "\u2007", "\u2008"
REPORTED = "reported total"
CAVEATS = frozenset((REPORTED, "(estimated)", "not rechecked"))


class Cell(NamedTuple):
    """Holds what a cell shows, as plain text or as the `Markup` of a macro."""

    content: str
    order: float | None = None
    """What it sorts by, if not by its text."""
    below: str | None = None
    """A second, quieter line."""
    certainty: Certainty = ""
    """In either direction, what is partly known sorts after the known, and the unknown last."""
    href: str | None = None
    """Where the content links to."""


def text(value: str | None, below: str | None = None, href: str | None = None) -> Cell | None:
    return Cell(value, None, below or None, "", href) if value else None


def figure(shown: str, order: Fraction | float, below: str | None = None, *, partial: bool = False) -> Cell:
    return Cell(shown, nearest_float(order), below or None, "bp-partial" if partial else "")


def count(value: int | None) -> Cell | None:
    return None if value is None else Cell(f"{value:,}", value)


def unknown(reason: str | None = None) -> Cell:
    return Cell("unknown", None, reason or None, "bp-unknown")


UNKNOWN = unknown()
NOTHING = Cell("–", certainty="bp-unknown")


class Column(NamedTuple, Generic[T]):
    title: str
    cell: Callable[[T], Cell | None]
    numeric: bool = False
    unit: str | None = None
    blank: Cell = NOTHING
    """Stands where `cell` gives None, if any other row has something."""


def numeric(
    title: str, cell: Callable[[T], Cell | None], unit: str | None = None, blank: Cell = NOTHING
) -> Column[T]:
    return Column(title, cell, True, unit, blank)


class PageTable(NamedTuple):
    """Holds a table's rows apart, so that they can be shared out over several pages."""

    title: str
    """Its name for a screen reader, and on a page of its own."""
    head: str
    rows: Sequence[str]
    """Whole rows, as `rows_of` makes them."""
    kind: str = ""
    """Further classes."""
    foot: str = ""
    key: str = ""
    """What goes above it wherever it is shown: a legend, or controls."""
    sortable: bool = True
    checks: tuple[tuple[str, str], ...] = ()
    """For a matrix, the id and label of each row, by which search finds it."""
    unmade: int = 0
    """How many further rows it has, which only another page shows."""

    def html(self, rows: Iterable[str] | None = None, *, sortable: bool = True) -> Markup:
        sortable = sortable and self.sortable
        opening, closing = _frame(self.title, self.head, self.kind, self.foot, self.key, sortable)
        return concatenated([opening, *(self.rows if rows is None else rows), closing])


@lru_cache(maxsize=256, typed=True)
def _frame(title: str, head: str, kind: str, foot: str, key: str, sortable: bool) -> list[Markup]:
    return pieces(table_parts.frame(title, head, kind, foot, key, sortable))


def tabulate(
    title: str, items: Sequence[T], *columns: Column[T], first: int | None = None
) -> PageTable | None:
    """Make a row of each item, named by the first column, or give None if no column has anything.

    A column that could only say "unknown", without a reason, counts as empty.
    With `first`, only so many rows are made.
    """
    shown = items[:first]
    made = ((column, list(map(column.cell, shown))) for column in columns)
    filled = [
        _with_caveat_once(column, cells)
        for column, cells in made
        if any(filter(UNKNOWN.__ne__, filter(None, cells)))
    ]
    if not filled:
        return None
    head = concatenated([heading(column.title, column.unit, numeric=column.numeric) for column, _ in filled])
    rows = rows_of(
        [
            rendered([cell or column.blank for cell in cells], numeric=column.numeric, names_row=not at)
            for at, (column, cells) in enumerate(filled)
        ]
    )
    return PageTable(title, head, rows, unmade=len(items) - len(shown))


def _with_caveat_once(column: Column[T], cells: list[Cell | None]) -> tuple[Column[T], list[Cell | None]]:
    """Move a caveat that every known cell of a column has into its heading."""
    known = (cell for cell in cells if cell and cell.certainty != "bp-unknown")
    first = next(known, None)
    caveat = first.below if first else None
    if not caveat or caveat not in CAVEATS or {cell.below for cell in known} != {caveat}:
        return column, cells
    bare = [cell._replace(below=None) if cell and cell.below == caveat else cell for cell in cells]
    return column._replace(unit=joined([column.unit, caveat.strip("()")], ", ")), bare


def rows_of(columns: Sequence[Sequence[str]], agreeing: Sequence[bool] = ()) -> list[Markup]:
    """Join columns of rendered cells into rows. A reader can hide those that are `agreeing`."""
    (*openings, closing), size = _row_ends(), len(columns[0])
    return concatenated_rows(
        [openings[same] for same in agreeing] or openings[:1] * size, *columns, [closing] * size
    )


@cache
def _row_ends() -> list[Markup]:
    return pieces(table_parts.row_ends())


@lru_cache(maxsize=1024, typed=True)
def heading(title: str, unit: str | None = None, *, numeric: bool = False) -> Markup:
    return table_parts.heading(title, unit, numeric)


def rendered(cells: Sequence[Cell], *, numeric: bool = False, names_row: bool = False) -> list[Markup]:
    """Render the cells of one column, for `rows_of`."""
    decimals = most_decimals({cell.content for cell in cells if not cell.href}) if numeric else 0
    return list(starmap(partial(_cell_html, names_row, numeric, decimals), cells))


@lru_cache(maxsize=1 << 15, typed=True)
def _cell_html(
    names_row: bool,
    numeric: bool,
    decimals: int,
    content: str,
    order: float | None,
    below: str | None,
    certainty: Certainty,
    href: str | None,
) -> Markup:
    shown_order = None if order is None else f"{order:.15g}"
    return _cell(names_row, numeric, content, shown_order, below, certainty, href, padding(content, decimals))


def most_decimals(numbers: Iterable[str]) -> int:
    """Give the room that the longest decimal part takes, with its point."""
    return max(filter(None, map(_decimals, numbers)), default=0)


def padding(number: str, decimals: int) -> str:
    """Give spaces as wide as a number's missing decimals, so that 458 and 643.8 line up at the point."""
    own = _decimals(number) if decimals else None
    return "" if own is None else (POINT_SPACE + FIGURE_SPACE * decimals)[own:decimals]


@lru_cache(maxsize=1 << 15)
def _decimals(number: str) -> int | None:
    found = _PLAIN_NUMBER.fullmatch(number)
    return len(found[1] or "") if found else None
