"""Makes the large figures that lead a run's page."""

from collections.abc import Container
from functools import partial

from markupsafe import Markup

from benchpub.method import display
from benchpub.method.comparing.groups import Group
from benchpub.method.exact import exact
from benchpub.method.measures.authoring import Prompts
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.value import Value
from benchpub.method.runs import Run
from benchpub.method.scoring.score import Score
from benchpub.method.scoring.scorecards import Scorecard
from benchpub.pages.labels import cost_includes, key_figure, key_figures
from benchpub.pages.phrases import capitalised
from benchpub.pages.tables import cells
from benchpub.study.measures import BUILT_IN_MEASURES

MOST_SCORES, FIRST_SCORES = 12, 4
COST_SOURCES = {
    "readings": "The last of its readings",
    "checks": "The sum over its tasks",
    "estimated": "From its tokens and the declared prices",
}


class RunFigures:
    """Makes the figures for the runs of one cohort."""

    def __init__(self, cohort: Group) -> None:
        self._includes, self._costed = cost_includes(cohort), cohort.has_costs
        self._scorings = cohort.scorings
        self._declared = [measure for measure in cohort.featured if measure.id not in BUILT_IN_MEASURES]
        named = len(cohort.scorings) > 1
        self._scores = {
            s.rubric.id: cells.shared(cells.score_key, partial(_score, named=named)) for s in cohort.scorings
        }

        many = (
            cohort.standings if cohort.scorings[MOST_SCORES:] and not cohort.experiment.demonstration else ()
        )
        scores = [s.measure.id for s in many if s.measure.scoring and s is not cohort.main_standings]
        self._further = set(scores[FIRST_SCORES:])

    def left_to_its_model(self, run: Run) -> set[str]:
        """Choose, of many scores, those of which the model's page says all that this one would.

        That holds only where the run is its model's only one.
        """
        return self._further and {
            rubric for rubric, card in run.finals.items() if rubric in self._further and card.is_bare_total
        }

    def of(self, run: Run, without: Container[str] = ()) -> Markup:
        return key_figures(
            _cost(run, self._includes, costed=self._costed),
            *[self._scores[rubric](card) for rubric, card in run.finals.items() if rubric not in without],
            *(self._missing_scores(run) if len(run.cards) > len(run.finals) else ()),
            *[_declared(measure, measure.of(run)) for measure in self._declared],
            _prompts(run.prompts) if cells.counts_prompts(run) else None,
            _build_time(run.build_time) if run.turns or run.build_time.number is not None else None,
        )

    def _missing_scores(self, run: Run) -> list[str]:
        return [
            key_figure(scoring.rubric.name if self._scorings[1:] else "Score", display.UNKNOWN, why)
            for scoring in self._scorings
            if (why := cells.why_no_final(run, scoring))
        ]


def _cost(run: Run, includes: str | None, *, costed: bool) -> str | None:
    cost, spend, reported = run.cost, run.spend, cells.reported_cost(run)
    if not (costed or reported or run.facts.get("missing_reason")):
        return None
    grader = run.facts.get("grader_cost")
    per_task, guidance = cost.per_task, run.later_guidance if run.stages else None
    return key_figure(
        "Spend only" if run.spend_only else "Cost",
        str(cost),
        cost.reason or COST_SOURCES.get(cost.source or ""),
        None if per_task is None else f"{cost.unit.show(per_task)} a costed task",
        None
        if spend is cost or spend == cost
        else f"The mean of {display.number(run.trials)} trials, which cost {spend} in all",
        None if grader is None else f"Apart: {cost.unit.show(exact(grader))} for the grader",
        None if guidance is None else f"Later guidance: {cost.unit.show(guidance)}",
        reported and f"The publisher reports {reported}",
        None if cost.number is None else includes,
    )


def _declared(measure: Measure, value: Value) -> str:
    over_tasks = f"The {measure.over_tasks} over its tasks" if value.source == "checks" else None
    return key_figure(measure.title, str(value), value.reason or over_tasks, capitalised(measure.direction))


def _score(card: Scorecard, *, named: bool) -> str:
    rubric = card.scoring.rubric
    return key_figure(
        rubric.name if named else "Score",
        str(card.score),
        card.unknown_reason,
        _share(card.score),
        *map(capitalised, cells.score_remarks(card)),
        card.step and f"After {card.step}",
        "Structure only" if rubric.structural else None,
    )


def _share(score: Score) -> str | None:
    """Write a count of passes as the percentage that standings show."""
    counted = score.rate is not None and score.tasks and (score.max_points or score.tasks) not in (1, 100)
    return display.percent(score.rate) if counted else None


def _prompts(prompts: Prompts) -> str:
    def kind(count: int | None, noun: str) -> str:
        return f"{noun}s unknown" if count is None else display.counted(count, noun)

    kinds = {"build": prompts.builds, "planned prompt": prompts.planned}
    kinds |= {"correction": prompts.corrections, "clarification": prompts.clarifications}
    return key_figure(
        "Authoring prompts",
        display.number(prompts.authoring),
        ", ".join(kind(count, noun) for noun, count in kinds.items()),
        None if prompts.self_reviews is None else f"Apart: {kind(prompts.self_reviews, 'self-review')}",
    )


def _build_time(time: Value) -> str:
    if time.number is None:
        return key_figure("Build time", "unavailable", time.reason)
    return key_figure(
        "Build time, at most", display.duration(time.number), capitalised(cells.lower_bound(time))
    )
