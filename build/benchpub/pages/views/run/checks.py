"""Tabulates one run's verdicts on one rubric: a column for each assessment and step, and their detail."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import compress
from operator import getitem
from typing import TypeVar

import numpy as np
from markupsafe import Markup

from benchpub.method.exact import exact_or_none
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.value import Unit
from benchpub.method.scoring.outcomes import Outcome, marks_for, positions
from benchpub.method.scoring.score import Scoring
from benchpub.method.scoring.scorecards import Scorecard
from benchpub.method.scoring.tallies import outcome_grid
from benchpub.pages.tables.cells import amount_cell
from benchpub.pages.tables.check_cells import check_columns, verdict_cells
from benchpub.pages.tables.table import UNKNOWN, Cell, PageTable, heading, rendered, rows_of, table_parts
from benchpub.pages.templating import concatenated
from benchpub.pages.views.run.check_details import CheckDetails, card_name

T = TypeVar("T")

KIND = "bp-verdicts"
NO_RESULT = (Outcome.UNTESTED, Outcome.UNKNOWN)
MOST_WITHOUT_RESULT = 50
MOST_BARE_ROWS = 1000
IDS_IN_A_ROW = 100


class CheckRows:
    """Makes the tables of one rubric. Most of each row is the same for every run, and is made once."""

    def __init__(self, scoring: Scoring, measures: Sequence[Measure], declared: Sequence[str]) -> None:
        self.scoring, self.measures = scoring, measures
        self._details = CheckDetails(scoring, measures, declared)
        self._title = "Checks" if scoring.unnamed else f"Checks of {scoring.rubric.name}"
        self._checks = scoring.rubric.checks
        self._rows: list[Sequence[Markup]] = [()] * len(Outcome)
        """For each outcome that a run has had, every check's whole row."""

    @cached_property
    def _opening(self) -> tuple[Markup, list[list[Markup]]]:
        return check_columns(self.scoring)

    def _plain_table(self, card: Scorecard, listed: Sequence[int], key: str) -> PageTable:
        """Tabulate one assessment that has nothing but verdicts."""
        if len(listed) > MOST_BARE_ROWS and self._bare_ids:
            return self._by_verdict(card, listed, key)
        outcomes = _only(listed, card.score.outcomes or b"")
        for outcome in set(outcomes):
            if not self._rows[outcome]:
                self._rows[outcome] = rows_of(
                    [*self._opening[1], [verdict_cells()[outcome]] * len(self._checks)]
                )
        rows = list(map(getitem, map(self._rows.__getitem__, outcomes), listed))
        return PageTable(
            self._title, _head(self._opening[0], card_name(card, alone=True)), rows, KIND, key=key
        )

    def table(self, cards: Sequence[Scorecard], evidence: Mapping[str, Markup]) -> PageTable:
        """Tabulate assessments, each of which must have verdicts, with the evidence by check."""
        has_detail = cards[0].judgements or cards[0].not_rechecked or self.scoring.waivers or evidence
        listed, key = self._listed(cards, evidence)
        if len(cards) == 1 and not has_detail:
            return self._plain_table(cards[0], listed, key)
        head = [self._opening[0], *[heading(card_name(card, alone=len(cards) == 1)) for card in cards]]
        outcomes = [_only(listed, card.score.outcomes or b"") for card in cards]
        columns = [list(map(verdict_cells().__getitem__, own)) for own in outcomes]
        # With trials or attempts, each value stands beside its own verdict and not in a column.
        once = not cards[1:] and not any(found.verdicts[1:] for found in cards[0].judgements.values())
        for measure in self.measures if once else ():
            if values := self._values(cards[0], measure, listed):
                head.append(heading(measure.title, measure.unit_heading, numeric=True))
                columns.append(rendered(values, numeric=True))
        if details := self._details.of(cards, with_values=not once):
            head.append(heading("Detail"))
            columns.append(rendered([Cell(details.get(at, "")) for at in listed]))
        if evidence and any(shown := [evidence.get(check.id, "") for check in _only(listed, self._checks)]):
            head.append(heading("Evidence"))
            columns.append(rendered(list(map(Cell, shown))))
        rows = rows_of([*[_only(listed, column) for column in self._opening[1]], *columns])
        return PageTable(self._title, concatenated(head), rows, KIND, key=key)

    @cached_property
    def _bare_ids(self) -> list[str]:
        """The checks' ids, or nothing if a row would say more of any check."""
        alike = self.scoring.common_weight is not None
        return (
            [c.id for c in self._checks]
            if alike and not any(c.label or c.critical for c in self._checks)
            else []
        )

    def _by_verdict(self, card: Scorecard, listed: Sequence[int], key: str) -> PageTable:
        """List thousands of checks by verdict, in a tenth of the room that a row for each would take."""
        outcomes, verdicts, rows = card.score.outcomes or b"", [], []
        unlisted = NO_RESULT if len(listed) < len(outcomes) else ()
        present = [outcome for outcome in Outcome if outcome in outcomes and outcome not in unlisted]
        for outcome in sorted(present, key=lambda each: each == Outcome.PASS):
            ids = list(compress(self._bare_ids, outcomes.translate(marks_for((outcome,)))))
            for start in range(0, len(ids), IDS_IN_A_ROW):
                verdicts.append(verdict_cells()[outcome])
                rows.append(Cell(", ".join(ids[start : start + IDS_IN_A_ROW])))
        head = heading("Verdict") + heading("Checks")
        return PageTable(
            self._title, head, rows_of([verdicts, rendered(rows)]), f"{KIND} bp-by-verdict", key=key
        )

    def _listed(
        self, cards: Sequence[Scorecard], evidence: Mapping[str, Markup]
    ) -> tuple[Sequence[int], str]:
        """Choose the checks that get a row, with a note that counts the others.

        Where each run takes its own few of many tasks, a row for every task would make the site quadratic.
        """
        every = range(len(self._checks))
        if (
            len(every) <= MOST_WITHOUT_RESULT
            or sum(map((cards[0].score.outcomes or b"").count, NO_RESULT)) <= MOST_WITHOUT_RESULT
        ):
            return every, ""
        grid = outcome_grid([card.score for card in cards])
        blank = np.logical_and.reduce(np.isin(grid, NO_RESULT))
        blank[[at for card in cards for at in (*card.judgements, *positions(card.not_rechecked))]] = False
        if evidence:
            blank &= [check.id not in evidence for check in self._checks]
        if (count := int(blank.sum())) <= MOST_WITHOUT_RESULT:
            return every, ""
        kinds = " or ".join(outcome.label for outcome in NO_RESULT if outcome in grid[:, blank])
        return np.flatnonzero(~blank).tolist(), table_parts.key(f"{count:,} {kinds} checks are not listed.")

    def _values(self, card: Scorecard, measure: Measure, listed: Sequence[int]) -> list[Cell]:
        numbers = {at: found.verdicts[0].get(measure.id) for at, found in card.judgements.items()}
        column = [_value_cell(numbers.get(at), measure.unit) for at in listed]
        return [cell or UNKNOWN for cell in column] if any(column) else []


@lru_cache(maxsize=1 << 14)
def _value_cell(number: float | None, unit: Unit) -> Cell | None:
    return amount_cell(exact_or_none(number), unit)


def _only(listed: Sequence[int], items: Sequence[T]) -> Sequence[T]:
    return items if len(listed) == len(items) else [items[at] for at in listed]


@lru_cache(maxsize=64)
def _head(opening: Markup, name: str) -> Markup:
    return opening + heading(name)
