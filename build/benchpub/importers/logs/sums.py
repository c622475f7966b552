"""Adds up costs and counts, of which some may be unknown."""

from collections.abc import Iterable

from benchpub.study.decimals import decimal_sum


def exact_sum(amounts: Iterable[float | None]) -> float | None:
    """Add up the known amounts, without binary rounding on the way."""
    known = [amount for amount in amounts if amount is not None]
    return float(decimal_sum(known) if known[1:] else known[0]) if known else None


def count_sum(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None
