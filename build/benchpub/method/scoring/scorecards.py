"""Makes a scorecard for each assessment that has verdicts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchpub.method.scoring.outcomes import (
    OUTCOME_OF,
    CheckSet,
    Judgement,
    Outcome,
    Record,
    checks_with,
    judge,
)
from benchpub.method.scoring.rechecks import Detail, with_first_verdicts
from benchpub.method.scoring.score import Score, Scoring
from benchpub.study.experiment import Experiment, Rubric
from benchpub.study.loaded import Indices, Study, Table
from benchpub.study.tables import INPUT_TABLES
from benchpub.study.values import Assessment

if TYPE_CHECKING:
    from benchpub.method.measures.tasks import TaskColumn

CARD_KEY = INPUT_TABLES["scores"].key
NO_VERDICT, UNTESTED = bytes([Outcome.UNKNOWN]), bytes([Outcome.UNTESTED])
NO_JUDGEMENTS: Mapping[int, Judgement] = MappingProxyType({})
NO_DETAIL: Detail = MappingProxyType({})
_Verdicts = tuple[bytes, Detail]
"""An assessment's mark for each check, and the rows that hold more than a verdict."""


class Setup(NamedTuple):
    """Holds the experiment, cohort and rubrics that a run is scored under."""

    experiment: Experiment
    cohort: str
    scorings: dict[str, Scoring]
    task_columns: Mapping[str, "TaskColumn"] = MappingProxyType({})
    """By name, the measures that the cohort's tasks have values for."""

    def partial_reason(self, run: str, rubric: Rubric, assessment: str, step: str | None) -> str | None:
        """Give the author's reason, if this assessment is declared to be partial."""
        for partial in self.experiment.partial:
            declared = (partial.run, partial.cohort, partial.rubric, partial.assessment, partial.step)
            actual = (run, self.cohort, rubric.id, assessment, step)
            if all(wanted in (None, value) for wanted, value in zip(declared, actual, strict=True)):
                return partial.reason
        return None


class Scorecard(NamedTuple):
    """Holds one assessment of one run on one rubric."""

    scoring: Scoring
    assessment: Assessment
    step: str | None
    score: Score
    judgements: Mapping[int, Judgement] = NO_JUDGEMENTS
    """By position, the checks whose verdicts have attempts, trials, subcases, costs, notes and the like."""
    unknown_reason: str | None = None
    reported_rate: Fraction | None = None
    """A publisher's figure, to show beside the score."""
    not_rechecked: CheckSet = 0
    """The checks whose verdicts stand from the first assessment."""
    of_passes_alone: Score | None = None
    """Where graded values or first verdicts count, the score without them. Totals may still state it."""
    interval: tuple[float, float] | None = None
    standard_error: float | None = None
    """Both are the publisher's, in points."""
    unanswered: int | None = None
    """How many tasks a reported total leaves out."""
    from_first: bool = False
    """Whether it is a first assessment that stands as the final one."""

    @property
    def rubric(self) -> Rubric:
        return self.scoring.rubric

    @property
    def is_last(self) -> bool:
        """Whether it is of the run as it ended."""
        return self.step is None or self.step == self.scoring.last_step

    @property
    def has_only_a_score(self) -> bool:
        """Whether every field that has a default still holds it."""
        return self[-len(_DEFAULTS) :] == _DEFAULTS

    @property
    def is_bare_total(self) -> bool:
        """Whether it holds a reported number and nothing else."""
        score = self.score
        is_bare = score.source == "reported" and score.tasks is None and score.points is not None
        return is_bare and not self.step and self.has_only_a_score

    @property
    def tried(self) -> int:
        """The number of checks that passed, failed or were blocked."""
        tried = (Outcome.PASS, Outcome.FAIL, Outcome.BLOCKED, Outcome.MIXED)
        return checks_with(self.score.outcomes or b"", *tried).bit_count()

    @property
    def partial_credit(self) -> Fraction | None:
        """Behind a gate, where only passes count, the points if graded values did too."""
        credits = {at: j.credit for at, j in self.judgements.items() if j.credit is not None}
        if not credits or not self.rubric.gate or self.score.points is None:
            return None
        earned = {
            at: Fraction(self.judgements[at].trials_passed, self.judgements[at].trials) for at in credits
        }
        extra = ((at, credits[at] - earned[at]) for at in credits if at not in self.scoring.waivers)
        return self.score.points + self.scoring.points_for(extra)


_DEFAULTS = tuple(Scorecard._field_defaults.values())


def derived_scorecards(study: Study, setups: Mapping[str, Setup]) -> Iterator[tuple[str, Scorecard]]:
    """Yield a scorecard for each assessment in the verdicts, with its run's id."""
    verdicts, index = study.tables["verdicts"], study.verdict_index
    heads = verdicts.data.select(CARD_KEY).take(index.starts)
    runs, rubrics, assessments, steps = (column.to_pylist() for column in heads.columns)
    scorings = [setups[run].scorings[rubric] for run, rubric in zip(runs, rubrics, strict=True)]

    # One byte for each check of each scorecard, end to end.
    offsets = np.cumsum([0, *(len(scoring.rubric.checks) for scoring in scorings)])
    cards = np.repeat(np.arange(len(runs)), np.diff(index.starts, append=verdicts.data.num_rows))
    cells = offsets[cards] + index.checks
    marks = np.full(offsets[-1], Outcome.UNKNOWN, np.uint8)
    marks[cells] = pc.index_in(verdicts.data["verdict"], pa.array(OUTCOME_OF)).to_numpy()
    all_outcomes, bounds = marks.tobytes(), offsets.tolist()

    detail = _detailed_verdicts(verdicts, study.config.tags, cells, cards, index.checks)
    firsts: dict[tuple[str, str, str | None], _Verdicts] = {}
    for at, (run, scoring, assessment, step) in enumerate(
        zip(runs, scorings, assessments, steps, strict=True)
    ):
        given = all_outcomes[bounds[at] : bounds[at + 1]], detail.get(at, NO_DETAIL)
        reason = setups[run].partial_reason(run, scoring.rubric, assessment, step)
        card = _scorecard(scoring, assessment, step, given, reason)
        key = run, scoring.rubric.id, step or scoring.last_step
        if assessment == "first":
            firsts[key] = given
        elif (first := firsts.pop(key, None)) and reason is None:
            card = _with_first_verdicts(card, given, first)
        yield run, card


def score_verdicts(scoring: Scoring, verdicts: Mapping[int, Sequence[Record]]) -> Score:
    """Score one assessment from its rows, which are given by their check's position."""
    by_trial = {at: sorted(rows, key=lambda row: row.get("trial") or "") for at, rows in verdicts.items()}
    return _score(scoring, NO_VERDICT * len(scoring.rubric.checks), by_trial, partial=False)[0]


def _scorecard(
    scoring: Scoring, assessment: Assessment, step: str | None, given: _Verdicts, why_partial: str | None
) -> Scorecard:
    score, judgements = _score(scoring, *given, partial=why_partial is not None)
    of_passes = scoring.score(score.outcomes or b"", score.shares) if score.credits else None
    reason = None if score.known else why_partial
    return Scorecard(scoring, assessment, step, score, judgements, reason, of_passes_alone=of_passes)


def _with_first_verdicts(card: Scorecard, final: _Verdicts, first: _Verdicts) -> Scorecard:
    """Score a final assessment again, with the first verdicts on whatever it did not judge."""
    if not final[1] and NO_VERDICT not in final[0]:
        return card
    outcomes, detail, kept = with_first_verdicts(*final, *first)
    score, judgements = _score(card.scoring, outcomes, detail, partial=False)
    formerly = card.of_passes_alone or card.score
    return card._replace(score=score, judgements=judgements, not_rechecked=kept, of_passes_alone=formerly)


def _detailed_verdicts(
    verdicts: Table, tags: Sequence[str], cells: Indices, cards: Indices, checks: Indices
) -> dict[int, dict[int, list[Record]]]:
    """Gather by scorecard and check the rows that hold more than a verdict. The rest need no judging."""
    detailed = np.zeros(len(cells), bool)
    for name in verdicts.data.column_names:
        if name not in (*CARD_KEY, "check", "verdict", *tags) and verdicts.has(name):
            detailed |= verdicts.data[name].is_valid().to_numpy()
    if not detailed.any():
        return {}
    rows = np.flatnonzero(np.isin(cells, cells[detailed]))
    # The scorecard and the position already say whose verdict a row is.
    records = replace(verdicts, data=verdicts.data.drop_columns([*CARD_KEY, "check"])).records(rows)
    starts = np.flatnonzero(np.diff(cells[rows], prepend=-1))
    places = zip(cards[rows[starts]].tolist(), checks[rows[starts]].tolist(), strict=True)
    detail: dict[int, dict[int, list[Record]]] = {}
    for (card, check), (start, end) in zip(places, pairwise([*starts.tolist(), len(rows)]), strict=True):
        detail.setdefault(card, {})[check] = [*records[start:end]]
    return detail


def _score(
    scoring: Scoring, outcomes: bytes, detail: Detail, *, partial: bool
) -> tuple[Score, Mapping[int, Judgement]]:
    if not partial:
        outcomes = outcomes.replace(NO_VERDICT, UNTESTED)
    if not detail and not scoring.waivers:
        return scoring.score(outcomes, ()), NO_JUDGEMENTS
    judgements = {at: judge(scoring.rubric.checks[at], rows) for at, rows in detail.items()}
    marks = bytearray(outcomes)
    for at, judgement in judgements.items():
        marks[at] = judgement.outcome
    for at in scoring.waivers:
        marks[at] = Outcome.WAIVED
    shares = tuple(
        (at, Fraction(j.trials_passed, j.trials))
        for at, j in judgements.items()
        if marks[at] == Outcome.MIXED
    )
    graded = () if scoring.rubric.gate else sorted(judgements.keys() - scoring.waivers.keys())
    earned = ((at, judgements[at].earned(scoring.tries)) for at in graded)
    credits = tuple((at, credit) for at, credit in earned if credit is not None)
    return scoring.score(bytes(marks), tuple(sorted(shares)), credits), judgements


def in_order(cards: Iterable[Scorecard], setup: Setup) -> list[Scorecard]:
    """Sort scorecards by rubric, first before final, and step by step."""
    rubrics, steps = list(setup.scorings), [*setup.experiment.steps, None]
    return sorted(
        cards, key=lambda c: (rubrics.index(c.rubric.id), c.assessment == "final", steps.index(c.step))
    )
