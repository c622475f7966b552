"""Renders a leaderboard's cells once each, and packs them with their values for the page's script."""

from collections.abc import Sequence

from markupsafe import Markup

from benchpub.export.spreadsheet import inert_names
from benchpub.pages.tables.table import heading, most_decimals, padding
from benchpub.pages.templating import Macros, stencil
from benchpub.pages.views.leaderboard.column import BoardCell, BoardColumn, Datum
from benchpub.pages.views.leaderboard.plots import Plot

_show = Macros("leaderboard.html")
_cell = stencil(_show, "cell")


class CellStore:
    """Numbers the distinct cells of a board, of which a large one has far fewer than it has places."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[BoardCell, str, str], int] = {}
        self._by_column: dict[int, list[int]] = {}

    def numbers_of(self, column: BoardColumn) -> list[int]:
        if id(column) not in self._by_column:
            kind = "name" if column.key == "name" else "number" if column.numeric else "text"
            numbers, distinct = self._numbers, dict.fromkeys(column.cells)
            decimals = most_decimals({cell.content for cell in distinct}) if column.numeric else 0
            own = {
                cell: numbers.setdefault((cell, kind, padding(cell.content, decimals)), len(numbers))
                for cell in distinct
            }
            self._by_column[id(column)] = list(map(own.__getitem__, column.cells))
        return self._by_column[id(column)]

    def rendered(self) -> list[Markup]:
        return [
            _cell(
                kind == "name", kind == "number", content, below, classes, href, bar and _show.bar(*bar), pad
            )
            for (content, below, classes, href, bar), kind, pad in self._numbers
        ]


def column_heading(column: BoardColumn) -> Markup:
    return heading(column.title, column.note, numeric=column.numeric)


def column_data(column: BoardColumn, store: CellStore) -> dict[str, object]:
    details = {name: values for name, values in column.details.items() if values.count(None) < len(values)}
    return {
        "key": column.key,
        "heading": str(column_heading(column)),
        "cells": store.numbers_of(column),
        "values": _inert(column.values),
        "savedAs": inert_names([column.saved_as, *details]),
        "details": list(map(_inert, details.values())),
        "partial": column.partial,
        "descending": column.descending,
        "shown": column.shown,
        "ranks": column.ranks and column_data(column.ranks, store),
        "category": column.category,
        "partOf": column.part_of,
    }


def plot_data(plot: Plot) -> dict[str, object]:
    axes = {"across": plot.across._asdict(), "upward": plot.upward._asdict()}
    return plot._asdict() | axes | {"points": list(map(tuple, plot.points))}


def _inert(values: Sequence[Datum]) -> Sequence[Datum]:
    """Guard any text that a spreadsheet would run as a formula, as the downloads do."""
    if not any(issubclass(kind, str) for kind in set(map(type, values))):
        return values
    guarded = iter(inert_names([value for value in values if isinstance(value, str)]))
    return [next(guarded) if isinstance(value, str) else value for value in values]
