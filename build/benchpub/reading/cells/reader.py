"""Types a sheet's columns. Each distinct cell is respelled and validated once."""

import datetime as dt
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import TypeAdapter, ValidationError

from benchpub.reading.cells import dates, words
from benchpub.reading.cells.marks import bare_number
from benchpub.reading.cells.number_column import NumberColumn, Spelled
from benchpub.reading.cells.spelling import MISSING, SpellingError, folded, refuse_spreadsheet_error
from benchpub.reading.formats.sheet import Sheet
from benchpub.reading.wording import complaint, quoted
from benchpub.study.encoded import Codes, with_null
from benchpub.study.loaded import Indices
from benchpub.study.problems import Place, Problem, Problems
from benchpub.study.tables import ARROW_TYPES, ColumnSpec

Spell = Callable[[str], str | None]
Faults = dict[int, tuple[str, str | None]]
"""For each bad distinct cell, a message and a likely fix."""
_PLAIN_TEXT = r"^([ -.0-~]*|[ -~]{5,})$"
"""ASCII that is not n/a."""
_PLAIN_MOMENT = r"^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{1,6})?Z?$"


@dataclass(frozen=True)
class TypedColumn:
    """Holds a column's typed values, once for each distinct cell as it was written."""

    by_cell: pa.Array
    """The value of each distinct cell, and last that of an empty one."""
    codes: Codes
    """For each row, its position in `by_cell`."""
    places: Indices | None = None
    """The decimal places written in each distinct cell."""
    unit: str | None = None
    """What the numbers are counted in: a currency, a unit of time, a word or %."""
    margin: "TypedColumn | None" = None
    """What stood after ±. The cell does not say whether that is a standard error or half an interval."""
    low: "TypedColumn | None" = None
    high: "TypedColumn | None" = None

    @cached_property
    def values(self) -> pa.Array:
        """The value in each row."""
        return self.by_cell.take(self.codes)

    @property
    def decimals(self) -> Indices | None:
        """The decimal places written in each row."""
        return None if self.places is None else self.places.take(self.codes)


class CellReader:
    """Reads columns together, because one column can show how the numbers or dates of another are written."""

    def __init__(
        self,
        sheet: Sheet,
        columns: Mapping[str, ColumnSpec],
        problems: Problems,
        units: Collection[str] = (),
        *,
        exact_text: bool = False,
        uncertain: Collection[str] = (),
    ) -> None:
        """Prepare to read the headers in `columns`. `units` are the study's cost units.

        Under the `uncertain` headers, a cell may give an error or an interval beside its value.
        """
        self.sheet, self.columns, self.problems = sheet, columns, problems
        self.exact_text, self.uncertain = exact_text, uncertain
        self._with_errors: dict[tuple[str, str], Spelled] = {}
        self.numbers = {
            header: NumberColumn(self.sheet.columns[header].distinct, header, column, units)
            for header, column in columns.items()
            if column.kind in ("number", "integer")
        }

    def read(self, header: str) -> TypedColumn:
        column, cells = self.columns[header], self.sheet.columns[header]
        if header in self.sheet.nested:
            place = Place(self.sheet.file, self.sheet.nested[header], header)
            self.problems.error("value", place, "Expected a single value, but found a list or an object.")
            return TypedColumn(pa.nulls(len(cells.distinct) + 1, ARROW_TYPES[column.kind]), cells.codes)
        faults: Faults = {}
        spelled = _respelled(cells.distinct, *self._speller(header), faults)
        values = _validated(spelled, cells.distinct, column, faults)
        self._report(header, faults, values)
        values = pa.concat_arrays([values, pa.array([column.default], values.type)])
        if column.kind != "number":
            return TypedColumn(values, cells.codes)
        unit = self.numbers[header].unit
        return TypedColumn(values, cells.codes, _places(spelled), unit, **self._uncertainty(header, faults))

    def _uncertainty(self, header: str, faults: Faults) -> dict[str, TypedColumn]:
        numbers, cells = self.numbers[header], self.sheet.columns[header]
        if not numbers.uncertain:
            return {}
        spelled = [
            None if code in faults else self._with_errors.pop((header, text), None)
            for code, text in enumerate(cells.distinct.to_pylist())
        ]
        parts = {
            name: pa.array([cell and getattr(cell, name) for cell in spelled], pa.string())
            for name in ("margin", "low", "high")
        }
        return {
            name: TypedColumn(with_null(part.cast(pa.float64())), cells.codes, _places(part))
            for name, part in parts.items()
            if part.null_count < len(part)
        }

    def _number(self, header: str, text: str) -> Spelled:
        numbers = self.numbers[header]
        if text in numbers.uncertain and header not in self.uncertain:
            fix = "Write the value alone. An error or an interval needs columns of its own."
            raise SpellingError("holds more than one number.", fix)
        spelled = numbers.spell(text, numbers.marks or self._marks, self.sheet.separator)
        if text in numbers.uncertain:
            self._with_errors[header, text] = spelled
        return spelled

    @cached_property
    def _marks(self) -> frozenset[str]:
        return frozenset[str]().union(*(numbers.marks for numbers in self.numbers.values()))

    def _speller(self, header: str) -> tuple[Spell, pa.Array]:
        """Return a function that respells a cell, and a mask of the distinct cells that need none."""
        column, distinct = self.columns[header], self.sheet.columns[header].distinct
        none = pa.repeat(False, len(distinct))
        if numbers := self.numbers.get(header):
            plain = numbers.plain(numbers.marks or self._marks, self.sheet.separator)
            return _unless_missing(lambda text: self._number(header, text).value), plain
        if column.kind == "date":
            return _unless_missing(lambda text: dates.day_of(self._moment(text)).isoformat()), none
        if column.kind == "datetime":
            plain = pc.match_substring_regex(distinct, _PLAIN_MOMENT)
            return _unless_missing(lambda text: self._moment(text).isoformat()), plain
        if column.kind == "boolean":
            return words.spell_boolean, none
        if column.choices:
            return partial(words.spell_choice, column=column), none
        plain = pc.invert(none) if self.exact_text else pc.match_substring_regex(distinct, _PLAIN_TEXT)
        return partial(words.spell_text, column=column), plain

    def _moment(self, text: str) -> dt.datetime:
        return dates.read_moment(text, self._date_orders)

    @cached_property
    def _date_orders(self) -> frozenset[dates.Order]:
        headers = [header for header, column in self.columns.items() if column.kind in ("date", "datetime")]
        return dates.proven_orders(
            text for h in headers for text in self.sheet.columns[h].distinct.to_pylist()
        )

    def _report(self, header: str, faults: Faults, values: pa.Array) -> None:
        """Report the rows of the bad distinct cells, and those that lack a required value."""
        cells, required = self.sheet.columns[header], self.columns[header].required
        if not faults and not (required and (values.null_count or cells.null_count)):
            return
        bad = np.isin(cells.codes, list(faults))
        self._add("value", header, np.flatnonzero(bad), lambda row: faults[cells.codes[row]])
        if required:
            empty = np.flatnonzero(cells.by_row(values.is_null(), True) & ~bad)
            self._add(
                "empty-cell", header, empty, lambda _: ("A value is required here, but it is empty.", None)
            )

    def _add(
        self, kind: str, header: str, rows: Indices, describe: Callable[[int], tuple[str, str | None]]
    ) -> None:
        self.problems.add_many(
            len(rows), lambda n: Problem("error", kind, self.sheet.place(rows[n], header), *describe(rows[n]))
        )


def _places(spelled: pa.Array) -> Indices:
    """Count the decimal places of numbers in plain digits, and add none for an empty cell."""
    spelled = with_null(spelled).fill_null("")
    point, length = pc.find_substring(spelled, ".").to_numpy(), pc.binary_length(spelled).to_numpy()
    return np.where(point < 0, 0, length - point - 1).astype(np.int64)


def _unless_missing(spell: Spell) -> Spell:
    def spell_present(text: str) -> str | None:
        refuse_spreadsheet_error(text)
        return None if folded(text if text[-1:].isdigit() else bare_number(text)) in MISSING else spell(text)

    return spell_present


def _respelled(distinct: pa.Array, spell: Spell, plain: pa.Array, faults: Faults) -> pa.Array:
    odd = pc.invert(plain)
    spelled: list[str | None] = []
    for code, text in zip(pc.indices_nonzero(odd).to_pylist(), distinct.filter(odd).to_pylist(), strict=True):
        try:
            spelled.append(spell(text))
        except SpellingError as error:
            faults[code] = (f"{quoted(text)} {error.message}", error.fix)
            spelled.append(None)
    return pc.replace_with_mask(distinct, odd, pa.array(spelled, pa.string())) if spelled else distinct


def _validated(spelled: pa.Array, written: pa.Array, column: ColumnSpec, faults: Faults) -> pa.Array:
    texts, adapter = spelled.to_pylist(), _adapter(column.annotation)
    try:
        values = adapter.validate_python(texts)
    except ValidationError as failure:
        for error in failure.errors(include_url=False):
            code = int(error["loc"][0])
            faults[code] = complaint(error, written[code].as_py())
            texts[code] = None
        values = adapter.validate_python(texts)
    return pa.array(values, ARROW_TYPES[column.kind])


@cache
def _adapter(annotation: Any) -> TypeAdapter[list[Any]]:
    return TypeAdapter(list[annotation | None])
