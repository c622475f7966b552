"""Ranks a leaderboard's entries on the tasks that most of them list, whichever import brought each entry."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from benchpub.importers.ids.public_ids import PublicIds
from benchpub.importers.logs.choosing import ChosenRun
from benchpub.importers.logs.logged import LoggedRun, LoggedScores, name_tasks
from benchpub.importers.logs.placing import ExperimentPlan
from benchpub.importers.logs.run_rows import RunRows
from benchpub.importers.merge.batch import Row


class StoredEntry(NamedTuple):
    """Holds a stored run that has a single score, under the name that a leaderboard gives it."""

    rows: RunRows
    title: str
    task_set: str
    tasks: frozenset[str]
    """It is empty for a run that has only a total."""


def on_usual_tasks(
    chosen: Sequence[ChosenRun],
    stored: Mapping[str, RunRows],
    movable: Set[object],
    plans: Mapping[str, ExperimentPlan],
    ids: PublicIds,
) -> tuple[list[ChosenRun], dict[str, RunRows]]:
    """Return the chosen runs on their experiments' usual tasks, and the stored runs that move to those."""
    listed: dict[str, Counter[frozenset[str]]] = {}
    titles: dict[object, set[str | None]] = {}
    for _, experiment, run, _ in chosen:
        if run.entry:
            listed.setdefault(experiment, Counter())[run.entry.tasks] += 1
            titles.setdefault(experiment, set()).update(
                (ids.of(run.scorings[0].name), run.scorings[0].former_name)
            )
    given = {each.id for each in chosen}
    others = (rows for name, rows in stored.items() if name not in given and rows.run["experiment"] in titles)
    entries = [e for rows in others if (e := _entry(rows)) and e.title in titles[rows.run["experiment"]]]
    for entry in entries:
        listed[str(entry.rows.run["experiment"])][entry.tasks] += 1
    usual = {name: _commonest(counts) for name, counts in listed.items()}
    moved = {
        str(entry.rows.run["run"]): _moved(entry, tasks, plans[experiment])
        for entry in entries
        if entry.rows.run["run"] in movable and entry.rows.run["cohort"] == entry.task_set
        if entry.tasks < (tasks := usual[experiment := str(entry.rows.run["experiment"])])
        if entry.task_set != ids.of(name_tasks(tasks))
    }
    return [_placed(each, usual[each.experiment]) if each.run.entry else each for each in chosen], moved


def _commonest(counts: Mapping[frozenset[str], int]) -> frozenset[str]:
    listed = filter(None, counts)
    return max(listed, key=lambda tasks: (counts[tasks], len(tasks), sorted(tasks)), default=frozenset())


def _placed(chosen: ChosenRun, tasks: Set[str]) -> ChosenRun:
    assert chosen.run.entry
    read = chosen.run.entry.on_tasks(tasks)
    run = replace(chosen.run, task_set=read.task_set, scorings=read.scorings, task_costs=read.task_costs)
    return chosen._replace(run=replace(run, passed_over=read.passed_over))


def _entry(rows: RunRows) -> StoredEntry | None:
    rubrics = {str(row["rubric"]) for row in (*rows.verdicts, *rows.scores)}
    if len(rubrics) != 1:
        return None
    title, _, task_set = rubrics.pop().rpartition(" on ")
    tasks = frozenset(str(row["check"]) for row in rows.verdicts)
    # Other tools name their sets by more than the tasks' ids.
    return StoredEntry(rows, title, task_set, tasks) if not tasks or name_tasks(tasks) == task_set else None


def _moved(entry: StoredEntry, tasks: Set[str], plan: ExperimentPlan) -> RunRows:
    """Put a stored run among those on a larger set. The tasks that it lacks are untested."""
    rows = entry.rows
    logged = LoggedRun(
        "", plan.declared.id, name_tasks(tasks), None, (), scorings=[LoggedScores(entry.title)]
    )
    placement = plan.place(logged, tasks, None)
    keys = {"run": rows.run["run"], "rubric": placement.rubrics[entry.title]}
    verdicts: list[Row] = [{**row, **keys} for row in rows.verdicts]
    scores: list[Row] = [
        {**row, **keys, **({} if verdicts else {"tasks": len(tasks)})} for row in rows.scores
    ]
    if verdicts:
        # The leaderboard's own figure was a share of the smaller set, in tenths of a percent.
        rate = round(sum(row["verdict"] == "pass" for row in verdicts) / len(verdicts), 3)
        scores = scores or ([{**keys, "reported_rate": rate}] if rate else [])
        blank = dict.fromkeys(verdicts[0]) | keys | {"verdict": "untested"}
        verdicts += [blank | {"check": task} for task in sorted(tasks - entry.tasks)]
    return RunRows({**rows.run, "cohort": placement.cohort}, verdicts, scores)
