"""Checks reported totals against the verdicts, or lets them stand alone, labelled as reported."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from benchpub.method.display import number
from benchpub.method.scoring.outcomes import Outcome, checks_with, positions
from benchpub.method.scoring.score import Score, Scoring
from benchpub.method.scoring.scorecards import (
    CARD_KEY,
    NO_JUDGEMENTS,
    Scorecard,
    Setup,
    derived_scorecards,
    in_order,
)
from benchpub.method.stated import Stated
from benchpub.study.loaded import Study, Table
from benchpub.study.problems import Problems
from benchpub.study.values import Assessment

_OF_A_SCORE = ("points", "passed", "max_points", "tasks")
_OF_A_PUBLISHER = ("reported_rate", "reported_low", "reported_high", "reported_stderr")


def all_scorecards(
    study: Study, setups: Mapping[str, Setup], problems: Problems
) -> dict[str, list[Scorecard]]:
    """Give each run's scorecards: by rubric, first before final, and step by step."""
    by_run: dict[str, list[Scorecard]] = {}
    for run, card in derived_scorecards(study, setups):
        by_run.setdefault(run, []).append(card)
    totals = _Totals(study.tables["scores"], problems)
    with_totals: defaultdict[str, defaultdict[str, list[Scorecard]]] = defaultdict(lambda: defaultdict(list))
    for run in by_run.keys() & totals.column("run"):
        for card in by_run[run]:
            with_totals[run][card.rubric.id].append(card)
    for row, (run, rubric, assessment, step) in enumerate(zip(*map(totals.column, CARD_KEY), strict=True)):
        setup, cards = setups[run], with_totals[run][rubric]
        if not cards:
            cards.append(totals.scorecard(row, setup.scorings[rubric], assessment, step))
        elif (at := _place_of(cards, assessment, step)) is None:
            cards[:] = in_order(
                [*cards, totals.scorecard(row, setup.scorings[rubric], assessment, step)], setup
            )
        else:
            cards[at] = _reconciled(cards[at], totals.stated(row))
    for run, by_rubric in with_totals.items():
        by_run[run] = [card for rubric in setups[run].scorings for card in by_rubric.get(rubric, ())]
    return by_run


def _place_of(cards: Sequence[Scorecard], assessment: Assessment, step: str | None) -> int | None:
    """Find the scorecard that a total is for. A total that names no step is for the run as it ended."""
    for at, card in reversed(list(enumerate(cards))):
        if card.assessment == assessment and (step == card.step or (not step and card.is_last)):
            return at
    return None


class _Totals:
    """Reads the scores table by column, since a wide leaderboard has hundreds of thousands of rows."""

    def __init__(self, table: Table, problems: Problems) -> None:
        self._table, self._problems = table, problems
        self._columns = {
            name: table.data[name].to_pylist() for name in table.data.column_names if table.has(name)
        }
        written = (table.decimals[name].tolist() for name in _OF_A_SCORE if name in table.decimals)
        self._written = list(zip(*map(self.column, _OF_A_SCORE), *written, strict=True))
        self._unanswered = self.column("unanswered")
        self._has_publishers_figures = any(map(table.has, _OF_A_PUBLISHER))
        self._scores: dict[Hashable, Score] = {}

    def column(self, name: str) -> list[Any]:
        return self._columns.get(name) or [None] * self._table.data.num_rows

    def stated(self, row: int) -> Stated:
        values = {name: cells[row] for name, cells in self._columns.items()}
        return Stated(self._table, row, values, self._problems)

    def scorecard(self, row: int, scoring: Scoring, assessment: Assessment, step: str | None) -> Scorecard:
        """Make the scorecard of a total that has no verdicts. Equal totals share one score."""
        if (score := self._scores.get(key := (scoring.terms, self._written[row]))) is None:
            score = _reported_score(scoring, self.stated(row))
            # A faulty total must be reported at each of its rows.
            if not self._problems.has_errors:
                self._scores[key] = score
        card = Scorecard(
            scoring, assessment, step, score, NO_JUDGEMENTS, None if score.known else "No score was given"
        )
        if self._unanswered[row] is not None:
            card = card._replace(unanswered=self._unanswered[row])
        return _with_publishers_figures(card, self.stated(row)) if self._has_publishers_figures else card


def _with_publishers_figures(card: Scorecard, stated: Stated) -> Scorecard:
    interval, error = stated.uncertainty(
        card.score.earned, ("reported_low", "reported_high"), "reported_stderr"
    )
    rate = stated.number("reported_rate")
    if (rate, interval, error) == (card.reported_rate, card.interval, card.standard_error):
        return card
    return card._replace(reported_rate=rate, interval=interval, standard_error=error)


def _reconciled(card: Scorecard, stated: Stated) -> Scorecard:
    derived = card.score
    card = _with_publishers_figures(card, stated)
    source = "its verdicts give" if derived.outcomes else "its last step has"
    stated.must_equal("max_points", derived.max_points, "the rubric has")
    stated.must_equal("tasks", derived.tasks, "the rubric has")
    if derived.known:
        former = card.of_passes_alone
        stated.must_equal("points", derived.points, source, formerly=former.points if former else None)
        stated.must_equal("passed", derived.passed, source, formerly=former.passed if former else None)
        return card
    reported = _reported_score(card.scoring, stated)
    if not reported.known:
        return card
    if derived.outcomes:
        _must_fit_partial_verdicts(card, reported, stated)
    score = reported._replace(outcomes=derived.outcomes, passed_checks=derived.passed_checks)
    return card._replace(score=score, unknown_reason=None)


def _must_fit_partial_verdicts(card: Scorecard, reported: Score, stated: Stated) -> None:
    surely = card.score.passed_checks
    possibly = checks_with(card.score.outcomes or b"", Outcome.PASS, Outcome.MIXED, Outcome.UNKNOWN)
    low, high = (
        card.scoring.points_for((at, Fraction(1)) for at in positions(c)) for c in (surely, possibly)
    )
    points_fit = reported.points is None or low <= reported.points <= high
    passed_fit = reported.passed is None or surely.bit_count() <= reported.passed <= possibly.bit_count()
    if not (points_fit and passed_fit):
        message = (
            f"The total is {reported}, but the run's verdicts allow {number(low)} to {number(high)} points."
        )
        stated.error("disagreement", None, message, "Correct one of them.")


def _reported_score(scoring: Scoring, stated: Stated) -> Score:
    points, passed = stated.number("points"), stated.number("passed")
    max_points, tasks = stated.number("max_points"), stated.values.get("tasks")
    size = len(scoring.rubric.checks)
    if scoring.rubric.gate:
        stated.must_equal("tasks", size or None, "the gate is set for")
        stated.must_equal("max_points", scoring.max_points, "the gate is set for")
    if size and tasks in (None, size) and max_points in (None, scoring.max_points):
        max_points, tasks = scoring.max_points, size
        points, passed = _converted(points, passed, scoring.common_weight, stated)
    elif points is not None and max_points is None:
        max_points = scoring.max_points
    elif points is None and tasks is None and (available := max_points or scoring.max_points):
        # Checks are worth a point each unless the rubric says otherwise.
        tasks = int(available)
    for column, value, limit in (("points", points, max_points), ("passed", passed, tasks)):
        if value is not None and limit is not None and value > limit:
            stated.error(
                "over-maximum", column, f"{number(value)} is more than the {number(limit)} available."
            )
    if points is not None and points < 0 and (tasks or scoring.rubric.gate):
        stated.error(
            "negative", "points", "Only a continuous score, without tasks or a gate, can be negative."
        )
    return Score("reported", points, max_points, passed, tasks)


def _converted(
    points: Fraction | None, passed: Fraction | None, weight: Fraction | None, stated: Stated
) -> tuple[Fraction | None, Fraction | None]:
    """Work out points from passes, or passes from points, where all checks are worth the same."""
    if not weight:
        return points, passed
    if passed is not None:
        stated.must_equal("points", passed * weight, "its passed checks are worth")
        return passed * weight if points is None else points, passed
    return points, points / weight if points is not None and points % weight == 0 else None
