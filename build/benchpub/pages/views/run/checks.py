"""Tabulates one run's verdicts on one rubric: a column for each assessment and step, and their detail."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import compress
from operator import getitem
from typing import TypeVar

import numpy as np
from markupsafe import Markup

from benchpub.method import display
from benchpub.method.exact import exact, exact_or_none
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.value import Unit
from benchpub.method.scoring.outcomes import Judgement, Outcome, Record, positions
from benchpub.method.scoring.score import Scoring
from benchpub.method.scoring.scorecards import Scorecard
from benchpub.method.scoring.tallies import outcome_grid
from benchpub.pages.phrases import clipped, joined
from benchpub.pages.tables.cells import amount_cell, written
from benchpub.pages.tables.check_cells import check_columns, hinted_passes, verdict_cells
from benchpub.pages.tables.table import UNKNOWN, Cell, PageTable, heading, rendered, rows_of, table_parts
from benchpub.pages.templating import concatenated

T = TypeVar("T")

KIND = "bp-verdicts"
NO_RESULT = (Outcome.UNTESTED, Outcome.UNKNOWN)
MOST_WITHOUT_RESULT = 50
MOST_VERDICTS = 20
MOST_BARE_ROWS = 1000
IDS_IN_A_ROW = 100
TRY_COLUMNS = ("trial", "attempt", "subcase")


def card_name(card: Scorecard, *, alone: bool = False) -> str:
    """Name an assessment. It is `alone` where the run has no other on the rubric."""
    if card.assessment == "first":
        return f"First, {card.step}" if card.step else "First"
    return card.step or ("Verdict" if alone else "Final")


class CheckRows:
    """Makes the tables of one rubric. Most of each row is the same for every run, and is made once."""

    def __init__(self, scoring: Scoring, measures: Sequence[Measure], declared: Sequence[str]) -> None:
        self.scoring, self.measures, self.declared = scoring, measures, declared
        self._title = "Checks" if scoring.unnamed else f"Checks of {scoring.rubric.name}"
        self._checks = scoring.rubric.checks
        self._rows: list[Sequence[Markup]] = [()] * len(Outcome)
        """For each outcome that a run has had, every check's whole row."""

    @cached_property
    def _opening(self) -> tuple[Markup, list[list[Markup]]]:
        return check_columns(self.scoring)

    def _plain_rows(self, outcomes: Sequence[int], listed: Sequence[int]) -> list[Markup]:
        """Give the rows of the listed checks, which have these outcomes and nothing more to show."""
        for outcome in set(outcomes):
            if not self._rows[outcome]:
                self._rows[outcome] = rows_of(
                    [*self._opening[1], [verdict_cells()[outcome]] * len(self._checks)]
                )
        return list(map(getitem, map(self._rows.__getitem__, outcomes), listed))

    def table(self, cards: Sequence[Scorecard], evidence: Mapping[str, Markup]) -> PageTable:
        """Tabulate assessments, each of which must have verdicts, with the evidence by check."""
        has_detail = cards[0].judgements or cards[0].not_rechecked or self.scoring.waivers or evidence
        listed, key = self._listed(cards, evidence)
        if len(cards) == 1 and not has_detail and len(listed) > MOST_BARE_ROWS and self._bare_ids:
            return self._by_verdict(cards[0], listed, key)
        head = [self._opening[0], *[heading(card_name(card, alone=len(cards) == 1)) for card in cards]]

        def chosen(items: Sequence[T]) -> Sequence[T]:
            return items if len(listed) == len(items) else [items[at] for at in listed]

        outcomes = [chosen(card.score.outcomes or b"") for card in cards]
        if len(cards) == 1 and not has_detail:
            rows = self._plain_rows(outcomes[0], listed)
            return PageTable(self._title, concatenated(head), rows, KIND, key=key)
        columns = [list(map(verdict_cells().__getitem__, own)) for own in outcomes]
        # With trials or attempts, each value stands beside its own verdict and not in a column.
        once = not cards[1:] and not any(found.verdicts[1:] for found in cards[0].judgements.values())
        for measure in self.measures if once else ():
            if values := self._values(cards[0], measure, listed):
                head.append(heading(measure.title, measure.unit.heading, numeric=True))
                columns.append(rendered(values, numeric=True))
        if details := self._details(cards, with_values=not once):
            head.append(heading("Detail"))
            columns.append(rendered([Cell(details.get(at, "")) for at in listed]))
        if evidence and any(shown := [evidence.get(check.id, "") for check in chosen(self._checks)]):
            head.append(heading("Evidence"))
            columns.append(rendered(list(map(Cell, shown))))
        rows = rows_of([*map(chosen, self._opening[1]), *columns])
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
        outcomes, verdicts, rows = outcome_grid([card.score])[0], [], []
        unlisted = NO_RESULT if len(listed) < len(outcomes) else ()
        for outcome in sorted(
            set(Outcome).difference(unlisted), key=lambda each: (each == Outcome.PASS, each)
        ):
            ids = list(compress(self._bare_ids, (outcomes == outcome).tobytes()))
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
        if sum(map((cards[0].score.outcomes or b"").count, NO_RESULT)) <= MOST_WITHOUT_RESULT:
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

    def _details(self, cards: Sequence[Scorecard], *, with_values: bool) -> dict[int, str]:
        lines: dict[int, list[str]] = {at: [reason] for at, reason in self.scoring.waivers.items()}
        for card in cards:
            prefix = f"{card_name(card)}: " if len(cards) > 1 else ""
            for at, hint in hinted_passes(card, cards).items():
                lines.setdefault(at, []).append(f"{prefix}passed after a {hint} hint")
            kept = set(positions(card.not_rechecked))
            for at in kept:
                lines.setdefault(at, []).append(f"{prefix}not rechecked")
            for at in sorted(card.judgements.keys() - kept):
                lines.setdefault(at, []).extend(
                    prefix + line for line in self._lines(card.judgements[at], with_values)
                )
        return {at: _small_lines(found) for at, found in lines.items() if found}

    def _lines(self, judgement: Judgement, with_values: bool) -> Iterator[str]:
        if judgement.trials > 1:
            yield f"{judgement.trials_passed:,} of {judgement.trials:,} trials passed"
        several = len(judgement.verdicts) > 1
        yield from filter(None, (self._line(row, several, with_values) for row in judgement.verdicts))

    def _line(self, row: Record, several: bool, with_values: bool) -> str:
        named = [f"{name} {row[name]}" for name in TRY_COLUMNS if row.get(name) is not None]
        parts = [f"{', '.join(named)}: {row['verdict']}"] if named and (several or row.get("subcase")) else []
        if row.get("value") is not None:
            name = "partial credit" if self.scoring.rubric.gate else "value"
            parts.append(f"{name} {display.number(exact(row['value']))}")
        parts += ["not rechecked"] if row.get("not_rechecked") else []
        given = [m for m in self.measures if row.get(m.id) is not None] if with_values else []
        parts += [f"{m.noun} {m.unit.show(exact(row[m.id]))}" for m in given]
        labelled = ("cause", "hint", *self.declared) if several else ("cause", *self.declared)
        parts += [f"{name}: {written(row[name])}" for name in labelled if row.get(name) is not None]
        return clipped(" · ".join([*parts, row["note"]] if row.get("note") else parts), 1000)


@lru_cache(maxsize=1 << 14)
def _value_cell(number: float | None, unit: Unit) -> Cell | None:
    return amount_cell(exact_or_none(number), unit)


def _small_lines(lines: list[str]) -> str:
    rest = [f"{len(lines) - MOST_VERDICTS:,} more in the downloads"] if len(lines) > MOST_VERDICTS else []
    return joined(map(table_parts.small, (*lines[:MOST_VERDICTS], *rest)))
