"""Reads floats as the decimals that were written."""

import datetime as dt
from collections.abc import Iterable
from decimal import MAX_PREC, Decimal, localcontext


def decimal_of(number: float) -> Decimal:
    """Give the decimal that a float was written as, so that 0.1 is exactly one tenth."""
    return Decimal(repr(number))


def decimal_sum(numbers: Iterable[float]) -> Decimal:
    with localcontext(prec=MAX_PREC):
        return sum(map(decimal_of, numbers), Decimal(0))


def cell_text(value: object) -> str:
    """Write a value as a table's cell, with a number in plain decimals."""
    match value:
        case float():
            shortest = repr(value)
            return (f"{Decimal(shortest):f}" if "e" in shortest else shortest).removesuffix(".0")
        case bool():
            return str(value).lower()
        case Decimal():
            return f"{value:f}"
        case dt.date():
            return value.isoformat()
    return str(value)
