"""Tables of how one run went: its assessments, its cost readings and its turns."""

from collections.abc import Sequence

from benchpub.method.progress import first_to_final, step_to_step
from benchpub.method.runs import Run
from benchpub.method.scorecards import Scorecard
from benchpub.pages import cells
from benchpub.pages.run_checks import card_name
from benchpub.pages.tables import Cell, Column, Table, count, numeric, tabulate, text

TURN_COLUMNS = {
    "kind": "Kind",
    "step": "Step",
    "submitted_at": "Sent",
    "last_busy_at": "Last busy",
    "idle_at": "Idle",
    "words": "Words",
    "issue_groups": "Issue groups",
}


def assessments_table(run: Run) -> Table | None:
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


def readings_table(run: Run) -> Table | None:
    unit, heading = run.cost.unit, cells.unit_of(run.cost.unit)
    return tabulate(
        "Cost readings",
        run.stages,
        Column(
            "Stage", lambda stage: text(stage.name, stage.assessment and f"{stage.assessment} assessment")
        ),
        numeric("Spent in the stage", lambda stage: cells.amount_cell(stage.added, unit), heading),
        numeric("Running total", lambda stage: cells.amount_cell(stage.cumulative, unit), heading),
    )


def turns_table(run: Run, declared: Sequence[str]) -> Table | None:
    titles = TURN_COLUMNS | {name: cells.column_title(name) for name in declared}
    columns = [cells.written_column(name, title, run.turns) for name, title in titles.items()]
    return tabulate("Turns", run.turns, Column("Turn", lambda turn: count(turn["seq"])), *columns)
