"""Chooses a logged run's cohort and rubrics. Runs share them only if they were given the same tasks."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field

from benchpub.importers.ids.public_ids import PublicIds
from benchpub.importers.logs.logged import TASK_SET, LoggedRun, LoggedScores
from benchpub.reading.directions import direction_of
from benchpub.study.experiment import DEFAULT_COHORT, Cohort, Experiment, Rubric


def rubric_id(experiment: Experiment, title: str, task_set: str, former_title: str | None = None) -> str:
    """Name an imported rubric. One that 0.1.0 named otherwise, as by adding "(mean)", keeps its id."""
    former_ids = {f"{each} on {task_set}" for each in (f"{title} (mean)", former_title) if each}
    return next((each.id for each in experiment.rubrics if each.id in former_ids), f"{title} on {task_set}")


@dataclass(frozen=True)
class Placement:
    cohort: str | None
    rubrics: Mapping[str, str]
    """The rubric's id for each scoring's name."""


@dataclass
class ExperimentPlan:
    """Holds what the study declares of one experiment, and what the import adds."""

    declared: Experiment
    ids: PublicIds
    rubrics: dict[str, Rubric] = field(default_factory=dict)
    cohorts: dict[str, list[str]] = field(default_factory=dict)

    def place(self, run: LoggedRun, checks: Set[str], cohort: str | None) -> Placement:
        """Place a run on the author's own rubric if one fits, and else on imported ones."""
        return self._authors_placement(run, checks, cohort) or self._imported_placement(run, cohort)

    def experiment(self, used: Set[object]) -> Experiment:
        """Declare the cohorts that are in use, and their rubrics."""
        cohorts = [Cohort(id=name, rubrics=tuple(own)) for name, own in self.cohorts.items() if name in used]
        listed = {name for cohort in cohorts for name in cohort.rubrics or ()}
        rubrics = tuple(rubric for name, rubric in self.rubrics.items() if name in listed)
        return Experiment(id=self.declared.id, rubrics=rubrics, cohorts=tuple(cohorts))

    def _authors_placement(self, run: LoggedRun, checks: Set[str], wanted: str | None) -> Placement | None:
        """Place a run in a rubric whose checks the author listed, if that covers its verdicts."""
        judged = [each for each in run.scorings if each.judgements and not each.is_secondary]
        if len(judged) != 1 or not any(each.checks for each in self.declared.rubrics):
            return None
        for cohort in self.declared.cohorts or (Cohort(id=wanted or DEFAULT_COHORT),):
            for rubric in self.declared.rubrics_of(cohort) if wanted in (None, cohort.id) else ():
                if not TASK_SET.search(rubric.id) and checks <= {check.id for check in rubric.checks}:
                    return Placement(
                        cohort.id if self.declared.cohorts else wanted, {judged[0].name: rubric.id}
                    )
        return None

    def _imported_placement(self, run: LoggedRun, wanted: str | None) -> Placement:
        """Place a run in the cohort of its task set, with a rubric for each of its scores."""
        task_set = self.ids.of(run.task_set)
        cohort = DEFAULT_COHORT if task_set == self.declared.id else task_set
        if wanted:
            cohort = wanted if self._task_sets(wanted) <= {task_set} else f"{wanted}-{task_set}"
        listed = self.cohorts.setdefault(cohort, [])
        rubrics = {
            s.name: rubric_id(self.declared, self.ids.of(s.name), task_set, s.former_name)
            for s in run.scorings
        }
        for scoring in run.scorings:
            self._declare(scoring, rubrics)
        listed += [name for name in rubrics.values() if name not in listed]
        return Placement(cohort, rubrics)

    def _task_sets(self, cohort: str) -> set[str]:
        """Return the task sets that a cohort's rubric ids name. An author's own rubric is its own set."""
        declared = [
            r.id for c in self.declared.cohorts if c.id == cohort for r in self.declared.rubrics_of(c)
        ]
        return {name.rpartition(" on ")[2] for name in declared + self.cohorts.get(cohort, [])}

    def _declare(self, scoring: LoggedScores, rubrics: Mapping[str, str]) -> None:
        title = self.ids.of(scoring.name)
        is_lower = scoring.better == "lower"
        # The build would take a name such as "error" to mean lower, unless it is told otherwise.
        is_stated = is_lower or direction_of(title) == "lower"
        parts = [rubrics[part] for part in scoring.parts if part in rubrics and not scoring.judgements]
        rubric = Rubric(
            id=rubrics[scoring.name],
            title=title,
            lower_is_better=is_lower if is_stated else None,
            tries=scoring.tries,
            parts=tuple(parts),
        )
        known = self.rubrics.setdefault(rubric.id, rubric)
        if not set(parts) <= set(known.parts):
            all_parts = tuple(dict.fromkeys([*known.parts, *parts]))
            self.rubrics[rubric.id] = known.model_copy(update={"parts": all_parts})
