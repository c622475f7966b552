"""Checks a run's new verdicts against its rubrics, and appends them."""

from collections.abc import Mapping
from typing import NamedTuple

from benchpub.reading.validate.assessments import (
    ReferenceResolver,
    RowPosition,
    RowReference,
    UnknownReferenceError,
    completed,
)
from benchpub.recording.open_study import OpenStudy
from benchpub.recording.table_text import RowValues
from benchpub.study.experiment import Experiment
from benchpub.study.problems import Place, Problems, StudyError

GivenVerdicts = list[tuple[Place, Mapping[str, object]]]
"""Verdicts as they were given, each with its place in the source, for messages."""


class _Subject(NamedTuple):
    """Identifies what a verdict judges. Two verdicts on one subject are successive attempts."""

    assessment: str
    position: RowPosition
    trial: str | None
    subcase: str | None

    @property
    def occasion(self) -> tuple[str, int]:
        """The assessment and the step, within which attempts are numbered."""
        return self.assessment, self.position.step

    @property
    def whole(self) -> "_Subject":
        """The same subject without its subcase."""
        return self._replace(subcase=None)


def append_verdicts(
    study: OpenStudy, experiment: Experiment, verdicts: GivenVerdicts, shared: RowValues
) -> list[RowValues]:
    """Append verdicts, with `shared` for their empty cells. `experiment` has the run's cohort alone.

    If any of them was judged before, they are the next attempt of their assessment and step.
    """
    new = _checked(study, verdicts, shared)
    stored = Place(study.table("verdicts").file)
    earlier = [(stored, verdict) for verdict in study.rows_of("verdicts", shared["run"])]
    subjects = _subjects(experiment, [*new, *earlier])
    new_subjects, earlier_subjects = subjects[: len(new)], subjects[len(new) :]
    problems, seen = Problems(), set()
    for (place, verdict), subject in zip(new, new_subjects, strict=True):
        check = verdict["check"]
        if verdict["verdict"] == "not-required" and not subject.position.waived:
            fix = f"Declare it under the experiment's `waivers`: {{check: {check}, reason: ...}}."
            problems.error("undeclared-waiver", place, f"No waiver says why {check} is not required.", fix)
        if (subject, verdict.get("attempt")) in seen:
            problems.error("duplicate", place, f"Check {check} is judged twice.", "Keep one verdict.")
        seen.add((subject, verdict.get("attempt")))
    again = _judged_before(new_subjects, earlier_subjects)
    corrected = {
        turn["step"] for turn in study.rows_of("turns", shared["run"]) if turn["kind"] == "correction"
    }
    for (place, verdict), subject in zip(new, new_subjects, strict=True):
        if subject.assessment == "first" and subject in again and verdict.get("step") in corrected:
            message = f"Check {verdict['check']} has its first verdict, and a correction has been sent."
            fix = f"Record this as the final assessment. To mend a slip in the first, edit {stored.file}."
            problems.error("refused", place, message, fix)
    problems.raise_errors()
    last_attempts = {subject.occasion: 1 for subject in again}
    for (_, verdict), subject in zip(earlier, earlier_subjects, strict=True):
        if subject.occasion in last_attempts:
            last_attempts[subject.occasion] = max(last_attempts[subject.occasion], verdict["attempt"] or 1)
    for (_, verdict), subject in zip(new, new_subjects, strict=True):
        if subject.occasion in last_attempts:
            verdict["attempt"] = last_attempts[subject.occasion] + (verdict.get("attempt") or 1)
    study.table("verdicts").append(rows := [verdict for _, verdict in new])
    return rows


def _judged_before(new: list[_Subject], earlier: list[_Subject]) -> set[_Subject]:
    """Return the new subjects that repeat an earlier one. A whole check covers each of its subcases."""
    covered = {*earlier, *(subject.whole for subject in earlier)}
    wholes = {subject for subject in earlier if subject.subcase is None}
    return {subject for subject in new if subject in covered or subject.whole in wholes}


def _checked(study: OpenStudy, verdicts: GivenVerdicts, shared: RowValues) -> list[tuple[Place, RowValues]]:
    problems, checked = Problems(), []
    for place, given in verdicts:
        filled = shared | {name: value for name, value in given.items() if value is not None}
        if filled["run"] != shared["run"]:
            problems.error("value", place, f"This verdict is of run {filled['run']}, not {shared['run']}.")
        try:
            checked.append((place, study.checked("verdicts", filled)))
        except StudyError as error:
            for fault in error.problems:
                at = Place(place.file, place.row, fault.place.column)
                problems.error(fault.kind, at, fault.message, fault.fix)
    problems.raise_errors()
    return checked


def _subjects(experiment: Experiment, verdicts: list[tuple[Place, RowValues]]) -> list[_Subject]:
    references = [
        RowReference(
            experiment.id, experiment.cohorts[0].id, row.get("rubric"), row.get("step"), row["check"]
        )
        for _, row in verdicts
    ]
    resolver, problems, subjects = ReferenceResolver(completed(experiment, references)), Problems(), []
    for (place, row), reference in zip(verdicts, references, strict=True):
        try:
            position = resolver.resolve(reference)
            subjects.append(_Subject(row["assessment"], position, row.get("trial"), row.get("subcase")))
        except UnknownReferenceError as fault:
            problems.error(f"unknown-{fault.column}", place, fault.message, fault.fix)
    problems.raise_errors()
    return subjects
