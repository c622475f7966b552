"""Numbers are held as floats, and mean the decimals that were written."""

from collections.abc import Iterable
from decimal import MAX_PREC, Decimal, localcontext


def decimal_of(number: float) -> Decimal:
    """0.1 is one tenth, not the nearest binary fraction."""
    return Decimal(repr(number))


def decimal_sum(numbers: Iterable[float]) -> Decimal:
    with localcontext(prec=MAX_PREC):
        return sum(map(decimal_of, numbers), Decimal(0))
