"""Decides which changes to a published run need a correction, and which corrections are new."""

from collections.abc import Iterator, Sequence

from benchpub.integrity.diff.changes import RowChange
from benchpub.study.config import Correction
from benchpub.study.tables import INPUT_TABLES, PUBLISHED_TABLES

WORDING = {"note", "missing_reason", "label"}
DERIVED_COLUMNS: dict[str, set[str]] = {
    name: PUBLISHED_TABLES[name].columns.keys() - spec.columns.keys() for name, spec in INPUT_TABLES.items()
}
_OUTCOMES = {"accepted", "latest"}
_NOT_MEASUREMENTS: dict[str, set[str]] = {
    name: (derived | WORDING) - _OUTCOMES for name, derived in DERIVED_COLUMNS.items()
} | {"run_values": {"at_least", "tasks", "note"}, "evidence": {"salt", "public_file"}}


def alters_measurement(change: RowChange, *, derived: bool) -> bool:
    """Return whether a known value changed or went. `derived` marks a score that the rules gave."""
    if change.old is None or change.column in _NOT_MEASUREMENTS[change.table]:
        return False
    # In a derived score these describe the rubric, which a later run may extend.
    return not (derived and change.column in ("max_points", "tasks"))


def new_corrections(old: Sequence[Correction], new: Sequence[Correction]) -> Iterator[Correction]:
    """Return the corrections that the new release adds. A reworded or redated one is not new."""
    edited = [correction for correction in old if correction not in new]
    for correction in new:
        if correction in old:
            continue
        before = [other for other in edited if other.date == correction.date or other.text == correction.text]
        runs = tuple(run for run in correction.runs if not any(run in other.runs for other in before))
        experiments = tuple(
            name for name in correction.experiments if not any(name in other.experiments for other in before)
        )
        if runs or experiments or not before:
            yield correction.model_copy(update={"runs": runs, "experiments": experiments})
