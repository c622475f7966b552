"""Writes out the arithmetic behind a figure, with terms that give the result as it is shown."""

from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from benchpub.method import display
from benchpub.method.exact import total
from benchpub.method.measures.value import Unit

SPELT_OUT_UP_TO = 12
SIGNIFICANT_DIGITS = range(6, 18)


def sum_formula(terms: Sequence[Fraction], unit: Unit) -> str:
    if len(terms) > SPELT_OUT_UP_TO:
        return f"The sum of {len(terms):,} values"
    return " + ".join(_written_terms(terms, unit, lambda found: unit.bare(total(found))))


def mean_formula(terms: Sequence[Fraction], unit: Unit) -> str:
    n = len(terms)
    if n < 2:
        return "The one value"
    summed = [total(terms)] if n > SPELT_OUT_UP_TO else terms
    written = " + ".join(_written_terms(summed, unit, lambda found: unit.bare(total(found) / n)))
    return (
        f"({written}) / {n:,}"
        if summed is terms
        else f"{written} / {n:,}: the sum of the values, over their number"
    )


def gap_formula(low: Fraction, high: Fraction, unit: Unit) -> str:
    return " − ".join(_written_terms([high, low], unit, lambda found: unit.gap(found[0] - found[1])))


def share_formula(low: Fraction, high: Fraction, base: Fraction, unit: Unit) -> str:
    """Write the gap between two means as a share of `base`, which is one of them."""
    terms = _written_terms([high, low, base], unit, lambda t: display.percent((t[0] - t[1]) / t[2]))
    return "({} − {}) / {}".format(*terms)


def _written_terms(
    terms: Sequence[Fraction], unit: Unit, result: Callable[[Sequence[Fraction]], str]
) -> list[str]:
    """Write the terms with enough digits to give the same `result` as the exact ones."""
    scale = (unit.maximum or 100) if unit.style == "rate" else 1
    ending = "%" if unit.in_percent else " s" if unit.style == "duration" else ""
    scaled, wanted = [term * scale for term in terms], result(terms)
    for digits in SIGNIFICANT_DIGITS:
        rounded = [_rounded(term, digits) for term in scaled]
        if result([Fraction(term) / scale for term in rounded]) == wanted:
            return [_decimal(term, 2 if unit.sign else 0) + ending for term in rounded]
    # The result lies exactly on a boundary of rounding, which no decimal form of a term such as 1/3 reaches.
    return [f"({term}){ending}" if term.denominator > 1 else f"{term}{ending}" for term in scaled]


def _rounded(term: Fraction, digits: int) -> Decimal:
    """Round to so many significant digits, but keep every whole one."""
    whole = len(str(abs(int(term))))
    return Context(max(digits, whole + 2), ROUND_HALF_UP).divide(term.numerator, term.denominator)


def _decimal(term: Decimal, least_decimals: int) -> str:
    whole, _, part = f"{term:,f}".partition(".")
    part = part.rstrip("0").ljust(least_decimals, "0")
    return f"{whole}.{part}" if part else whole
