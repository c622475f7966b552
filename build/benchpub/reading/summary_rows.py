"""Leaves out the rows that sum up others, such as Total or Mean, which would otherwise count as runs.

A study's tables and imported tables follow this one rule. A label alone never removes a row that could be a
run, since a model may be called Mean: the row's numbers must also follow from the other rows.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median, pstdev, stdev

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchpub.reading.cells.numbers import take_apart
from benchpub.reading.cells.spelling import MISSING, folded
from benchpub.reading.cells.words import spell_boolean
from benchpub.reading.formats.sheet import Sheet
from benchpub.reading.wording import quoted
from benchpub.study.encoded import EncodedColumn
from benchpub.study.problems import Problems

Statistic = Callable[[Sequence[float]], float]
_STATISTICS: dict[str, tuple[Statistic, ...]] = {
    # A row of totals often holds the sum of the costs beside the mean of the scores.
    r"(grand |sub-?)?totals?( costs?| spend)?|sum|overall|all models": (sum, fmean),
    r"(overall |all models )?(average|avg|mean)( (of|across) .*)?": (fmean,),
    r"median": (median,),
    r"std\.?( ?dev)?|stdev|sd|standard deviation": (stdev, pstdev),
}
_LABEL_END = r"\.?( ?\(.*\))?:?"
_SUBTOTAL = r"(.+?) (?:sub-?)?total"
_LABEL = rf"(?i)^(({'|'.join(_STATISTICS)}){_LABEL_END}|{_SUBTOTAL})$"
_NO_MODEL = {*MISSING, "all", "all models"}
_ROUNDING = 0.01
_MOST_CHECKED = 200
"""Of the rows with one label, this many are held to the other rows."""


@dataclass(frozen=True)
class RunColumns:
    """Says which headers of a table tell a run from a summary."""

    model: str | None = None
    run: str | None = None
    required: Collection[str] = ()
    """A row that leaves one of these empty cannot be a measurement."""


def without_summary_rows(
    sheet: Sheet, columns: RunColumns, is_known: Callable[[str], bool], problems: Problems
) -> Sheet:
    """Return the sheet without its summaries, and report each row that could be one.

    `is_known` says whether something else shows a run's id, or failing that a label, to be real.
    """
    finder = _SummaryFinder(sheet, columns)
    left_out = []
    for (header, label), rows in finder.labelled.items():
        summaries = [row for row in rows if finder.is_incomplete(row, header)]
        if others := sorted(set(rows) - set(summaries)):
            ids = [finder.cell(row, columns.run) for row in others]
            if any(map(is_known, {name or label for name in ids})):
                _report_doubt(sheet, others[0], header, problems, is_run=True, model=columns.model)
            elif all(finder.follows_from_others(row, header) for row in others[:_MOST_CHECKED]):
                summaries += others
            else:
                _report_doubt(sheet, others[0], header, problems, is_run=all(ids), model=columns.model)
        for row in summaries:
            message = f"The row {quoted(label)} was left out as a summary of other rows."
            problems.note("totals", sheet.place(row, header), message)
        left_out += summaries
    return sheet.take(np.delete(np.arange(len(sheet.lines)), left_out)) if left_out else sheet


def _report_doubt(
    sheet: Sheet, row: int, header: str, problems: Problems, *, is_run: bool, model: str | None
) -> None:
    label, place = quoted(sheet.columns[header][row]), sheet.place(row, header)
    if not is_run:
        message = f"The row {label} could be a summary of the others or a measurement."
        problems.error("totals", place, message, "Remove a summary; give a run its id in a column `run`.")
    elif header == model:
        message = f"The row {label} counts as a run, though its model is named like a summary."
        problems.warn("totals", place, message, "If it sums up other rows, remove it.")


class _SummaryFinder:
    def __init__(self, sheet: Sheet, columns: RunColumns) -> None:
        self._sheet, self._columns = sheet, columns
        self.labelled: dict[tuple[str, str], list[int]] = {}
        """This holds the rows that read like a summary, by the header and the text of their label."""
        found = dict(self._labels())
        if len(found) < len(sheet.lines):
            for row, header in sorted(found.items()):
                self.labelled.setdefault((header, self.cell(row, header)), []).append(row)

    def cell(self, row: int, header: str | None) -> str:
        return (self._sheet.columns[header][row] or "") if header else ""

    def _labels(self) -> Iterator[tuple[int, str]]:
        """Yield each row whose label is its model, or its first cell where it names no model."""
        columns, model = self._sheet.columns, self._columns.model
        unseen = np.ones(len(self._sheet.lines), bool)
        for header, cells in columns.items():
            for row in self._rows_with_label(cells):
                if unseen[row] and header != model and self._names_no_model(row, header):
                    yield row, header
            unseen &= cells.is_empty()
            if not unseen.any():
                break
        if model:
            yield from ((row, model) for row in self._rows_with_label(columns[model]))

    @staticmethod
    def _rows_with_label(cells: EncodedColumn) -> list[int]:
        names = cells.distinct
        labels = [
            label
            for label in names.filter(pc.match_substring_regex(names, _LABEL)).to_pylist()
            if _statistics(label) or names.index(_subtotalled(label)).as_py() >= 0
        ]
        return np.flatnonzero(cells.where(pc.is_in(names, pa.array(labels)))).tolist() if labels else []

    def _names_no_model(self, row: int, header: str) -> bool:
        if self._columns.model:
            model = self.cell(row, self._columns.model)
            return not model or folded(model) in _NO_MODEL
        others = (self.cell(row, other) for other in self._sheet.columns if other != header)
        return not any(cell[:1].isalpha() for cell in others)

    def is_incomplete(self, row: int, header: str) -> bool:
        """Return whether the row lacks what every measurement has, or holds nothing but its label."""
        if not all(self.cell(row, required) for required in self._columns.required):
            return True
        return not any(self.cell(row, other) for other in self._sheet.columns if other != header)

    def follows_from_others(self, row: int, header: str) -> bool:
        """Return whether most of the row's numbers are the statistic, of other rows, that its label names."""
        headers = list(self._sheet.columns)
        # What stands before the label is a rank or an id.
        after = [each for each in headers[headers.index(header) + 1 :] if each != self._columns.run]
        stated = [each for each in after if take_apart(self.cell(row, each))]
        statistics = _statistics(self.cell(row, header)) or (sum, fmean)
        for rows in self._groups(row, header):
            results = [self._agrees(row, each, rows, statistics) for each in stated]
            if results.count(True) > results.count(False):
                return True
        return False

    def _groups(self, row: int, header: str) -> Iterator[list[int]]:
        """Yield the sets of rows that the row might sum up."""
        label, is_plain = self.cell(row, header), self._is_plain
        every = np.flatnonzero(is_plain).tolist()
        if not _statistics(label):
            every = [at for at in every if self._texts[header][at] == _subtotalled(label)]
        # A summary of one experiment, or of one metric, names it as its rows do.
        alike = every
        for cells in self._texts.values():
            if cells[row] and not take_apart(cells[row]):
                alike = [at for at in alike if cells[at] == cells[row]] or alike
        # The rows of a block end at the next summary, or at the same label where several stand together.
        same = self.labelled[header, label]
        for ends in (np.flatnonzero(~is_plain).tolist(), same):
            start = max((at for at in ends if at < row), default=-1)
            end = min((at for at in ends if at > row), default=len(is_plain))
            yield [at for at in alike if start < at < row]
            yield [at for at in alike if row < at < end]
        yield from (alike, every)

    def _agrees(
        self, row: int, header: str, rows: Sequence[int], statistics: Sequence[Statistic]
    ) -> bool | None:
        """Return whether a cell is a statistic of its column, or None where the column cannot show that."""
        cells, written = self._texts[header], take_apart(self.cell(row, header))
        assert written
        stated = written.value(written.mark or self._mark)
        numbers = {cell: self._number(cell) for cell in {cells[at] for at in rows} if cell}
        values = [value for at in rows if (value := numbers.get(cells[at])) is not None]
        # Such a column holds a condition, such as the number of shots, that a real run would share.
        if not values or (len(values) > 1 and set(values) == {float(stated)}):
            return None
        places = -int(stated.as_tuple().exponent)
        slack = max(0.5 * 10**-places if places > 0 else 0, min(0.5, _ROUNDING * abs(float(stated))))
        usable = statistics if len(values) > 1 else [each for each in statistics if each is sum]
        return any(abs(statistic(values) - float(stated)) <= slack + 1e-9 for statistic in usable)

    def _number(self, cell: str) -> float | None:
        if written := take_apart(cell):
            return float(written.value(written.mark or self._mark))
        return {"true": 1.0, "false": 0.0}.get(spell_boolean(cell) or "")

    @property
    def _mark(self) -> str:
        return "," if self._sheet.separator == ";" else "."

    @cached_property
    def _texts(self) -> dict[str, list[str]]:
        return {
            header: [cell or "" for cell in cells.to_pylist()]
            for header, cells in self._sheet.columns.items()
        }

    @cached_property
    def _is_plain(self) -> np.ndarray:
        is_plain = np.ones(len(self._sheet.lines), bool)
        is_plain[[row for rows in self.labelled.values() for row in rows]] = False
        return is_plain


def _statistics(label: str) -> tuple[Statistic, ...]:
    named = (each for words, each in _STATISTICS.items() if re.fullmatch(f"(?i)({words}){_LABEL_END}", label))
    return next(named, ())


def _subtotalled(label: str) -> str:
    """Return `A` for the label `A Total`."""
    match = re.fullmatch(f"(?i){_SUBTOTAL}", label)
    return match[1] if match else label
