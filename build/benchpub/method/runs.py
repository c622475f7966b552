"""Derives each run's scores, acceptance, cost, measures and effort."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from benchpub.method.measures.authoring import Prompts, build_time_of, prompts_of
from benchpub.method.measures.columns import declared_value, for_one_trial, trials_of, with_task_columns
from benchpub.method.measures.costs import Stage, cost_of, later_guidance, stages_of
from benchpub.method.measures.value import Value
from benchpub.method.scoring.acceptance import shortfalls
from benchpub.method.scoring.finals import with_implied_finals
from benchpub.method.scoring.outcomes import Record
from benchpub.method.scoring.score import scorings_of
from benchpub.method.scoring.scorecards import Scorecard, Setup
from benchpub.method.scoring.totals import all_scorecards
from benchpub.method.stated import Stated
from benchpub.study.config import StudyConfig
from benchpub.study.loaded import Study, Table
from benchpub.study.measures import ModelFacts
from benchpub.study.problems import Problem, Problems
from benchpub.study.values import Status

SETTING_SEPARATOR = " / "
NOT_COMPLETED = {
    "failed": "The run timed out, crashed or hit a limit",
    "unfinished": "The run did not finish",
    "no-response": "The model did not respond, which says nothing of what it can do",
    "pending": "Not run yet",
    "running": "Still running",
    "omitted": "Omitted from the report",
}


class Run(NamedTuple):
    id: str
    experiment: str
    cohort: str
    setting: str
    """The setting as exports and calls name it."""
    name: str
    """The setting as pages name it, with its model's declared name."""
    model: ModelFacts | None
    setup: Setup
    status: Status
    facts: Record
    """Its row of the runs table. Use `.get`: a column that no run fills is absent."""
    row: int
    cost: Value
    """As it is compared: for a counted run with its trials averaged, like its score."""
    spend: Value
    """All that it cost."""
    trials: Fraction
    """Its mean number of trials of a task."""
    values: Mapping[str, Value]
    """Of each measure that the study declares a column for."""
    accepted: bool | None
    """None where no gate applies."""
    shortfalls: tuple[str, ...]
    """Why it is not accepted."""
    counted: bool
    """Whether means cover it: it was accepted, or without a gate it completed or failed."""
    cards: Sequence[Scorecard]
    """By rubric, first before final, and step by step."""
    finals: Mapping[str, Scorecard]
    """By rubric, the final assessment at the last planned step: the run's score."""
    stages: tuple[Stage, ...]
    prompts: Prompts
    build_time: Value
    turns: Sequence[Record]

    def __repr__(self) -> str:
        return f"<Run {self.id} of {self.setting}>"

    @property
    def attempted(self) -> bool:
        """Whether the system had its whole chance, so that the result counts for it or against it."""
        return self.status == "completed" or self.status == "failed"

    @property
    def model_name(self) -> str:
        return str((self.model and self.model.name) or self.facts["model"])

    @property
    def spend_only(self) -> bool:
        return not self.counted and self.cost.number is not None

    @property
    def later_guidance(self) -> Fraction | None:
        return later_guidance(self.stages)

    @property
    def firsts(self) -> dict[str, Scorecard]:
        return {card.rubric.id: card for card in self.cards if card.assessment == "first"}


def derive_runs(study: Study, problems: Problems) -> list[Run]:
    config, table = study.config, study.tables["runs"]
    by_cohort = {
        (experiment.id, cohort.id): Setup(experiment, cohort.id, scorings_of(experiment, cohort))
        for experiment in config.experiments
        for cohort in experiment.cohorts
    }
    rows = [Stated(table, row, values, problems) for row, values in enumerate(table.records())]
    setups = {row.values["run"]: by_cohort[row.values["experiment"], row.values["cohort"]] for row in rows}
    cards = all_scorecards(study, setups, problems)
    readings, turns = _by_run(study.tables["readings"], problems), _by_run(study.tables["turns"], problems)
    _note_zero_costs(study, problems)
    setups = with_task_columns(study, setups, cards)
    runs = [
        _run(config, row, setup, cards.get(run, ()), readings.get(run, ()), turns.get(run, ()))
        for row, (run, setup) in zip(rows, setups.items(), strict=True)
    ]
    _check_setting_names(config, runs, table, problems)
    return runs


def noun_of(runs: Iterable[Run]) -> str:
    """Say what pages call the settings of these runs: "model" where each is only a model, else "setting"."""
    return "model" if all(run.setting == run.facts["model"] for run in runs) else "setting"


def setting_name(config: StudyConfig, facts: Record) -> str:
    return SETTING_SEPARATOR.join([str(v) for v in map(facts.get, config.setting) if v is not None])


def _run(
    config: StudyConfig,
    stated: Stated,
    setup: Setup,
    cards: Sequence[Scorecard],
    readings: Sequence[Stated],
    turns: Sequence[Stated],
) -> Run:
    facts, experiment = stated.values, setup.experiment
    completed = facts["status"] == "completed"
    cards = with_implied_finals(cards, setup, stated, readings, turns)
    scored = () if facts["status"] == "no-response" else cards
    finals = {card.scoring.rubric.id: card for card in scored if card.assessment == "final" and card.is_last}
    if completed and len(finals) < len(cards):
        _warn_of_early_end(stated, cards, finals)
    gates = [scoring for scoring in setup.scorings.values() if scoring.rubric.gate]
    reasons: tuple[str, ...] = ()
    if gates:
        reasons = tuple(shortfalls(gates, finals, stated)) if completed else (NOT_COMPLETED[facts["status"]],)
    counted = (completed or facts["status"] == "failed") and not reasons
    stages = stages_of(readings) if readings else ()
    tasks, setting = setup.task_columns.get("cost"), setting_name(config, facts)
    summed = tasks.value(cards, add_trials=True) if tasks else None
    spend, trials = cost_of(stated, stages, summed, config, experiment), trials_of(cards)
    if facts.get("trials_per_task"):
        trials = max(trials, stated.number("trials_per_task") or trials)
    declared, model = config.measure_columns if config.measures else (), config.models.get(facts["model"])
    if experiment.demonstration and spend.number is not None:
        stated.error(
            "demonstration", "cost", "A demonstration is no measurement, and has no cost.", "Remove it."
        )
    return Run(
        id=facts["run"],
        experiment=experiment.id,
        cohort=setup.cohort,
        setting=setting,
        name=setting_name(config, {**facts, "model": model.name}) if model and model.name else setting,
        model=model,
        setup=setup,
        status=facts["status"],
        facts=facts,
        row=stated.row,
        cost=for_one_trial(spend, tasks, cards, trials) if counted else spend,
        spend=spend,
        trials=trials,
        values={spec.id: declared_value(spec, stated, setup, cards, trials) for spec in declared},
        accepted=not reasons if gates else None,
        shortfalls=reasons,
        counted=counted,
        cards=cards,
        finals=finals,
        stages=stages,
        prompts=prompts_of(stated, turns),
        build_time=build_time_of(stated, turns),
        turns=[turn.values for turn in turns],
    )


def _warn_of_early_end(stated: Stated, cards: Sequence[Scorecard], finals: Mapping[str, Scorecard]) -> None:
    early = [c for c in cards if c.assessment == "final" and c.score.known and c.rubric.id not in finals]
    for scoring in {card.rubric.id: card.scoring for card in early}.values():
        message = f"This run has no score on {scoring.rubric.id}, as it lacks step {scoring.last_step}."
        fix = "If the rubric is judged at an earlier step, name that as its `step`."
        stated.problems.warn("early-end", stated.table.place(stated.row), message, fix)


def _by_run(table: Table, problems: Problems) -> dict[str, list[Stated]]:
    grouped: dict[str, list[Stated]] = {}
    for row, values in enumerate(table.records()):
        grouped.setdefault(values["run"], []).append(Stated(table, row, values, problems))
    return grouped


def _note_zero_costs(study: Study, problems: Problems) -> None:
    for table in (study.tables["runs"], study.tables["verdicts"]):
        if table.has("cost") and len(
            zeros := np.flatnonzero(pc.equal(table.data["cost"], 0).fill_null(False))
        ):
            message, fix = (
                "A cost of 0 is published as free.",
                "If it was not recorded, leave the cell empty.",
            )
            place = table.place(zeros[0], "cost")
            problems.add(Problem("warning", "zero-cost", place, message, fix, more=len(zeros) - 1))


def _check_setting_names(config: StudyConfig, runs: list[Run], table: Table, problems: Problems) -> None:
    """Refuse two settings with one name, since they would be averaged together."""
    meanings: dict[str, tuple[object, ...]] = {}
    for run in runs:
        values = tuple(map(run.facts.get, config.setting))
        if (
            meanings.setdefault(run.name, values) != values
            or meanings.setdefault(run.setting, values) != values
        ):
            message = f"Two different settings are both named {run.name}."
            problems.error(
                "setting-name",
                table.place(run.row),
                message,
                "Use the same columns for both, or name the models apart.",
            )
