"""Does exact arithmetic on the decimals that were written."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from fractions import Fraction
from functools import lru_cache
from math import lcm

from benchpub.study.decimals import decimal_of

# A tool that sums floats and prints all 17 digits is off by about this much, however precise it looks.
FLOAT_NOISE = Fraction(1, 10**12)


@lru_cache(maxsize=1 << 16)
def exact(number: float) -> Fraction:
    return Fraction(*decimal_of(number).as_integer_ratio())


def exact_or_none(number: float | None) -> Fraction | None:
    return None if number is None else exact(number)


def quotient(top: Fraction, bottom: Fraction | int) -> Fraction:
    """Divide. Equal operands give one object, which is quick to make and to compare with itself."""
    return _quotient(*top.as_integer_ratio(), *bottom.as_integer_ratio())


@lru_cache(maxsize=1 << 16)
def _quotient(a: int, b: int, c: int, d: int) -> Fraction:
    return Fraction(a * d, b * c)


def nearest_float(number: Fraction | float) -> float:
    """Give what `float` would, in half of the time."""
    numerator, denominator = number.as_integer_ratio()
    return numerator / denominator


def total(values: Iterable[Fraction]) -> Fraction:
    # Decimals have few denominators, and adding integers is many times faster than adding fractions.
    numerators: defaultdict[int, int] = defaultdict(int)
    for value in values:
        top, bottom = value.as_integer_ratio()
        numerators[bottom] += top
    common = lcm(*numerators)
    return Fraction(sum([top * (common // bottom) for bottom, top in numerators.items()]), common)


def mean(values: Collection[Fraction]) -> Fraction | None:
    return quotient(total(values), len(values)) if len(values) > 1 else next(iter(values), None)


def tolerance(stated: Fraction, decimals: int) -> Fraction:
    """Give how far detail may lie from a total that was written with this many decimals."""
    return max(Fraction(10) ** -int(decimals) / 2, abs(stated) * FLOAT_NOISE)
