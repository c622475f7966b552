"""Settles what study.yml takes from all the logs so far: each model's facts, and the measures that lead.

The history has what each run's log states, and marks what study.yml took from it. A value that is not so
marked is the author's, and stays.
"""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

from benchpub.importers.merge.batch import Batch, Revisions, Row
from benchpub.importers.merge.dated_rounds import grouped
from benchpub.importers.merge.history import HEADLINE, ImportedRun
from benchpub.importers.merge.target import TargetStudy
from benchpub.study.experiment import Experiment
from benchpub.study.measures import ModelFacts


def with_revisions(target: TargetStudy, batch: Batch) -> Batch:
    """Return the batch with the changes that its logs make to the facts and headlines of the earlier ones."""
    if not batch.history:
        return batch
    given = {row["run"]: row for row in batch.rows["runs"]}
    runs = {row["run"]: row for row in target.tables["runs"].rows} | given
    statements = _Statements(target, batch)
    logged = [row for run, row in runs.items() if run in statements.entries]
    revisions = Revisions({}, {}, {})
    for (model,), rows in grouped(logged, "model").items():
        if any(row["run"] in given for row in rows):
            revisions.facts[str(model)] = statements.revised_facts(str(model), rows)
    declared = {each.id: each for each in target.config.experiments}
    for (name,), rows in grouped(logged, "experiment").items():
        if any(row["run"] in given for row in rows):
            experiment = declared.get(str(name)) or Experiment(id=str(name))
            revisions.headlines[experiment.id] = statements.revised_headline(experiment, rows)
            revisions.first_rubrics[experiment.id] = statements.first_rubrics(experiment, rows)
    return replace(batch, history=statements.entries, revisions=revisions)


class _Statements:
    """Holds what the logs of a study and a batch state, and marks in `entries` what study.yml takes."""

    def __init__(self, target: TargetStudy, batch: Batch) -> None:
        self._target, self._batch = target, batch
        self._earlier: dict[object, ImportedRun] = dict(target.history.items())
        self.entries = self._earlier | dict(batch.history)

    def revised_facts(self, model: str, rows: Sequence[Row]) -> dict[str, object]:
        """Keep the facts on which all logs agree. Several developers' models of one name have none."""
        entries = [self.entries[row["run"]] for row in rows]
        is_one_model = len({each.developer for each in entries} - {None}) <= 1
        held = self._target.config.models.get(model, ModelFacts()).model_dump(mode="json")
        changes: dict[str, object] = {}
        for key in ModelFacts.model_fields:
            values = {each.stated[key] for each in entries if key in each.stated}
            agreed = values.pop() if is_one_model and len(values) == 1 else None
            changes |= self._revised(rows, key, held[key], agreed)
        return ModelFacts.model_validate(changes).model_dump(exclude_unset=True)

    def revised_headline(self, experiment: Experiment, rows: Sequence[Row]) -> dict[str, object]:
        """Lead with the commonest headline of the cohort with most runs."""
        if experiment.side_by_side:
            return {}
        brought = [each for each in self._batch.experiments if each.id == experiment.id]
        known = {rubric.id for each in (experiment, *brought) for rubric in each.rubrics}
        known |= {each.id for each in (*self._target.config.measures, *self._batch.measures)}
        return self._revised(rows, HEADLINE, experiment.main_measure, _commonest(rows, self.entries, known))

    def first_rubrics(self, experiment: Experiment, rows: Sequence[Row]) -> dict[str, str]:
        """Return each cohort's commonest headline, unless the author or 0.1.0 ordered its rubrics."""
        stored = grouped(self._target.tables["runs"].rows, "experiment", "cohort")
        orders = {c.id: [each.id for each in experiment.rubrics_of(c)] for c in experiment.cohorts}
        found = {}
        for (cohort,), own in grouped(rows, "cohort").items():
            earlier, order = stored.get((experiment.id, cohort), []), orders.get(str(cohort), [])
            if all(row["run"] in self._earlier for row in earlier):
                before, now = _commonest(earlier, self._earlier), _commonest(own, self.entries)
                if now and now != before and before not in order[1:]:
                    found[str(cohort)] = now
        return found

    def _revised(self, rows: Sequence[Row], key: str, held: object, wanted: object) -> dict[str, object]:
        """Return the change to one key of study.yml, or none if the author wrote or deleted its value."""
        earlier = {row["run"]: self._earlier[row["run"]] for row in rows if row["run"] in self._earlier}
        marked = {run: each.stated.get(key) for run, each in earlier.items() if key in each.declared}
        is_ours = held in marked.values() if marked else held is None
        for run in (row["run"] for row in rows):
            entry = self.entries[run]
            is_source = wanted is not None and entry.stated.get(key) == wanted
            is_marked = is_source if is_ours else held is None and run in marked
            keys = {*entry.declared, key} if is_marked else {*entry.declared} - {key}
            self.entries[run] = entry.model_copy(update={"declared": tuple(sorted(keys))})
        return {key: wanted} if is_ours and wanted != held else {}


def _commonest(
    rows: Sequence[Row], entries: Mapping[object, ImportedRun], among: Set[str] | None = None
) -> str | None:
    """Return the headline that most runs of the largest cohort state. Of equals, it is the first by name."""
    sizes = Counter(row.get("cohort") for row in rows)
    stated = ((row.get("cohort"), entries[row["run"]].stated.get(HEADLINE)) for row in rows)
    votes = Counter((c, str(name)) for c, name in stated if name and (among is None or name in among))
    ranked = sorted((-sizes[cohort], -count, name) for (cohort, name), count in votes.items())
    return ranked[0][2] if ranked else None
