"""Records what a run has cost so far, as a row of the readings table."""

from decimal import Decimal

from benchpub.recording.open_study import OpenStudy
from benchpub.recording.runs import started_run
from benchpub.recording.table_text import RowValues
from benchpub.recording.turns import checked_step, current_step
from benchpub.study.decimals import cell_text
from benchpub.study.problems import Place, StudyError


def append_reading(
    study: OpenStudy,
    run: str,
    amount: float | Decimal | str,
    *,
    first: bool,
    step: str | None,
    label: str | None,
) -> RowValues:
    """Append a reading of the run's whole cost, and return it. Refuse one that is below the last."""
    row = started_run(study, run)
    if row["cost"] is not None:
        raise study.refusal(f"Run {run} has a cost in the runs table.", "Empty that cell first.")
    earlier, turns = study.rows_of("readings", run), study.rows_of("turns", run)
    step = checked_step(study, study.experiment(row["experiment"]), step) or current_step(turns)
    has_one_prompt = sum(turn["step"] == step for turn in turns) == 1
    first = first or (has_one_prompt and _has_only_first_assessment(study, run, step))
    about = {"step": step, "assessment": "first" if first else None, "label": label}
    reading = study.append_next("readings", run, cumulative_cost=amount, **about)
    if earlier and reading["cumulative_cost"] < (last := earlier[-1]["cumulative_cost"]):
        message = f"The cost of run {run} would fall from {cell_text(last)} to {amount}."
        fix = "A reading is all that the run has cost so far, not the cost of one turn."
        raise StudyError.at("falling-cost", Place(study.file_of("readings")), message, fix)
    return reading


def _has_only_first_assessment(study: OpenStudy, run: str, step: str | None) -> bool:
    return {row["assessment"] for row in study.rows_of("verdicts", run) if row["step"] == step} == {"first"}
