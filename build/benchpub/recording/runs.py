"""Adds runs to the runs table, and takes them from pending to running to their end."""

import datetime as dt
from collections.abc import Mapping

from benchpub.recording.open_study import OpenStudy
from benchpub.recording.protocol import require_its_turn, within_protocol
from benchpub.recording.status import FINISHED
from benchpub.recording.table_text import RowValues
from benchpub.study.decimals import cell_text
from benchpub.study.problems import did_you_mean
from benchpub.study.values import Status, tidy


def register_run(study: OpenStudy, run: str, given: RowValues) -> RowValues:
    """Append a pending run with the given values, and return its row."""
    if study.rows_of("runs", run):
        raise study.refusal(f"Run {run} is already registered.", "Choose another id.")
    row = checked_run_values(study, {}, given | {"run": run, "status": "pending"})
    if "cohort" in row:
        study.write_implied_cohort(row["experiment"])
    elif study.has_named_cohorts(row["experiment"]):
        row["cohort"] = study.experiment(row["experiment"]).implied_cohort
    study.table("runs").append([row])
    return study.run_row(run)


def start_run(study: OpenStudy, run: str, given: RowValues) -> RowValues:
    """Mark a pending run as running, and return its row. A run that has no row is registered first."""
    if study.rows_of("runs", run):
        row = study.run_row(run)
        if row["status"] != "pending":
            raise study.refusal(f"Run {run} is already {row['status']}.", "Choose another id.")
        added = checked_run_values(study, row, given)
        _require_agreement(study, row, added)
    elif given.get("experiment") and given.get("model"):
        row, added = register_run(study, run, given), {}
    else:
        raise study.refusal(f"Run {run} is not registered.", "Name its experiment and its model.")
    require_its_turn(study, study.experiment(row["experiment"]), run, prompting=False)
    if "cohort" in added:
        study.write_implied_cohort(row["experiment"])
    study.table("runs").update([run], added | {"status": "running", "date": dt.datetime.now(dt.UTC).date()})
    return study.run_row(run)


def finish_run(study: OpenStudy, run: str, status: Status, reason: str | None, note: str | None) -> RowValues:
    """Give a running run its final status, and return its row."""
    row = study.run_row(run)
    if status not in FINISHED:
        raise study.refusal(f"A run cannot end as {status}.", did_you_mean(status, FINISHED))
    # A registered run may be given up without being started.
    if (row["status"], status) != ("pending", "omitted"):
        running_run(study, run)
    note = note and " ".join(filter(None, (row["note"], note)))
    ending = checked_run_values(study, row, {"status": status, "missing_reason": reason, "note": note})
    with within_protocol(study, study.experiment(row["experiment"]), run):
        study.table("runs").update([run], ending)
    return row | ending


def started_run(study: OpenStudy, run: str) -> RowValues:
    """Return the row of a run that is running or has ended, and refuse a pending one."""
    if (row := study.run_row(run))["status"] == "pending":
        raise study.refusal(f"Run {run} has not started.", "Start it with `benchpub record start`.")
    return row


def running_run(study: OpenStudy, run: str) -> RowValues:
    """Return the row of a run that is running, and refuse any other."""
    if (row := started_run(study, run))["status"] != "running":
        fix = "To go on with it, set its status to running."
        raise study.refusal(f"Run {run} has ended as {row['status']}.", fix)
    return row


def given_columns(
    study: OpenStudy, named: RowValues, columns: Mapping[str, object] | None, reserved: tuple[str, ...]
) -> RowValues:
    """Merge a call's named arguments with its further `columns`, leaving out those that are None.

    A value that would be ignored is refused: one that is given twice, or for a `reserved` column.
    """
    given = _without_none(named)
    for name, value in _without_none(columns or {}).items():
        if name in reserved:
            raise study.refusal(f"The column {name} cannot be given, as this call sets it.", "Leave it out.")
        if given.setdefault(name, value) != value:
            raise study.refusal(f"The {name} is given as both {given[name]} and {value}.", "Keep one.")
    return given


def checked_run_values(study: OpenStudy, row: RowValues, given: Mapping[str, object]) -> RowValues:
    """Validate the values that are given for a run's row, and return those that are not None, typed."""
    given = _without_none(given)
    checked = study.checked("runs", row | given)
    # Each of these raises if the study lacks what the row refers to.
    study.experiment(checked["experiment"])
    if "repeats" in given:
        study.run_row(checked["repeats"])
    return {name: checked[name] for name in given}


def _require_agreement(study: OpenStudy, row: RowValues, given: RowValues) -> None:
    """Refuse a value that would replace one with which the run was registered."""
    run = row["run"]
    for name, value in given.items():
        if name in row:
            stored, new = row[name], value
        else:  # The row holds only built-in columns, so a declared one is compared as text.
            stored = dict(study.table("runs").text_pairs("run", name))[run] or None
            new = tidy(cell_text(value).strip())
        if stored not in (None, new):
            raise study.refusal(f"Run {run} is registered with {name} {stored}, not {value}.")


def _without_none(values: Mapping[str, object]) -> RowValues:
    return {name: value for name, value in values.items() if value is not None}
