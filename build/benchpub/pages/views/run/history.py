"""Tabulates how one run went: its assessments, its cost readings and its turns."""

from collections.abc import Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from benchpub.method.measures.costs import Stage
from benchpub.method.runs import Run
from benchpub.method.scoring.outcomes import Record
from benchpub.method.scoring.progress import first_to_final, step_to_step
from benchpub.method.scoring.scorecards import Scorecard
from benchpub.pages.phrases import joined
from benchpub.pages.tables import cells
from benchpub.pages.tables.table import Cell, Column, PageTable, count, numeric, tabulate, text
from benchpub.pages.views.run.check_details import card_name
from benchpub.study.loaded import Study
from benchpub.study.values import TableName

TURN_COLUMNS = {
    "kind": "Kind",
    "step": "Step",
    "submitted_at": "Sent",
    "last_busy_at": "Last busy",
    "idle_at": "Idle",
    "words": "Words",
    "issue_groups": "Issue groups",
}


def declared_rows(study: Study, name: TableName, runs: Sequence[Run]) -> Mapping[str, Sequence[Record]]:
    """Group a table's rows by run, if it has declared columns. The method does not keep those."""
    if not study.config.columns.get(name):
        return {}
    data = study.tables[name].data
    by_run: dict[str, list[Record]] = {}
    for row in data.filter(pc.is_in(data["run"], pa.array([run.id for run in runs]))).to_pylist():
        by_run.setdefault(row["run"], []).append(row)
    return by_run


def _declared_columns(declared: Sequence[str], rows: Sequence[Record]) -> list[Column[Record]]:
    return [cells.written_column(name, cells.column_title(name), rows) for name in declared]


def totals_table(rows: Sequence[Record], declared: Sequence[str]) -> PageTable | None:
    """Tabulate the declared columns beside the run's reported totals."""
    rows = [row for row in rows if any(row[name] is not None for name in declared)]
    which = Column[Record](
        "Total", lambda row: text(row["rubric"], joined([row["assessment"], row["step"]], ", "))
    )
    return tabulate("Reported with its totals", rows, which, *_declared_columns(declared, rows))


def assessments_table(run: Run) -> PageTable | None:
    changes = {id(change.after): change for change in (*first_to_final(run), *step_to_step(run))}
    several = len({card.rubric.id for card in run.cards}) > 1

    def since(card: Scorecard) -> Cell | None:
        change = changes.get(id(card))
        cell = change and cells.change_cell(change)
        return cell and change and cells.with_remark(cell, card.step and f"since {card_name(change.before)}")

    return tabulate(
        "Assessments",
        run.cards,
        Column("Assessment", lambda card: text(card_name(card), card.rubric.name if several else None)),
        numeric("Score", cells.score_cell),
        Column("Checks", since),
    )


def readings_table(run: Run, rows: Sequence[Record], declared: Sequence[str]) -> PageTable | None:
    unit, heading = run.cost.unit, run.cost.unit.heading
    row_of = dict(zip(map(id, run.stages), sorted(rows, key=lambda row: row["seq"]), strict=False))

    def of_stage(column: Column[Record]) -> Column[Stage]:
        return Column(column.title, lambda stage: column.cell(row_of[id(stage)]), column.numeric)

    return tabulate(
        "Cost readings",
        run.stages,
        Column(
            "Stage", lambda stage: text(stage.name, stage.assessment and f"{stage.assessment} assessment")
        ),
        numeric("Spent in the stage", lambda stage: cells.amount_cell(stage.added, unit), heading),
        numeric("Running total", lambda stage: cells.amount_cell(stage.cumulative, unit), heading),
        *map(of_stage, _declared_columns(declared, rows)),
    )


def turns_table(run: Run, declared: Sequence[str]) -> PageTable | None:
    columns = [cells.written_column(name, title, run.turns) for name, title in TURN_COLUMNS.items()]
    columns += _declared_columns(declared, run.turns)
    return tabulate("Turns", run.turns, Column("Turn", lambda turn: count(turn["seq"])), *columns)
