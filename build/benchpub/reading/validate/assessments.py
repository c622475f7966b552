"""Finds the rubric, check and step in study.yml that each verdict or total refers to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from benchpub.study.experiment import DEFAULT_RUBRIC, Check, Experiment, Rubric
from benchpub.study.problems import did_you_mean
from benchpub.study.sorting import natural


class RowReference(NamedTuple):
    """Names what some rows of one cohort assess. A total has no check."""

    experiment: str
    cohort: str
    rubric: str | None
    step: str | None
    check: str | None


class RowPosition(NamedTuple):
    """Holds positions within the experiment. A row without a step sorts after every step."""

    rubric: int = -1
    step: int = -1
    check: int = -1
    waived: bool = False


class UnknownReferenceError(Exception):
    """Signals that a row names a rubric, step or check that its experiment lacks."""

    def __init__(
        self, column: str, message: str, advice: str, name: str = "", known: Iterable[str] = ()
    ) -> None:
        self.column, self.message = column, message
        self._advice, self._name, self._known = advice, name, known

    @cached_property
    def fix(self) -> str:
        """Return a likely fix. It is found only when shown, as there may be thousands of faults."""
        return did_you_mean(self._name, self._known) or self._advice


def completed(experiment: Experiment, references: Sequence[RowReference]) -> Experiment:
    """Return the experiment with the rubrics, checks and lone step that only the tables name."""
    if not experiment.rubrics:
        names = {reference.rubric or DEFAULT_RUBRIC for reference in references}
        rubrics = tuple(Rubric(id=name) for name in sorted(names, key=natural))
        experiment = experiment.model_copy(update={"rubrics": rubrics})
    # The order of several steps decides which one is last, so it is never guessed.
    steps = {reference.step for reference in references if reference.step}
    if not experiment.steps and len(steps) == 1:
        experiment = experiment.model_copy(update={"steps": tuple(steps)})
    if not any(map(_is_open, experiment.rubrics)):
        return experiment
    found = ReferenceResolver(experiment).checks_for_open_rubrics(references)
    rubrics = tuple(_with_checks(rubric, found.get(rubric.id, ())) for rubric in experiment.rubrics)
    return experiment.model_copy(update={"rubrics": rubrics})


def _is_open(rubric: Rubric) -> bool:
    return not rubric.checks and rubric.max_points is None and not rubric.lower_is_better


def _with_checks(rubric: Rubric, names: Iterable[str]) -> Rubric:
    checks = tuple(Check(id=name) for name in sorted(names, key=natural))
    return rubric.model_copy(update={"checks": checks}) if checks else rubric


@dataclass(frozen=True)
class ReferenceResolver:
    """Looks up what rows refer to within one experiment."""

    experiment: Experiment

    @cached_property
    def _checks(self) -> dict[str, dict[str, int]]:
        rubrics = self.experiment.rubrics
        return {rubric.id: {check.id: at for at, check in enumerate(rubric.checks)} for rubric in rubrics}

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self._checks)}

    @cached_property
    def _rubrics(self) -> dict[tuple[str, str | None], list[Rubric]]:
        """The rubrics that a row could mean, by its cohort and the rubric that it names, if any."""
        found: dict[tuple[str, str | None], list[Rubric]] = {}
        for name, cohort in {cohort.id: cohort for cohort in self.experiment.cohorts}.items():
            found[name, None] = list(self.experiment.rubrics_of(cohort))
            for rubric in found[name, None]:
                found.setdefault((name, rubric.id), []).append(rubric)
        return found

    def checks_for_open_rubrics(self, references: Iterable[RowReference]) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for reference in references:
            if reference.check and len(rubrics := self._candidates(reference)) == 1 and _is_open(rubrics[0]):
                found.setdefault(rubrics[0].id, set()).add(reference.check)
        return found

    def resolve(self, reference: RowReference) -> RowPosition:
        rubric = self._rubric(reference)
        position, step, check = self._positions[rubric.id], self.step(reference.step), reference.check
        if check is None:
            return RowPosition(position, step)
        waived = any(w.applies(reference.cohort, rubric.id, check) for w in self.experiment.waivers)
        return RowPosition(position, step, self._checks[rubric.id][check], waived)

    def step(self, step: str | None) -> int:
        steps = self.experiment.steps
        if step is None or step in steps:
            return len(steps) if step is None else steps.index(step)
        advice = f"List the steps of {self.experiment.id} in order, under `steps`."
        raise UnknownReferenceError("step", f"Unknown step {step}.", advice, step, steps)

    def _named(self, reference: RowReference) -> list[Rubric]:
        return self._rubrics.get((reference.cohort, reference.rubric), [])

    def _candidates(self, reference: RowReference) -> list[Rubric]:
        named = self._named(reference)
        if reference.check is None:
            return named
        return [r for r in named if reference.check in self._checks[r.id]] or list(filter(_is_open, named))

    def _rubric(self, reference: RowReference) -> Rubric:
        candidates = self._candidates(reference)
        if len(candidates) == 1:
            return candidates[0]
        if candidates:
            message = f"This could belong to {' or '.join(rubric.id for rubric in candidates)}."
            raise UnknownReferenceError("rubric", message, "Name the rubric in a `rubric` column.")
        if not (named := self._named(reference)):
            message = f"Cohort {reference.cohort} has no rubric {reference.rubric or 'at all'}."
            known = [rubric.id for rubric in self._rubrics[reference.cohort, None]]
            raise UnknownReferenceError(
                "rubric", message, "Declare it under `rubrics`.", reference.rubric or "", known
            )
        checks = (check for rubric in named for check in self._checks[rubric.id])
        advice = "Declare it under its rubric's `checks`."
        raise UnknownReferenceError(
            "check", f"Unknown check {reference.check}.", advice, reference.check or "", checks
        )
