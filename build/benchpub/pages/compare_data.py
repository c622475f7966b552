"""What the compare page's script needs to know, so that it holds no rule of its own.

Each side comes with its exact mean and an id for its passed checks. Verdicts and their wording come as
tables, which are filled by putting one case of each kind to the method.
"""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from itertools import combinations
from typing import Any, NamedTuple

from benchpub.method import display
from benchpub.method.comparisons import Comparison, RubricDifference, deciding_rubrics
from benchpub.method.groups import Group
from benchpub.method.outcomes import CheckSet
from benchpub.method.runs import Run
from benchpub.method.scoring import Scoring
from benchpub.method.summaries import Summary
from benchpub.pages import paths

_DIGITS = bytes.maketrans(b"\0\1", b"01")
# How two sides can stand on one rubric, in the order in which the script joins the names.
_STATES: dict[str, dict[str, Any]] = {
    "changed": {"shown": True, "gained": 1},
    "same": {"shown": True, "same": True},
    "unshown": {"shown": False},
    "varied": {"shown": True, "varied": 1},
}


class Side(NamedTuple):
    """A setting or a run. The script reads these by position."""

    name: str
    mean: str | None
    """An exact fraction."""
    cost: str
    kind: int | None
    """Its row and column in the table of cost verdicts; None without a mean."""
    passes: int
    """Its place in the list of what was passed."""
    corrections: int | None
    about: str
    """A setting's n, or a run's setting."""
    why_no_mean: str | None
    page: str | None = None


class _Book:
    """Numbers the distinct cases, which are far fewer than the runs."""

    def __init__(self, group: Group) -> None:
        self.group = group
        self.examples: list[Summary] = []
        self.passes: list[list[tuple[str, str, int | None] | None]] = []
        self._kinds: dict[Hashable, int] = {}
        self._passed_sets: dict[object, int] = {}
        self._of_runs: dict[Hashable, int] = {}

    def setting(self, summary: Summary) -> Side:
        mean, corrections, about = _exact(summary.mean), summary.corrections, f"n = {summary.n:,}"
        kind = None if summary.mean is None else self._kind(summary)
        passes = self._passes(summary)
        return Side(
            summary.name, mean, str(summary), kind, passes, corrections, about, summary.unknown_reason
        )

    def run(self, run: Run) -> Side:
        cost, known = run.cost, self._of_runs
        scores = tuple([(rubric, id(card.score)) for rubric, card in run.finals.items()])
        if scores not in known:
            # What a run passed is a fact, whether or not its cost counts.
            known[scores] = self._passes(self._alone(run._replace(counted=True)))
        mean = kind = why = None
        if run.counted and cost.amount is not None:
            if (key := (cost.source, cost.at_least)) not in known:
                known[key] = self._kind(self._alone(run))
            mean, kind = _exact(cost.amount), known[key]
        else:
            why = "; ".join(run.shortfalls) or cost.reason or self._alone(run).unknown_reason
        shown = f"{cost} (spend only)" if run.spend_only else str(cost)
        page = paths.slug(run.id)
        return Side(run.id, mean, shown, kind, known[scores], run.prompts.corrections, run.setting, why, page)

    def _alone(self, run: Run) -> Summary:
        return Summary(run.id, self.group.unit, (run,))

    def _kind(self, summary: Summary) -> int:
        paired = self.group.comparable(summary, self.group.settings[0])
        key = (summary.complete, summary.at_least, summary.estimated, paired)
        if key not in self._kinds:
            self._kinds[key] = len(self.examples)
            self.examples.append(summary)
        return self._kinds[key]

    def _passes(self, summary: Summary) -> int:
        found = (summary.coverage.get(scoring.rubric.id) for scoring in self.group.scorings)
        self.passes.append(
            [c and (_bits(c.always), _bits(c.ever ^ c.always), self._id(c.passed_set)) for c in found]
        )
        return len(self.passes) - 1

    def _id(self, passed_set: object | None) -> int | None:
        return (
            None if passed_set is None else self._passed_sets.setdefault(passed_set, len(self._passed_sets))
        )


def compare_data(group: Group) -> dict[str, object]:
    book = _Book(group)
    deciding = deciding_rubrics(group.scorings)
    return {
        "settings": [tuple(book.setting(summary)) for summary in group.settings],
        "runs": [tuple(book.run(run)) for run in group.runs],
        "passes": book.passes,
        "rubrics": [_rubric(scoring, scoring.rubric.id in deciding) for scoring in group.scorings],
        "costVerdicts": [[_cost_verdict(group, a, b) for b in book.examples] for a in book.examples],
        "unlikeReasons": dict(_unlike_reasons(group)),
        "unit": group.unit,
        "sign": display.CURRENCY_SIGNS.get(group.unit),
    }


def _rubric(scoring: Scoring, decides: bool) -> dict[str, object]:
    checks = [(check.id, check.label, check.critical) for check in scoring.rubric.checks]
    return {"name": scoring.rubric.name, "decides": decides, "checks": checks}


def _cost_verdict(group: Group, one: Summary, other: Summary) -> dict[str, object] | None:
    if not group.comparable(one, other):
        return None
    comparison = group.compare(one, other)
    return {"subtract": comparison.difference is not None, "caveat": comparison.cost_caveat}


def _unlike_reasons(group: Group) -> Iterator[tuple[str, str | None]]:
    """For each set of states that the deciding rubrics can be in, why that is not like for like."""
    anyone = group.settings[0]
    for size in range(len(_STATES) + 1 if group.scorings else 1):
        for states in combinations(_STATES, size):
            rubrics = tuple(RubricDifference(group.scorings[0], True, **_STATES[state]) for state in states)
            yield " ".join(states), Comparison(anyone, anyone, None, rubrics).unlike_reason


def _exact(value: Fraction | None) -> str | None:
    return None if value is None else str(value)


def _bits(checks: CheckSet) -> str:
    """In hexadecimal, with a bit for each check."""
    if not checks:
        return "0"
    return f"{int(checks.to_bytes(checks.bit_length() // 8 + 1).translate(_DIGITS), 2):x}"
