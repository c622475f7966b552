"""Turns exact figures into the cells of published rows."""

from fractions import Fraction
from typing import Any

Row = dict[str, Any]
Columns = dict[str, Any]
"""Some rows by column: a list of cells, or one cell that they all share."""


def as_float(value: Fraction | None, times: int = 1) -> float | None:
    if value is None:
        return None
    numerator, denominator = value.as_integer_ratio()
    return numerator * times / denominator
