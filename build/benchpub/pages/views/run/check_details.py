"""Writes what a check's verdicts say beyond pass or fail: trials, values, hints, causes and notes."""

from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache

from benchpub.method import display
from benchpub.method.exact import exact
from benchpub.method.measures.measure import Measure
from benchpub.method.scoring.outcomes import Judgement, Record, positions
from benchpub.method.scoring.score import Scoring
from benchpub.method.scoring.scorecards import Scorecard
from benchpub.pages.phrases import clipped, joined
from benchpub.pages.tables.cells import written
from benchpub.pages.tables.check_cells import hinted_passes
from benchpub.pages.tables.table import table_parts

MOST_VERDICTS = 20
TRY_COLUMNS = ("trial", "attempt", "subcase")


def card_name(card: Scorecard, *, alone: bool = False) -> str:
    """Name an assessment. It is `alone` where the run has no other on the rubric."""
    if card.assessment == "first":
        return f"First, {card.step}" if card.step else "First"
    return card.step or ("Verdict" if alone else "Final")


class CheckDetails:
    """Writes the detail of one rubric's checks. `declared` names the study's further columns of verdicts."""

    def __init__(self, scoring: Scoring, measures: Sequence[Measure], declared: Sequence[str]) -> None:
        self.scoring, self.measures, self.declared = scoring, measures, declared
        self._written: dict[Hashable, str] = {}

    def of(self, cards: Sequence[Scorecard], *, with_values: bool) -> dict[int, str]:
        """Give by position the detail of each check that has any."""
        lines: dict[int, list[str]] = {at: [reason] for at, reason in self.scoring.waivers.items()}
        for card in cards:
            prefix = f"{card_name(card)}: " if len(cards) > 1 else ""
            for at, hint in hinted_passes(card, cards).items():
                lines.setdefault(at, []).append(f"{prefix}passed after a {hint} hint")
            kept = set(positions(card.not_rechecked))
            for at in kept:
                lines.setdefault(at, []).append(f"{prefix}not rechecked")
            # Every row of a table has the same keys, and the measures may have columns of their own.
            filled = next((found.verdicts[-1].keys() for found in card.judgements.values()), ())
            says_more = with_values or not {"verdict", *(m.id for m in self.measures)}.issuperset(filled)
            for at in sorted(card.judgements.keys() - kept) if says_more else ():
                lines.setdefault(at, []).extend(
                    prefix + line for line in self._lines(card.judgements[at], with_values)
                )
        return {at: _small_lines(*found) for at, found in lines.items() if found}

    def _lines(self, judgement: Judgement, with_values: bool) -> Iterator[str]:
        if judgement.trials > 1:
            yield f"{judgement.trials_passed:,} of {judgement.trials:,} trials passed"
        several = len(judgement.verdicts) > 1
        for row in judgement.verdicts:
            # Thousands of verdicts have few distinct values.
            if (key := (several, with_values, *row.items())) not in self._written:
                self._written[key] = self._line(row, several, with_values)
            if line := self._written[key]:
                yield line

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
def _small_lines(*lines: str) -> str:
    rest = [f"{len(lines) - MOST_VERDICTS:,} more in the downloads"] if len(lines) > MOST_VERDICTS else []
    return joined(map(table_parts.small, (*lines[:MOST_VERDICTS], *rest)))
