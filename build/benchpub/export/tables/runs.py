"""Makes the published tables that have rows for single runs."""

from collections import defaultdict
from collections.abc import Iterator

import pyarrow as pa

from benchpub.export.tables.cells import Columns, Row, as_float
from benchpub.method.measures.authoring import COLUMN_OF_KIND
from benchpub.method.report import Report
from benchpub.method.runs import Run
from benchpub.method.scoring.scorecards import Scorecard
from benchpub.study.tables import INPUT_TABLES


def runs_with_derived_columns(report: Report, schema: pa.Schema) -> pa.Table:
    runs: list[Run] = list(report.runs.values())
    groups = (group for experiment in report.experiments.values() for group in experiment.cohorts)
    compared_in = {run.id: name for group in groups for name in [group.id] for run in group.runs}
    derived = {
        "setting": [run.setting for run in runs],
        "accepted": [run.accepted for run in runs],
        "counted": [run.counted for run in runs],
        "cost": [as_float(run.spend.number) for run in runs],
        "compared_cost": [as_float(run.cost.number) if run.counted else None for run in runs],
        "compared_in": [compared_in[run.id] for run in runs],
        "cost_source": [run.cost.source for run in runs],
        "cost_at_least": [None if run.cost.number is None else run.cost.at_least for run in runs],
        "tasks_costed": [run.cost.tasks for run in runs],
        "later_guidance_cost": [as_float(run.later_guidance) if run.stages else None for run in runs],
        "authoring_prompts": [run.prompts.authoring for run in runs],
    }
    if report.study.tables["turns"].data.num_rows:
        for kind in COLUMN_OF_KIND.values():
            derived[kind] = [getattr(run.prompts, kind) for run in runs]
        derived["build_seconds_lower"] = [(run.build_time.interval or [None])[0] for run in runs]
        derived["build_seconds_upper"] = [as_float(run.build_time.number) for run in runs]
    given = report.study.tables["runs"].data
    columns = [pa.array(derived[f.name], f.type) if f.name in derived else given[f.name] for f in schema]
    return pa.table(columns, schema=schema)


def score_columns(report: Report) -> Columns:
    """Give a row for each scorecard, with any declared columns of the total that it was made from."""
    runs = [run for run in report.runs.values() for _ in run.cards]
    cards = [card for run in report.runs.values() for card in run.cards]
    rubrics, scores = [card.scoring.rubric.id for card in cards], [card.score for card in cards]
    # Many scorecards share a score, and many scores a maximum.
    exact = {
        id(number): number for score in scores for number in (score.points, score.max_points, score.passed)
    }
    floats = {key: as_float(number) for key, number in exact.items()}
    columns: Columns = {
        "run": [run.id for run in runs],
        "rubric": rubrics,
        "assessment": [card.assessment for card in cards],
        "step": [card.step for card in cards],
        "points": [floats[id(score.points)] for score in scores],
        "max_points": [floats[id(score.max_points)] for score in scores],
        "passed": [floats[id(score.passed)] for score in scores],
        "tasks": [score.tasks for score in scores],
        "source": ["derived" if card.from_first else card.score.source for card in cards],
        "latest": [
            card is (run.finals if card.assessment == "final" else run.firsts).get(rubric)
            for run, rubric, card in zip(runs, rubrics, cards, strict=True)
        ],
    }
    rare: defaultdict[str, list[object]] = defaultdict(lambda: [None] * len(cards))
    for at, card in enumerate(cards):
        if not card.has_only_a_score:
            for name, cell in _rare_cells(card).items():
                rare[name][at] = cell
    columns |= rare
    if declared := report.study.config.columns.get("scores"):
        key = INPUT_TABLES["scores"].key
        given = {
            tuple(row[name] for name in key): row for row in report.study.tables["scores"].data.to_pylist()
        }
        totals = [
            given.get((*card, step)) or (given.get((*card, None), {}) if latest else {})
            for *card, step, latest in zip(*(columns[name] for name in (*key, "latest")), strict=True)
        ]
        columns |= {name: [total.get(name) for total in totals] for name in declared}
        kept = zip(totals, rare["unanswered"], strict=True)
        columns["unanswered"] = [total.get("unanswered", own) for total, own in kept]
    return columns


def _rare_cells(card: Scorecard) -> Row:
    """Give the cells that only some scorecards fill."""
    row: Row = {
        "reported_rate": as_float(card.reported_rate),
        "partial_credit": as_float(card.partial_credit),
    }
    row["unanswered"] = card.unanswered or None
    if card.not_rechecked:
        row["not_rechecked"] = card.not_rechecked.bit_count() if card.score.outcomes else card.score.tasks
    if not card.from_first:
        low, high = card.interval or (None, None)
        row |= {"reported_low": low, "reported_high": high, "reported_stderr": card.standard_error}
    return row


def run_value_rows(report: Report) -> Iterator[Row]:
    for run in report.runs.values():
        for measure, value in run.values.items():
            yield {
                "run": run.id,
                "measure": measure,
                "value": as_float(value.number),
                "at_least": value.at_least,
                "tasks": value.tasks,
                "note": value.reason or (value.covers and f"It covers {value.covers} tasks"),
            }
