"""Finds which way each result of a table runs, from the author, the file, its name and the ranks."""

import re
from collections import Counter
from functools import cached_property
from pathlib import PurePath

import numpy as np

from benchpub.importers.table import header_meaning as meaning
from benchpub.importers.table.columns import Numbers, matching
from benchpub.importers.table.reshaped import ReshapedTable
from benchpub.importers.table.roles import ColumnRoles
from benchpub.reading.directions import direction_of
from benchpub.study.measures import Direction

DIRECTED = ("higher", "lower")
_TELLING_ORDER = 5
"""Fewer values than this are often in order by chance."""
_MOSTLY = 0.85
"""The share of rows that must be in order for a table to seem sorted by a column."""
_FOLLOWS = 0.97
"""A rank column may be a little out of step, as where ranks allow for intervals."""
_RELATED = 0.5
"""From this rank correlation on, two results are taken to measure much the same."""
_TRIES = re.compile(r"(.+)@(\d+)")
_THROUGHPUT = r"(?i)\d ?([kmgt]i?b|it|ops?|req|tok|tokens)/s(ec)?$"
_TWO_SUBJECTS = re.compile(r"(?i)\b(and|cost)\b|[&+]")


class Directions:
    """Weighs the evidence on whether higher or lower is better for each column."""

    def __init__(self, plan: ColumnRoles, reshaped: ReshapedTable) -> None:
        self._plan, self._reshaped, self._numbers = plan, reshaped, plan.columns.numbers

    @property
    def has_many_rows(self) -> bool:
        return len(self._rows) >= _TELLING_ORDER

    def _named(self, header: str) -> Direction | None:
        """Give the direction that the author, the file or a well-known name gives."""
        if header in self._plan.lower or header in self._plan.higher:
            return "lower" if header in self._plan.lower else "higher"
        # Under the title Error rate, a column named after a benchmark may hold its errors.
        if meaning.names_benchmark(header) and self._by_caption(header) == "lower":
            return "unknown"
        return self._reshaped.metrics.get(header) or meaning.named_direction(header)

    def stated(self, header: str) -> Direction | None:
        """Give the direction of a name, or failing that of an average's parts. Nothing is assumed."""
        if (stated := self._named(header)) or header not in self._plan.averages:
            return stated
        parts = self._plan.averages[header].parts
        votes = Counter(
            self._named(part) or ("higher" if meaning.names_score(part) else None) for part in parts
        )
        # One part called Distance, among many unknown ones, does not make an average of errors.
        is_lower = votes["lower"] > votes["higher"] and 2 * votes["lower"] >= votes.total()
        return "lower" if is_lower else "higher" if votes["higher"] > votes["lower"] else None

    def of(self, header: str) -> Direction:
        """Give the direction in which a result is ranked. A part runs as its average does."""
        plan, stated = self._plan, self.stated(header)
        if (average := self.average_over(header)) and header not in (*plan.lower, *plan.higher):
            return self.stated(average) or self._by_caption(average) or "higher"
        if stated in DIRECTED:
            return stated
        if meaning.is_overall(header) and not stated and (captioned := self._by_caption(header)):
            return captioned
        if header in plan.scores or header == self._reshaped.measured:
            return "higher"
        if stated or self._reshaped.measured:
            return "unknown"
        # Beside a median or a minimum, a mean is of repeated measurements, which are often times.
        is_statistic = meaning.is_statistic(header) and sum(map(meaning.is_statistic, plan.cells)) > 1
        is_score = not is_statistic and (
            meaning.names_score(header) or meaning.names_role(header, "passed") or header in plan.averages
        )
        if (
            is_score
            or self.grows_with_tries(header)
            or (header in self._reshaped.metrics and self._reshaped.holds_scores)
        ):
            return "higher"
        return (self.has_many_rows and self.by_rank(header)) or "unknown"

    def suggested(self, header: str, known: str | None = None) -> Direction | None:
        """Give the direction that the table itself shows, also by going with or against a `known` result."""
        if not matching(self._plan.cells[header], _THROUGHPUT).false_count:
            return "higher"
        follows = None
        if known and self.has_many_rows:
            agreement = rank_correlation(self._numbers(known), self._numbers(header))
            if abs(agreement) >= _RELATED:
                follows = "higher" if (agreement > 0) == (self.of(known) == "higher") else "lower"
        shown = self.by_rank(header) or self._by_caption(header) or self.by_order(header)
        if shown:
            return shown if follows in (None, shown) else None
        # Going against a result is too little: a model's size goes against its errors.
        return "higher" if known and follows == "higher" == self.of(known) else None

    def _by_caption(self, header: str) -> Direction | None:
        """Give the direction of what stands above a column, such as the heading Word error rate."""
        if self._plan.is_saved and header in self._plan.scores:
            return None
        sheet = self._reshaped.sheet
        for text in (*sheet.captions.get(header, ()), PurePath(sheet.file).stem):
            may_name_it = not (meaning.says(header, "score") or _TWO_SUBJECTS.search(text.replace("_", " ")))
            if (may_name_it or "better" in text) and (direction := direction_of(text)) in DIRECTED:
                return direction
        return None

    def grows_with_tries(self, header: str) -> bool:
        """Tell whether a column is like `x@1` beside an `x@5` that is never less, as successes are."""
        if not (own := _TRIES.fullmatch(header)) or meaning.says(header, "bad"):
            return False
        alike = {int(m[2]): m[0] for m in map(_TRIES.fullmatch, self._plan.cells) if m and m[1] == own[1]}
        steps = np.diff([self._numbers(alike[tries]) for tries in sorted(alike)], axis=0)
        return bool(1 in alike and (steps > 0).any() and not (steps < 0).any())

    def average_over(self, header: str) -> str | None:
        """Return the average of which a column is a part."""
        return next((name for name, average in self._plan.averages.items() if header in average.parts), None)

    @cached_property
    def _rows(self) -> np.ndarray:
        """The rows of the table's largest ranking."""
        groups = self._plan.columns.groups(self._plan.ranking_keys)[0]
        return np.flatnonzero(groups == np.bincount(groups).argmax())

    @cached_property
    def _ranks(self) -> Numbers | None:
        found = [header for header in self._plan.cells if meaning.names_rank(header)]
        return next((self._numbers(h)[self._rows] for h in found if self._plan.columns.is_numeric(h)), None)

    def agreement(self, header: str) -> float:
        """Give 1 where the first ranks have the highest values, and -1 where they have the lowest."""
        return 0 if self._ranks is None else -rank_correlation(self._ranks, self._numbers(header)[self._rows])

    def by_rank(self, header: str) -> Direction | None:
        agreement = self.agreement(header)
        return None if abs(agreement) < _FOLLOWS else "higher" if agreement > 0 else "lower"

    def is_ranked_by(self, header: str) -> bool:
        """Tell whether the ranks follow a column, in a direction that nothing else rules out."""
        return (shown := self.by_rank(header)) is not None and self.stated(header) in (shown, None, "unknown")

    def by_order(self, header: str) -> Direction | None:
        """Give the direction in which the rows are sorted, supposing that the best comes first."""
        values = self._numbers(header)[self._rows]
        steps = np.sign(np.diff(values[~np.isnan(values)]))
        if np.count_nonzero(steps) + 1 < _TELLING_ORDER or len(set(steps) - {0}) != 1:
            return None
        return "higher" if steps.sum() < 0 else "lower"

    def is_mostly_in_order(self, header: str) -> bool:
        values = self._numbers(header)[self._rows]
        steps = np.diff(values[~np.isnan(values)])
        is_varied = np.count_nonzero(steps) + 1 >= _TELLING_ORDER
        return bool(is_varied and max((steps >= 0).mean(), (steps <= 0).mean()) >= _MOSTLY)


def rank_correlation(one: Numbers, other: Numbers) -> float:
    known = ~(np.isnan(one) | np.isnan(other))
    ranks = [np.unique(values[known], return_inverse=True)[1] for values in (one, other)]
    return float(np.corrcoef(ranks[0], ranks[1])[0, 1]) if all(each.any() for each in ranks) else 0
