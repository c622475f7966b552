"""Keeps each metric on one scale in an experiment, whichever import first shows what that scale is."""

from collections.abc import Iterator, Mapping, Set
from statistics import fmean
from typing import Any

from benchpub.importers.logs.columns import TASK_MEASURES
from benchpub.importers.logs.judgements import mean_trials, task_means, tasks_with_gaps
from benchpub.importers.logs.logged import LoggedVerdict
from benchpub.importers.logs.placing import rubric_id
from benchpub.importers.logs.run_rows import RunRows
from benchpub.importers.logs.sums import exact_sum
from benchpub.importers.logs.tasks import task_measure_means
from benchpub.importers.merge.batch import Row
from benchpub.importers.merge.target import TargetStudy

MetricKey = tuple[object, str]
"""An experiment's id, and the public name of one of its metrics."""
_PLAIN_VALUES = {"pass": 1, "fail": 0}


def stored_off_scale(target: TargetStudy) -> set[MetricKey]:
    """Return the metrics of which the study has a total without a maximum."""
    experiments = {row["run"]: row["experiment"] for row in target.tables["runs"].rows}
    totals = (row for row in target.tables["scores"].rows if row["points"] is not None)
    return {
        # 0.1.0 added "(mean)" to the name of such a rubric.
        (experiments.get(row["run"]), _title(row).removesuffix(" (mean)"))
        for row in totals
        if row["max_points"] is None
    }


def restated_runs(target: TargetStudy, off_scale: Set[MetricKey], imported: Set[object]) -> Iterator[RunRows]:
    """Yield the study's runs whose values were taken for passes and failures, with their mean instead."""
    experiments = {experiment for experiment, _ in off_scale}
    for run in target.tables["runs"].rows:
        if run["run"] in imported or run["experiment"] not in experiments:
            continue
        verdicts, scores = (
            [target.tables[name].rows[at] for at in target.tables[name].positions.get(run["run"], ())]
            for name in ("verdicts", "scores")
        )
        rubrics = {row["rubric"] for row in verdicts if (run["experiment"], _title(row)) in off_scale}
        if rubrics:
            spec = next(each for each in target.config.experiments if each.id == run["experiment"])
            new_ids = {name: rubric_id(spec, *str(name).rsplit(" on ", 1)) for name in rubrics}
            yield _restated(run, verdicts, scores, new_ids)


def _title(row: Row) -> str:
    return str(row["rubric"]).rpartition(" on ")[0]


def _restated(run: Row, verdicts: list[Row], scores: list[Row], rubrics: Mapping[object, str]) -> RunRows:
    """Replace the verdicts on each of `rubrics` by a total on the rubric that it maps to."""
    kept = [row for row in verdicts if row["rubric"] not in rubrics]
    totals = [row for row in scores if row["rubric"] not in rubrics]
    cells = dict(run)
    for rubric in sorted(rubrics, key=str):
        judgements = [_judgement(row) for row in verdicts if row["rubric"] == rubric]
        if means := task_means(judgements):
            tasks = len({each.check for each in judgements})
            totals.append(
                {
                    "run": run["run"],
                    "rubric": rubrics[rubric],
                    "points": fmean(means.values()),
                    "tasks": tasks,
                    "unanswered": tasks_with_gaps(judgements) or None,
                }
            )
        if None not in (costs := [each.cost for each in judgements]):
            cells["cost"] = exact_sum(costs)
        cells |= {} if kept else task_measure_means(judgements)
        if not kept and (trials := mean_trials(judgements)) > 1:
            cells["trials_per_task"] = trials
    return RunRows(cells, kept, totals)


def _judgement(row: Mapping[str, Any]) -> LoggedVerdict:
    score = _PLAIN_VALUES.get(row["verdict"]) if row["value"] is None else row["value"]
    measured: dict[str, Any] = {name: row.get(spec.id) for name, spec in TASK_MEASURES.items()}
    return LoggedVerdict(row["check"], score, row["trial"], row["cost"], attempt=row["attempt"], **measured)
