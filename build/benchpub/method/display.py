"""Writes numbers for display. Rounding is half up, and never turns a small number into 0."""

from fractions import Fraction
from functools import lru_cache

UNKNOWN = "unknown"
# The last words of units that are known to be plurals. An author's "ms" or "flops" must stay whole.
PLURAL_UNITS = frozenset(
    "bits bytes calls cents credits days dollars euros hours milliseconds minutes points prompts requests "  # noqa: SIM905
    "seconds steps tasks tokens turns units words".split()
)


def fixed(value: Fraction, decimals: int) -> str:
    return _fixed(*value.as_integer_ratio(), decimals)


def _fixed(numerator: int, denominator: int, decimals: int) -> str:
    scale = 10**decimals
    scaled = (2 * abs(numerator) * scale + denominator) // (2 * denominator)
    whole, part = divmod(scaled, scale)
    sign = "-" if numerator < 0 and scaled else ""
    return f"{sign}{whole:,}.{part:0{decimals}}" if decimals else f"{sign}{whole:,}"


def number(value: Fraction | int | None, *, least_decimals: int = 0) -> str:
    """Write a number with one decimal from 100 up, two from 1, and three significant digits below that."""
    if value is None:
        return UNKNOWN
    return _number(*value.as_integer_ratio(), least_decimals)


@lru_cache(maxsize=1 << 16)
def _number(numerator: int, denominator: int, least_decimals: int) -> str:
    size = abs(numerator)
    decimals = 1 if size >= 100 * denominator else 2
    while 0 < size * 10**decimals < 100 * denominator:
        decimals += 1
    whole, part = _fixed(numerator, denominator, max(decimals, least_decimals)).split(".")
    part = part.rstrip("0").ljust(least_decimals, "0")
    return f"{whole}.{part}" if part else whole


def percent(share: Fraction | float | None) -> str:
    """Write a share of 1 as a percentage. Only none and all read 0% and 100%."""
    if share is None:
        return UNKNOWN
    numerator, denominator = share.as_integer_ratio()
    if numerator in (0, denominator):
        return f"{numerator * 100}%"
    text = _fixed(numerator * 100, denominator, 1)
    if text == "0.0" and numerator > 0:
        return "<0.1%"
    return ">99.9%" if text == "100.0" and numerator < denominator else f"{text}%"


def out_of(earned: Fraction, maximum: Fraction) -> str:
    """Write a score, as "7 of 12". One out of 100 is a percentage, and one out of 1 stands alone."""
    return _out_of(*earned.as_integer_ratio(), maximum.as_integer_ratio())


def share_of(rate: Fraction, maximum: Fraction) -> str:
    """Write a rate as a score with that maximum, as `out_of` does."""
    (numerator, denominator), most = rate.as_integer_ratio(), maximum.as_integer_ratio()
    return _out_of(numerator * most[0], denominator * most[1], most)


@lru_cache(maxsize=1 << 15)
def _out_of(numerator: int, denominator: int, maximum: tuple[int, int]) -> str:
    text = _number(numerator, denominator, 0)
    if maximum == (1, 1):
        return text
    if maximum != (100, 1):
        return f"{text} of {_number(*maximum, 0)}"
    return ">99.99%" if text == "100" and numerator < 100 * denominator else f"{text}%"


def duration(seconds: Fraction | None) -> str:
    if seconds is None:
        return UNKNOWN
    if seconds < 1:
        return f"{number(seconds)} s"
    minutes, rest = divmod(int(seconds + Fraction(1, 2)), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return f"{hours:,} h {minutes} min {rest} s"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {fixed(Fraction(p), 3)}"


def with_unit(digits: str, unit: str) -> str:
    """Put a unit after a number that is already written, as in "2 credits" and "1 credit"."""
    singular = digits == "1" and unit.rpartition(" ")[2].lower() in PLURAL_UNITS
    return f"{digits} {unit[:-1] if singular else unit}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
