"""Leaves out a score while it only repeats another in every run, and fills it in once a run differs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from benchpub.importers.ids.public_ids import PublicIds
from benchpub.importers.logs.choosing import ChosenRun
from benchpub.importers.logs.logged import LoggedScores
from benchpub.importers.logs.placing import ExperimentPlan, rubric_id
from benchpub.importers.logs.run_rows import RunRows
from benchpub.importers.logs.tasks import SPENT_ON_A_TASK

Originals = Mapping[tuple[object, str], str]
"""For an experiment and a rubric that it needs, the rubric which that may repeat."""


def without_repeats(
    chosen: Sequence[ChosenRun], plans: Mapping[str, ExperimentPlan], ids: PublicIds
) -> tuple[list[ChosenRun], Originals]:
    """Return the runs without the scores that no run on their tasks needs, and the scores that stay."""

    def rubric(each: ChosenRun, name: str) -> str:
        return rubric_id(plans[each.experiment].declared, ids.of(name), ids.of(each.run.task_set))

    needed: dict[tuple[object, str], str] = {}
    for each in chosen:
        declared = {found.id for found in plans[each.experiment].declared.rubrics}
        judgements = {scoring.name: scoring.judgements for scoring in each.run.scorings}
        for scoring in each.run.scorings:
            if not scoring.may_repeat:
                continue
            own = rubric(each, scoring.name)
            if own in declared or scoring.judgements != judgements[scoring.may_repeat]:
                needed[each.experiment, own] = rubric(each, scoring.may_repeat)

    def staying(each: ChosenRun) -> list[LoggedScores]:
        scorings = each.run.scorings
        return [s for s in scorings if not s.may_repeat or (each.experiment, rubric(each, s.name)) in needed]

    return [each._replace(run=replace(each.run, scorings=staying(each))) for each in chosen], needed


def with_repeats(rows: RunRows, originals: Originals) -> RunRows:
    """Give a stored run the scores that its import left out, as copies of those that they repeat."""
    held = {row["rubric"] for row in (*rows.verdicts, *rows.scores)}
    copies = [
        {**row, "rubric": rubric, **dict.fromkeys(SPENT_ON_A_TASK)}
        for (experiment, rubric), original in originals.items()
        if experiment == rows.run["experiment"] and rubric not in held
        for row in rows.verdicts
        if row["rubric"] == original
    ]
    return replace(rows, verdicts=[*rows.verdicts, *copies]) if copies else rows
