"""Keeps each metric on one scale in an experiment, whichever import first shows what that scale is.

A run's rows are first made from its own log alone, and are then restated on the widest range that any run
shows. New and stored runs take this same path, so it does not matter how the logs were divided among imports.
"""

import math
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from benchpub.importers.logs.columns import GAPS_COLUMN, TASK_MEASURES
from benchpub.importers.logs.judgements import mean_trials, task_means, tasks_with_gaps
from benchpub.importers.logs.logged import LoggedScores, LoggedVerdict
from benchpub.importers.logs.means import WITHOUT_ERRORS, Means, ValueRange
from benchpub.importers.logs.notes import with_partial_remark
from benchpub.importers.logs.placing import ExperimentPlan, rubric_id
from benchpub.importers.logs.run_rows import RowMaker, RunRows, summed_costs
from benchpub.importers.logs.tasks import SPENT_ON_A_TASK, task_measure_means
from benchpub.importers.merge.batch import Row

MetricKey = tuple[object, str]
"""An experiment's id, and the public name of one of its metrics."""
_PLAIN_VALUES = {"pass": 1, "fail": 0}


def value_ranges(runs: Iterable[RunRows], of_first_release: Set[object]) -> dict[MetricKey, ValueRange]:
    """Return the metrics of which some run has a total without a maximum."""
    found: dict[MetricKey, ValueRange] = {}
    for each in runs:
        for row in each.scores:
            points: Any = row.get("points")
            if points is None or row.get("max_points") is not None or not _title(row):
                continue
            # A mean of values that may be negative has no `tasks`. 0.1.0 did not mark them so.
            is_open = points < 0 or (row.get("tasks") is None and row["run"] not in of_first_release)
            key = each.run["experiment"], _title(row)
            own = ValueRange.OPEN if is_open else ValueRange.FROM_ZERO
            found[key] = max(own, found.get(key, own))
    return found


@dataclass
class Restater:
    """Restates runs on the ranges that their experiments' metrics have."""

    ranges: Mapping[MetricKey, ValueRange]
    counting_errors: Set[MetricKey]
    """The metrics whose tool counts a trial without a result as 0."""
    maker: RowMaker
    plans: Mapping[str, ExperimentPlan]

    def restated(self, rows: RunRows) -> RunRows:
        """Return the run without any verdict or share that takes a wider metric for one from 0 to 1."""
        experiment = rows.run["experiment"]
        rubrics = {row["rubric"]: row for row in (*rows.verdicts, *rows.scores)}
        for rubric, row in rubrics.items():
            if (key := (experiment, _title(row))) not in self.ranges:
                continue
            if any(each["rubric"] == rubric for each in rows.verdicts):
                rows = self._without_verdicts(rows, str(rubric), key)
            else:
                for total in [each for each in rows.scores if each["rubric"] == rubric]:
                    rows = self._with_total_widened(rows, total, key)
        return rows

    def _without_verdicts(self, rows: RunRows, rubric: str, key: MetricKey) -> RunRows:
        """Replace the verdicts on a rubric by their mean."""
        own = [row for row in rows.verdicts if row["rubric"] == rubric]
        judgements = list(map(_judgement, own))
        stated: Mapping[str, Any] = next((row for row in rows.scores if row["rubric"] == rubric), {})
        tasks = len({each.check for each in judgements})
        if key in self.counting_errors:
            means = Means.of(LoggedScores(key[1], judgements, value=stated.get("reported_rate")))
            rows, total = self._with_means(rows, means, key), means.total(self.ranges[key])
        else:
            answered, stderr = task_means(judgements).values(), stated.get("reported_stderr")
            total = {
                "points": fmean(answered) if answered else None,
                "tasks": tasks,
                "unanswered": tasks_with_gaps(judgements) or None,
                "reported_stderr": _per_task(stderr, tasks),
            }
        declared = self.plans[str(key[0])].declared
        total |= {"run": rows.run["run"], "rubric": rubric_id(declared, key[1], rubric.rpartition(" on ")[2])}
        kept = [row for row in rows.verdicts if row["rubric"] != rubric]
        rows = _with_spending_moved(replace(rows, verdicts=kept), own)
        checks = {row["check"] for row in kept}
        rows = replace(rows, outputs=[each for each in rows.outputs if each.check in checks])
        return _with_total(rows, [row for row in rows.scores if row["rubric"] != rubric], total)

    def _with_total_widened(self, rows: RunRows, total: Mapping[str, Any], key: MetricKey) -> RunRows:
        """Take a total off the scale from 0 to 1, and leave its errors out if 0 is not the worst result."""
        counts_passes = total.get("points") is None and total.get("passed") is not None and total.get("tasks")
        is_share = counts_passes or total.get("max_points") == 1
        divisor = total["tasks"] if counts_passes else 1
        points = _per_task(total["passed"], divisor) if counts_passes else total.get("points")
        gaps: Any = rows.run.get(GAPS_COLUMN) or 0
        if points is None:
            return rows
        if key in self.counting_errors and not total.get("unanswered"):
            if not (is_share or (gaps and self.ranges[key] is ValueRange.OPEN)):
                return rows
            answered: Any = rows.run.get(self.maker.measure(WITHOUT_ERRORS.format(key[1])).id)
            means = Means(
                total.get("tasks"), gaps, points, answered if gaps else points, total.get("reported_rate")
            )
            rows, cells = self._with_means(rows, means, key), means.total(self.ranges[key])
        elif is_share:
            errors = ("reported_stderr", "reported_low", "reported_high")
            cells = {name: _per_task(total.get(name), divisor) for name in errors}
            cells |= _without_zeros(total, points, gaps)
        else:
            return rows
        # The merge takes an emptied cell for no change, so a count of 0 is written out.
        cells |= {"unanswered": cells.get("unanswered") or 0}
        cells |= dict.fromkeys(("max_points", "passed", "reported_rate"))
        return _with_total(rows, [row for row in rows.scores if row is not total], {**total, **cells})

    def _with_means(self, rows: RunRows, means: Means, key: MetricKey) -> RunRows:
        """Give the run the figures that stand beside its score, and from which that can be restated again."""
        figures = {
            self.maker.measure(each.name): each.value for each in means.beside(key[1], self.ranges[key])
        }
        cells = {self.maker.measure(WITHOUT_ERRORS.format(key[1])).id: None, GAPS_COLUMN: means.gaps or None}
        run = {**rows.run, **cells, **{spec.id: value for spec, value in figures.items()}}
        return replace(rows, run=run, measures=[*rows.measures, *figures])


def _title(row: Row) -> str:
    # 0.1.0 added "(mean)" to the name of a rubric without a maximum.
    return str(row["rubric"]).rpartition(" on ")[0].removesuffix(" (mean)")


def _per_task(figure: float | None, tasks: int) -> float | None:
    return figure if figure is None or tasks == 1 else float(f"{figure / tasks:.12g}")


def _without_zeros(total: Mapping[str, Any], points: float, gaps: int) -> dict[str, object]:
    """Return the source's own figure where ours gave 0 to the tasks that it leaves out."""
    reported, tasks = total.get("reported_rate"), total.get("tasks")
    if reported and tasks and points < reported:
        return {"points": reported, "unanswered": math.ceil(round(tasks * (1 - points / reported), 6))}
    return {"points": points, "unanswered": total.get("unanswered") or (0 if points else gaps)}


def _with_total(rows: RunRows, others: Sequence[Row], total: Row) -> RunRows:
    note = with_partial_remark(rows.run.get("note")) if total.get("unanswered") else rows.run.get("note")
    return replace(rows, run={**rows.run, "note": note}, scores=[*others, total])


def _with_spending_moved(rows: RunRows, removed: Sequence[Row]) -> RunRows:
    """Move what the removed verdicts' tasks spent to the next rubric's verdicts, or else to the run."""
    judgements = list(map(_judgement, removed))
    spent = {_trial(row): {name: row.get(name) for name in SPENT_ON_A_TASK} for row in removed}
    heirs = [row for row in rows.verdicts if row["rubric"] == rows.verdicts[0]["rubric"]]
    if not any(cell is not None for cells in spent.values() for cell in cells.values()) and heirs:
        return rows
    if spent.keys() == set(map(_trial, heirs)):
        others = [row for row in rows.verdicts if row["rubric"] != heirs[0]["rubric"]]
        return replace(rows, verdicts=[*({**row, **spent[_trial(row)]} for row in heirs), *others])
    cells = summed_costs([each.cost for each in judgements], rows.run.get("status"))
    cells |= task_measure_means(judgements)
    if not heirs and (trials := mean_trials(judgements)) > 1:
        cells["trials_per_task"] = trials
    return replace(rows, run={**rows.run, **cells})


def _trial(row: Row) -> tuple[object, ...]:
    return row["check"], row["trial"], row["attempt"]


def _judgement(row: Mapping[str, Any]) -> LoggedVerdict:
    score = _PLAIN_VALUES.get(row["verdict"]) if row["value"] is None else row["value"]
    measured: dict[str, Any] = {name: row.get(spec.id) for name, spec in TASK_MEASURES.items()}
    return LoggedVerdict(row["check"], score, row["trial"], row["cost"], attempt=row["attempt"], **measured)
