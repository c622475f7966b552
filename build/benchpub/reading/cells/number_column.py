"""Reads the numbers of one column, which must agree on their decimal mark and are given one unit."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from decimal import Context, Decimal
from functools import cached_property
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from benchpub.reading.cells import numbers, units
from benchpub.reading.cells.margins import Kind, split_uncertainty
from benchpub.reading.cells.marks import bare_number
from benchpub.reading.cells.numbers import NumberParts
from benchpub.reading.cells.spelling import SpellingError, folded
from benchpub.study.rows import COST
from benchpub.study.tables import ColumnSpec
from benchpub.study.values import Number

_SHARES = ("value", "reported_rate")
_SCORES = (*_SHARES, "points", "max_points", "reported_low", "reported_high", "reported_stderr")
_COST_WORDS = ("credit", "credits", "tokens")
_FOUND = "the unit that the column shows"
_WITH_HOURS = re.compile(r"\d:\d\d:\d")
_FLOAT_DIGITS = Context(prec=15)

ANY_MEASURE = ColumnSpec("measure", "number", Number, "An imported measure.", unit=_FOUND, is_measure=True)
"""Describes a column whose unit is to be found from its header and its cells."""


class NumberCell(NamedTuple):
    """Holds a cell's number and, if it has them, the two ends of its uncertainty."""

    value: NumberParts
    kind: Kind | None = None
    ends: tuple[NumberParts, ...] = ()


class Spelled(NamedTuple):
    """Holds a cell's numbers in plain digits and in the column's unit."""

    value: str
    margin: str | None = None
    low: str | None = None
    high: str | None = None


def parse_cell(text: str) -> NumberCell | None:
    """Return a cell's number with its uncertainty, or None if it holds none."""
    if number := numbers.take_apart(text):
        return NumberCell(number)
    if not (split := split_uncertainty(bare_number(text))):
        return None
    value, low, high = map(numbers.take_apart, (split.value, split.low, split.high))
    if not (value and low and high) or (split.kind != "bounds" and (low.negative or high.negative)):
        return None
    # A unit that is written once, as in 12 ± 3 ms, holds for all parts.
    shared = value if value.unit else high
    if high.multiple and not value.multiple:
        value = replace(value, multiple=high.multiple)
    value, low, high = (
        part if part.unit or not shared.unit else replace(part, unit=shared.unit, sign=shared.sign)
        for part in (value, low, high)
    )
    return NumberCell(value, split.kind, (low, high))


class NumberColumn:
    """Works out a column's unit from all its distinct cells, and spells each in plain digits."""

    def __init__(
        self, distinct: pa.Array, header: str, column: ColumnSpec, cost_units: Collection[str]
    ) -> None:
        self.column, self.cost_units, self._header = column, cost_units, header
        self._is_plain = pc.match_substring_regex(distinct, numbers.PLAIN)
        self._is_ambiguous = pc.match_substring_regex(distinct, numbers.PLAIN_AMBIGUOUS)
        odd = distinct.filter(pc.invert(self._is_plain)).to_pylist()
        self._written = {text: cell for text in odd if (cell := parse_cell(text))}
        self.uncertain = {text for text, cell in self._written.items() if cell.kind}
        """The cells that give an error or an interval."""
        parts = [part for cell in self._written.values() for part in (cell.value, *cell.ends)]
        certain = distinct.filter(pc.and_not(self._is_plain, self._is_ambiguous))
        has_point = pc.match_substring(certain, ".").true_count > 0
        self.marks = frozenset(filter(None, (part.mark for part in parts))) | set("." * has_point)
        """The decimal marks that its numbers prove."""
        self._shows_hours = any(map(_WITH_HOURS.search, odd))
        self._beside = Counter(c.value.unit for c in self._written.values() if self._allows(c.value.unit))
        self._header_unit = self._unit_of_header()
        self.unit = self._choose_unit()
        # A measure declared without a unit would not show which unit its times were converted to.
        is_unitless = column.is_measure and column.unit is None
        self._time = None if column.unit == COST or is_unitless else units.time_unit(self.unit)
        self._header_power, self._unit_power = self._powers()

    def _unit_of_header(self) -> str | None:
        if self.column.unit == COST:
            return units.currency_of(self._header)
        if self.column.unit == _FOUND:
            return units.currency_of(units.without_basis(self._header)) or units.time_unit_of_header(
                self._header
            )
        is_own_name = self._header == self.column.name
        is_time = units.time_unit(self.column.unit) and not is_own_name
        return units.time_unit_of_header(self._header) if is_time else None

    def _choose_unit(self) -> str | None:
        """Choose the declared unit, or else the header's, the smallest unit of time, or the commonest."""
        if self.column.unit not in (COST, _FOUND, None):
            return self.column.unit
        times = [unit for unit in units.SECONDS if unit in self._beside]
        if "m" in self._beside and (times or re.search(r"(?i)time|duration|latency", self._header)):
            times = sorted([*times, "min"], key=units.SECONDS.__getitem__)
        return self._header_unit or next(iter([*times, *(u for u, _ in self._beside.most_common(1))]), None)

    def _powers(self) -> tuple[int, int]:
        """Return the powers of ten in which the header counts, and in which the values are wanted."""
        # A letter in another header may mean anything, as the M of mAP (M) does.
        is_amount = self.column.unit == COST or self.column.kind == "integer"
        is_amount |= self.column.unit == _FOUND and self.unit in units.CURRENCIES.values()
        stated = units.power_of(self._header, letters=is_amount)
        if self.column.unit == COST:
            wanted = {units.power_of(unit, letters=True) for unit in self.cost_units}
            return (stated, wanted.pop()) if len(wanted) == 1 else (stated, 0)
        if self.column.unit == _FOUND:
            return stated, 0 if stated else units.power_of(self._header, letters=True)
        if self.column.is_measure or is_amount:
            is_own_name = self._header == self.column.name
            return 0 if is_own_name else stated, units.power_of(self.column.unit or "", letters=True)
        return 0, units.power_of(self._header, letters=True)

    def plain(self, marks: frozenset[str], separator: str | None) -> pa.Array:
        """Mark the distinct cells that can be validated as they stand."""
        if (
            (self.unit == "%" and self._has_no_declared_unit)
            or (self.column.unit == COST and self._header_unit and self._contradicts_study(self._header_unit))
            or self._header_power
            or (self._time and self._unit_of_bare_time != self._time)
        ):
            return pa.repeat(False, len(self._is_plain))
        point_is_decimal = marks == {"."} or (not marks and separator not in (";", "\t"))
        return self._is_plain if point_is_decimal else pc.and_not(self._is_plain, self._is_ambiguous)

    def spell(self, text: str, marks: frozenset[str], separator: str | None) -> Spelled:
        cell = self._written.get(text) or parse_cell(text)
        if cell is None or any(
            part.unit and not self._allows(part.unit) for part in (cell.value, *cell.ends)
        ):
            raise SpellingError("is not a number.", "Write the number alone, or nothing if it is unknown.")
        value, *ends = (self._value(part, marks, separator) for part in (cell.value, *cell.ends))
        is_bare = self.unit == "%" and not cell.value.unit and self._has_no_declared_unit
        if is_bare and 0 < value <= 1 and self.column.name not in _SHARES:
            raise SpellingError("could be a share or a percentage, as others here are.", "Write them alike.")
        if cell.kind is None:
            return Spelled(f"{value:f}")
        if cell.kind == "margin":
            return Spelled(f"{value:f}", margin=f"{ends[0]:f}")
        low, high = ends if cell.kind == "bounds" else (value - ends[0], value + ends[1])
        if not low <= value <= high:
            raise SpellingError("has an interval that does not hold its value.", "Correct the cell.")
        return Spelled(f"{value:f}", low=f"{low:f}", high=f"{high:f}")

    def _value(self, number: NumberParts, marks: frozenset[str], separator: str | None) -> Decimal:
        is_result = self.column.is_measure or self.column.name in _SCORES
        if number.bracketed and is_result and number.unit not in units.CURRENCIES.values():
            fix = "Remove them, write a minus sign, or empty the cell if the value does not count."
            raise SpellingError("is in brackets, which could mark an estimate or a negative number.", fix)
        is_bytes = number.multiple == "B" and re.fullmatch("[kmgt]i?b", self.unit or "")
        if is_bytes or (number.multiple and number.power < self._unit_power - 3):
            raise SpellingError("mixes bytes and multiples with the rest of its column.", "Use one unit.")
        whole = self.column.kind == "integer" and not (number.multiple or self._header_power)
        value = number.value(numbers.decimal_mark(number, marks, separator, whole=whole))
        if number.multiple or self._header_power:
            value = value.scaleb((0 if number.multiple else self._header_power) - self._unit_power)
        if self._time and (number.unit in (None, "m") or number.unit in units.SECONDS):
            return self._converted_time(value, number, self._time)
        self._check_unit(number)
        return value.scaleb(-2) if number.unit == "%" and self.column.name in _SHARES else value

    def _converted_time(self, value: Decimal, number: NumberParts, wanted: str) -> Decimal:
        unit = "min" if number.unit == "m" else number.unit or self._unit_of_bare_time
        if unit is None:
            raise SpellingError(
                "has no unit, and the column's other times differ in theirs.", "Add its unit."
            )
        if number.is_short_clock and re.search(r"(?i)\bhh?:mm?\b(?!:)", self._header):
            unit = "min"
        elif number.is_short_clock and not (self._shows_hours or re.search(r"(?i)m(in)?:s", self._header)):
            fix = "Write it as 2m 3s or 0:02:03, or put (mm:ss) or (h:mm) in the header."
            raise SpellingError("could be minutes and seconds, or hours and minutes.", fix)
        if unit == wanted:
            return value
        return _FLOAT_DIGITS.divide(value * units.SECONDS[unit], units.SECONDS[wanted])

    @cached_property
    def _unit_of_bare_time(self) -> str | None:
        is_mixed = self.column.unit == _FOUND and len(self._beside) > 1
        return self._header_unit or (None if is_mixed else self._time)

    @cached_property
    def _has_no_declared_unit(self) -> bool:
        return not self.column.is_measure or self.column.unit == _FOUND

    def _allows(self, unit: str | None) -> bool:
        if unit is None or self.column.is_measure:
            # Any word is taken for a measure's unit here, so that the message can name the two.
            return unit is not None
        if unit == "%":
            return self.column.unit is None and self.column.kind == "number"
        if unit in units.CURRENCIES.values():
            return self.column.unit in (COST, None) and self.column.kind == "number"
        if self.column.unit == COST:
            declared = [word for name in self.cost_units for word in re.findall(r"\w+", folded(name))]
            return unit in (*_COST_WORDS, *(units.time_unit(word) or word for word in declared))
        return bool(units.time_unit(self.column.unit)) and (unit == "m" or unit in units.SECONDS)

    def _check_unit(self, number: NumberParts) -> None:
        unit, written = number.unit or self._header_unit, number.sign or number.unit or self._header_unit
        if unit is None or written is None:
            return
        if not self._has_no_declared_unit:
            if not units.same_unit(written, self.column.unit):
                declared = f"is counted in {self.column.unit}" if self.column.unit else "has no unit"
                fix = "Convert the values, or change the measure's `unit` in study.yml."
                raise SpellingError(f"is in {unit}, but the measure {self.column.name} {declared}.", fix)
        elif unit.rstrip("s") != (self.unit or "").rstrip("s") and not (
            self._header_unit and units.same_currency(written, self._header_unit)
        ):
            fix = "Convert them to one unit. Where experiments differ in unit, write numbers alone."
            raise SpellingError(f"is in {unit}, but the column is otherwise in {self.unit}.", fix)
        elif self.column.unit == COST and self._contradicts_study(self._header_unit or written):
            fix = "Convert the costs, or change `unit` in study.yml."
            raise SpellingError(f"is in {unit}, but the study counts in {', '.join(self.cost_units)}.", fix)

    def _contradicts_study(self, unit: str) -> bool:
        if unit == self._header_unit and unit in ("USD", "JPY") and unit.lower() not in folded(self._header):
            unit = "$" if unit == "USD" else "¥"
        declared = [units.currency_of(name) for name in self.cost_units]
        return bool(declared) and all(name and not units.same_currency(unit, name) for name in declared)
