"""Combines a column of the verdicts, such as cost or latency, over a run's tasks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchpub.method.exact import total
from benchpub.method.measures.value import Unit, Value
from benchpub.method.scoring.outcomes import Judgement, Outcome, positions, standing_verdicts
from benchpub.method.scoring.score import Scoring, Tag
from benchpub.method.scoring.scorecards import Scorecard
from benchpub.study.decimals import decimal_sum
from benchpub.study.measures import OverTasks

EXERCISED = (Outcome.PASS, Outcome.FAIL, Outcome.BLOCKED)

Term = tuple[float | None, int]
"""A number and what it is divided by, so that trials average. None stands for work without a number."""
_MISSING: Term = (None, 1)


class TaskColumn(NamedTuple):
    """Reads one column of the verdicts, for the runs of one cohort."""

    name: str
    unit: Unit
    over_tasks: OverTasks
    scorings: tuple[Scoring, ...]
    """The rubrics on which some run of the cohort has a value. Every run owes values on them."""

    def value(
        self, cards: Sequence[Scorecard], tag: Tag | None = None, *, add_trials: bool = False
    ) -> Value | None:
        """Give a run's sum or mean over its tasks, or over those with the tag, if any has a value."""
        by_divisor: defaultdict[int, list[float]] = defaultdict(list)
        tasks = with_any = with_all = 0
        for terms in self._terms(cards, tag):
            known = 0
            for number, divisor in terms:
                if number is not None:
                    by_divisor[1 if add_trials else divisor].append(number)
                    known += 1
            tasks, with_any, with_all = tasks + 1, with_any + (known > 0), with_all + (known == len(terms))
        if not with_any:
            return None
        amount = total(Fraction(decimal_sum(numbers)) / divisor for divisor, numbers in by_divisor.items())
        summed, covers = self.over_tasks == "sum", f"{with_all:,} of {tasks:,}" if with_all < tasks else None
        combined = amount if summed else amount / with_any
        return Value(combined, self.unit, "checks", None, summed and bool(covers), covers, with_all)

    def by_task(self, cards: Sequence[Scorecard], tag: Tag | None = None) -> NDArray[np.float64]:
        """Give each task's own value, and NaN where that is not fully known."""
        tasks = self._terms(cards, tag)
        return np.array([sum(np.nan if n is None else n / by for n, by in terms) for terms in tasks], float)

    def _terms(self, cards: Sequence[Scorecard], tag: Tag | None) -> Iterator[list[Term]]:
        """Yield each task's terms. A sum covers all work on it, and a mean the task as it ended."""
        summed = self.over_tasks == "sum"
        for scoring in self.scorings:
            own = [card for card in cards if card.scoring is scoring and card.score.outcomes]
            own = own if summed else [card for card in own if card.is_last][-1:]
            # Work on a check that was not judged again is already in the first assessment.
            assessed = [(card, set(positions(card.not_rechecked)) if summed else ()) for card in own]
            for at in scoring.positions(tag):
                terms: list[Term] = []
                for card, kept in assessed:
                    if at in kept:
                        continue
                    if judgement := card.judgements.get(at):
                        terms += self._of_all_tries(judgement) if summed else self._of_last_tries(judgement)
                    elif (card.score.outcomes or b"")[at] in EXERCISED:
                        terms.append(_MISSING)
                if at not in scoring.waivers:
                    yield terms or [_MISSING]
                elif summed and (spent := [term for term in terms if term[0] is not None]):
                    yield spent

    def _of_all_tries(self, judgement: Judgement) -> list[Term]:
        if not judgement.verdicts[1:]:
            return [(judgement.verdicts[0].get(self.name), 1)]
        # Subcases may share one number, so only a trial or an attempt without any is missing.
        rows = [
            (row.get(self.name), row.get("trial"), row.get("attempt"))
            for row in judgement.verdicts
            if not row.get("not_rechecked")
        ]
        valued = {row[1:] for row in rows if row[0] is not None}
        return [(row[0], judgement.trials) for row in rows if row[0] is not None or row[1:] not in valued]

    def _of_last_tries(self, judgement: Judgement) -> list[Term]:
        trials = [
            [row[self.name] for row in rows if row.get(self.name) is not None]
            for rows in standing_verdicts(judgement.verdicts)
        ]
        valued = sum(map(bool, trials))
        terms: list[Term] = [(number, valued * len(numbers)) for numbers in trials for number in numbers]
        return terms + [_MISSING] * (valued < len(trials))


def rubrics_with(column: str, cards: Iterable[Scorecard]) -> set[str]:
    """Find the rubrics on which some verdict has a value in the column."""
    return {
        card.rubric.id
        for card in cards
        if any(row.get(column) is not None for found in card.judgements.values() for row in found.verdicts)
    }
