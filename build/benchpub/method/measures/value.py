"""Defines a value: a number in a unit with all that limits it, or the reason why it is unknown."""

from fractions import Fraction
from typing import Literal, NamedTuple

from benchpub.method import display
from benchpub.study.derived_rows import ValueSource

CURRENCY_SIGNS = {"USD": "$", "$": "$", "EUR": "€", "€": "€", "GBP": "£", "£": "£"}
_WITHOUT_A_WORD = {"", "%", *CURRENCY_SIGNS}


class Unit(NamedTuple):
    """Says what numbers are counted in, and writes them out."""

    name: str = ""
    style: Literal["amount", "count", "duration", "rate"] = "amount"
    """An amount is written with its unit's name, and a count without. A rate runs from 0 to 1."""
    maximum: Fraction | None = None
    """A rate reads as so many points of this maximum, and without one, or with 100, as a percentage."""

    @property
    def sign(self) -> str:
        return CURRENCY_SIGNS.get(self.name, "")

    @property
    def published_name(self) -> str:
        """The unit of a figure's value in the download."""
        return "rate" if self.style == "rate" else self.name

    @property
    def heading(self) -> str | None:
        """The unit for a column's heading, where `bare` leaves it out of the cells."""
        return self.name if self.style == "amount" and self.name not in _WITHOUT_A_WORD else None

    @property
    def in_percent(self) -> bool:
        """Whether its numbers are written as percentages."""
        return self.maximum in (None, 100) if self.style == "rate" else self.name == "%"

    def digits(self, number: Fraction | None) -> str:
        """Write the number alone, as in a formula."""
        if self.style != "amount":
            return self.bare(number)
        return display.number(number, least_decimals=2 if self.sign else 0)

    def bare(self, number: Fraction | None) -> str:
        """Write the number with any sign, but without the name that a heading gives."""
        name, style, _ = self
        if number is None or style == "count":
            return display.number(number)
        if style == "duration":
            return display.duration(number)
        if style == "amount":
            sign = CURRENCY_SIGNS.get(name)
            digits = display.number(number, least_decimals=2 if sign else 0)
            if sign:
                return f"-{sign}{digits[1:]}" if digits[0] == "-" else sign + digits
            return f"{digits}%" if name == "%" else digits
        if self.maximum is None:
            return display.percent(number)
        return display.share_of(number, self.maximum)

    def show(self, number: Fraction | None) -> str:
        """Write the number as it stands in a sentence, such as "$1.50" or "990 ms"."""
        text = self.bare(number)
        return display.with_unit(text, self.name) if number is not None and self.heading else text

    def gap(self, number: Fraction | None) -> str:
        """Write a difference between two numbers. That of two percentages is in percentage points."""
        if number is None or (self.style != "rate" and self.name != "%"):
            return self.show(number)
        if self.maximum == 1:
            return display.number(number)
        points = number * (self.maximum or 100) if self.style == "rate" else number
        return display.with_unit(display.number(points), "percentage points" if self.in_percent else "points")


class Value(NamedTuple):
    """Holds one measure of one run, or a statistic of several."""

    number: Fraction | None
    unit: Unit
    source: ValueSource | None = None
    reason: str | None = None
    """Why the number is unknown."""
    at_least: bool = False
    """Whether the number is only a lower bound."""
    covers: str | None = None
    """Set where some tasks or runs have no value, as in "498 of 500"."""
    tasks: int | None = None
    """The number of tasks that the value rests on."""
    counts_passes: bool = False
    """Whether it is the share of those tasks that passed."""
    interval: tuple[float, float] | None = None
    standard_error: float | None = None
    """A publisher's."""

    @property
    def complete(self) -> bool:
        """Whether the value is fully known. If not, it is plotted apart and never named best."""
        return self.number is not None and not self.at_least and not self.covers

    @property
    def is_limited(self) -> bool:
        """Whether the number cannot stand alone, since it is a bound, has gaps or is an estimate."""
        return self.at_least or bool(self.covers) or self.source == "estimated"

    @property
    def estimated(self) -> bool:
        return self.source == "estimated"

    @property
    def reported(self) -> bool:
        return self.source == "reported"

    @property
    def per_task(self) -> Fraction | None:
        return self.number / self.tasks if self.number is not None and self.tasks else None

    @property
    def span(self) -> str | None:
        """Its interval, as in "61.0% to 79.9%"."""
        if not self.interval:
            return None
        unit = self.unit
        if unit.maximum is None or unit.in_percent:
            return " to ".join(unit.bare(Fraction(end)) for end in self.interval)
        return " to ".join(display.number(Fraction(end) * unit.maximum) for end in self.interval)

    @property
    def interval_note(self) -> str | None:
        return self.interval and f"95% interval {self.span}"

    @property
    def limits(self) -> str:
        """What stands in brackets after the number."""
        return ", ".join(filter(None, (self.covers, "estimated"))) if self.estimated else self.covers or ""

    def __str__(self) -> str:
        text = self.unit.show(self.number)
        if not self.is_limited:
            return text
        text = "at least " * self.at_least + text
        return f"{text} ({self.limits})" if self.covers or self.estimated else text
