"""Turns exact figures into the cells of published rows."""

from fractions import Fraction
from typing import Any

from benchpub.method.exact import nearest_float

Row = dict[str, Any]
Columns = dict[str, Any]
"""Some rows by column: a list of cells, or one cell that they all share."""


def as_float(value: Fraction | None) -> float | None:
    return None if value is None else nearest_float(value)


def as_percent(share: Fraction | None) -> float | None:
    return None if share is None else nearest_float(share * 100)
