"""Describes a leaderboard's column: what its cells show, what they sort by, and what a saved file holds."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from benchpub.pages.tables.table import Cell

Datum = float | str | None


class Bar(NamedTuple):
    """Holds the places of a value and of its interval's ends, from 0 to 100."""

    at: float
    low: float | None
    high: float | None


class BoardCell(NamedTuple):
    content: str
    below: str | None = None
    classes: str = ""
    href: str | None = None
    bar: Bar | None = None


class BoardColumn(NamedTuple):
    key: str
    title: str
    note: str | None
    cells: Sequence[BoardCell]
    values: Sequence[Datum]
    """What each row sorts by, and what a saved file holds for it."""
    saved_as: str
    """Its heading in a saved file."""
    details: Mapping[str, Sequence[Datum]] = {}
    """By heading, the further columns that go with it into a saved file."""
    partial: Sequence[int] = ()
    """The rows whose values are only partly known. They sort after the known."""
    numeric: bool = True
    descending: bool = False
    """Whether its first sort puts the highest on top."""
    shown: bool = True
    ranks: "BoardColumn | None" = None
    category: str | None = None
    part_of: str | None = None
    """For a category's column, the key of the column that covers all tasks."""


def board_cell(cell: Cell, classes: str = "", bar: Bar | None = None) -> BoardCell:
    content, _, below, certainty, href = cell
    return BoardCell(content, below, f"{certainty} {classes}".strip() if certainty else classes, href, bar)
