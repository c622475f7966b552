"""Prepares what the compare page's script needs to know, so that it holds no rule of its own.

Each side comes with its exact mean, its rank and its checks. There are too many pairs of sides to judge each,
so sides are sorted into kinds, and the method judges one example of each pair of kinds.
"""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from itertools import combinations
from typing import Any, NamedTuple

from benchpub.method.comparing.comparisons import (
    ALL_PAIRS_UP_TO,
    Comparison,
    RubricDifference,
    deciding_rubrics,
)
from benchpub.method.comparing.groups import Group
from benchpub.method.measures.summaries import Summary
from benchpub.method.runs import Run
from benchpub.method.scoring.score import Scoring
from benchpub.pages import paths
from benchpub.pages.views.compare.checks import CheckResults
from benchpub.pages.views.compare.sides import Sides

# How two sides can stand on one rubric, in the order in which the script joins the names.
_STATES: dict[str, dict[str, Any]] = {
    "changed": {"shown": True, "gained": 1},
    "same": {"shown": True, "same": True},
    "unshown": {"shown": False},
    "varied": {"shown": True, "varied": 1},
}


class ComparedSide(NamedTuple):
    """Describes a setting or a run. compare.js reads the fields by position."""

    name: str
    mean: str | None
    """An exact fraction."""
    cost: str
    kind: int | None
    """Its row and column in the table of cost verdicts; None without a mean."""
    passes: int
    """Its place in `CheckResults.table()`."""
    corrections: int | None
    about: str
    """A setting's n, or a run's setting."""
    why_no_mean: str | None
    score: str | None
    rank: int | None = None
    note: str | None = None
    """The runs that a setting's figures leave out, or the cohort of a run from elsewhere."""
    page: str | None = None


class _SideWriter:
    """Describes settings and runs, and keeps one example of each kind of cost."""

    def __init__(self, sides: Sides) -> None:
        self.sides, self.group = sides, sides.group
        self.examples: list[Summary] = []
        self.results = CheckResults(sides.group)
        self._kinds: dict[Hashable, int] = {}
        self._run_kinds: dict[Hashable, int] = {}
        self._own = {run.id for run in self.group.runs}
        self._costed = {run.id for summary in sides.settings for run in summary.cost.runs}

    def setting(self, summary: Summary) -> ComparedSide:
        cost, row = summary.cost, self.sides.standing(summary)
        mean, kind = (None, None) if cost.mean is None else (str(cost.mean), self._kind(summary))
        # What a rejected setting passed is a fact, though its cost does not count.
        runs = summary.counted or summary.attempted
        about = f"n = {cost.n or len(runs):,}"
        return ComparedSide(
            summary.name,
            mean,
            str(cost),
            kind,
            self.results.place_of(runs),
            summary.corrections,
            about,
            cost.unknown_reason,
            row and str(row.value),
            rank=row and row.rank,
            note=(row or summary).left_out.note,
        )

    def run(self, run: Run) -> ComparedSide:
        cost, mean, kind, why = run.cost, None, None, None
        if not run.counted or cost.number is None:
            why = "; ".join(run.shortfalls) or cost.reason or self._alone(run).cost.unknown_reason
        elif self.sides.tries > 1 and run.id not in self._costed:
            why = self.sides.no_basis if run.id in self._own else "Its cost is on its own cohort’s page"
        else:
            if (key := (cost.source, cost.at_least)) not in self._run_kinds:
                self._run_kinds[key] = self._kind(self._alone(run))
            mean, kind = str(cost.number), self._run_kinds[key]
        standings = self.sides.standings
        score = standings.measure.of(run) if standings and run.id in self._own else None
        return ComparedSide(
            run.id,
            mean,
            f"{cost} (spend only)" if run.spend_only else str(cost),
            kind,
            self.results.place_of((run,)),
            run.prompts.corrections,
            run.name,
            why,
            str(score) if score and score.number is not None else None,
            note=None if run.id in self._own else f"From {self._cohort_of(run)}",
            page=paths.slug(run.id),
        )

    def _cohort_of(self, run: Run) -> str:
        titles = (cohort.title for cohort in self.group.experiment.cohorts if cohort.id == run.cohort)
        return next(titles, None) or run.cohort

    def _alone(self, run: Run) -> Summary:
        return Summary(run.id, self.group.unit, (run,))

    def _kind(self, summary: Summary) -> int:
        """Number a side by all that decides whether, and with which caveat, its cost can be compared."""
        paired = self.group.comparable(summary, self.group.settings[0])
        key = (summary.cost.complete, summary.cost.at_least, summary.cost.value.estimated, paired)
        if key not in self._kinds:
            self._kinds[key] = len(self.examples)
            self.examples.append(summary)
        return self._kinds[key]


def compare_data(sides: Sides) -> dict[str, object]:
    group, writer = sides.group, _SideWriter(sides)
    deciding = deciding_rubrics(group.scorings)
    return {
        "settings": [tuple(writer.setting(summary)) for summary in sides.settings],
        "runs": [tuple(writer.run(run)) for run in sides.runs],
        "noun": group.noun,
        "ownRuns": len(group.runs),
        "repeats": _repeats(sides),
        "passes": writer.results.table(),
        "rubrics": [
            _rubric(scoring, scoring.rubric.id in deciding, writer.results) for scoring in group.scorings
        ],
        "score": _score(sides),
        "hasCosts": group.has_costs,
        "costVerdicts": [[_cost_verdict(group, a, b) for b in writer.examples] for a in writer.examples],
        "unlikeReasons": dict(_unlike_reasons(group)),
        "unit": group.unit,
        "oneUnit": group.cost.unit.show(Fraction(1)),
        "sign": group.cost.unit.sign or None,
    }


def _repeats(sides: Sides) -> list[tuple[str, str, bool]]:
    """List each original and its repeat, and whether the method pairs their costs."""
    paired = {pair.repeat.id for repeats in sides.group.own_repeats for pair in repeats.pairs}
    return [(original.id, repeat.id, repeat.id in paired) for original, repeat in sides.repeats]


def _score(sides: Sides) -> dict[str, object] | None:
    """Describe the leading measure, with each published test as two places among the settings."""
    if not (standings := sides.standings):
        return None
    places = {summary.setting: at for at, summary in enumerate(sides.settings)}
    tests = [
        (places[one.summary.setting], places[other.summary.setting], standings.separates(one, other))
        for one, other, _ in standings.tests
    ]
    measure = standings.measure
    return {
        "label": f"{measure.quantity}, {measure.direction}",
        "noun": measure.noun,
        "ahead": measure.better,
        "tests": tests,
        "allTested": len(standings.ranked) <= ALL_PAIRS_UP_TO,
    }


def _rubric(scoring: Scoring, decides: bool, results: CheckResults) -> dict[str, object]:
    checks = [(check.id, check.label, check.critical) for check in scoring.rubric.checks]
    too_many = scoring.rubric.id in results.too_many_values
    return {
        "name": scoring.rubric.name,
        "on": scoring.on_rubric,
        "decides": decides,
        "checks": checks,
        "tooManyValues": too_many,
    }


def _cost_verdict(group: Group, one: Summary, other: Summary) -> dict[str, object] | None:
    """Say whether two costs may be subtracted, and with which caveat. None forbids comparing them."""
    if not group.comparable(one, other):
        return None
    comparison = group.compare(group.cost, one, other)
    return {"subtract": comparison.difference is not None, "caveat": comparison.caveat}


def _unlike_reasons(group: Group) -> Iterator[tuple[str, str | None]]:
    """Say, for each set of states that the deciding rubrics can be in, why it is not like for like."""
    anyone = group.settings[0]
    for size in range(len(_STATES) + 1 if group.scorings else 1):
        for states in combinations(_STATES, size):
            rubrics = tuple(RubricDifference(group.scorings[0], True, **_STATES[state]) for state in states)
            yield " ".join(states), Comparison(group.cost, anyone, anyone, rubrics).unlike_reason
