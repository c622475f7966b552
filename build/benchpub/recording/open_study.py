"""Holds a study while it is locked, and writes all of its changes as one."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError, create_model
from pydantic_core import ErrorDetails

from benchpub.reading import changes
from benchpub.reading.config import read_config
from benchpub.reading.new_evidence import NewEvidence
from benchpub.reading.wording import complaint
from benchpub.recording.table_text import (
    ROW_MODELS,
    CannotAppendError,
    RowValues,
    TableText,
    find_table_file,
    read_as_a_build_does,
)
from benchpub.study.config import CONFIG_FILE, StudyConfig
from benchpub.study.experiment import DEFAULT_COHORT, Cohort, Experiment
from benchpub.study.problems import Place, Problem, Problems, StudyError, did_you_mean
from benchpub.study.values import TableName, tidy


class OpenStudy:
    """Holds a study's settings, the tables that were asked for, and the changes that are not yet written."""

    def __init__(self, root: Path, config: StudyConfig) -> None:
        self.root, self.config = root, config
        self._tables: dict[TableName, TableText] = {}
        self.evidence = NewEvidence(root, lambda: bool(self.rows("evidence")))
        self._with_named_cohorts: set[str] | None = None
        """The experiments in which a run names its cohort, once that has been looked up."""

    def table(self, name: TableName) -> TableText:
        if name not in self._tables:
            self._tables[name] = TableText(self.root, name, self.config)
        return self._tables[name]

    def file_of(self, name: TableName) -> str:
        return self._tables[name].file if name in self._tables else find_table_file(self.root, name)

    def rows(self, name: TableName, runs: Collection[str] | None = None) -> list[RowValues]:
        """Return the rows of these runs, or of all, even from a table that cannot be appended to."""
        try:
            return self.table(name).rows(runs)
        except CannotAppendError:
            file = self.file_of(name)
            return read_as_a_build_does(self.root / file, file, name, self.config, runs)

    def by_run(self, name: TableName, runs: Collection[str] | None = None) -> dict[str, list[RowValues]]:
        """Return a table's rows by run, in the order of their `seq` where they have one."""
        grouped: dict[str, list[RowValues]] = {}
        for row in sorted(self.rows(name, runs), key=lambda row: row.get("seq", 0)):
            grouped.setdefault(row["run"], []).append(row)
        return grouped

    def rows_of(self, name: TableName, run: str) -> list[RowValues]:
        """Return one run's rows, in the order of their `seq` where they have one."""
        return self.by_run(name, [run]).get(run, [])

    def run_row(self, run: str) -> RowValues:
        """Return a run's row, or raise unless it has exactly one."""
        found, place = self.rows_of("runs", run), Place(self.file_of("runs"))
        if len(found) > 1:
            raise StudyError.at("duplicate", place, f"Run {run} has several rows.", "Remove or rename one.")
        if not found:
            fix = did_you_mean(run, self.by_run("runs")) or "Start it with `benchpub record start`."
            raise StudyError.at("unknown-run", place, f"Unknown run {run}.", fix)
        return found[0]

    def experiment(self, name: str) -> Experiment:
        """Return a declared experiment. A study that declares none accepts any name."""
        declared = {experiment.id: experiment for experiment in self.config.experiments}
        if declared and name not in declared:
            fix = did_you_mean(name, declared)
            raise StudyError.at("unknown-experiment", Place(CONFIG_FILE), f"Unknown experiment {name}.", fix)
        return declared.get(name) or Experiment(id=name)

    def cohort_of(self, row: RowValues) -> str:
        """Return the cohort that a build puts the run in."""
        if row["cohort"]:
            return str(row["cohort"])
        implied = self.experiment(row["experiment"]).implied_cohort
        return implied if implied and not self.has_named_cohorts(row["experiment"]) else DEFAULT_COHORT

    def has_named_cohorts(self, experiment: str) -> bool:
        """Tell whether any of an experiment's runs names its cohort."""
        if self._with_named_cohorts is None:
            try:
                pairs = self.table("runs").text_pairs("experiment", "cohort")
            except CannotAppendError:
                pairs = [(row["experiment"], row["cohort"]) for row in self.rows("runs")]
            self._with_named_cohorts = {name for name, cohort in pairs if cohort}
        return experiment in self._with_named_cohorts

    def write_implied_cohort(self, experiment: str) -> None:
        """Write the implied cohort into an experiment's rows, before a first run names its own.

        A build implies a cohort only while no run names one, so the earlier runs would otherwise leave it.
        """
        if (implied := self.experiment(experiment).implied_cohort) and not self.has_named_cohorts(experiment):
            table = self.table("runs")
            unnamed = {run for run, its in table.text_pairs("run", "experiment") if its == experiment}
            table.update(unnamed, {"cohort": implied})
        self._with_named_cohorts = None

    def experiment_of_run(self, row: RowValues) -> Experiment:
        """Return a run's experiment, with the run's cohort as its only one."""
        experiment, name = self.experiment(row["experiment"]), self.cohort_of(row)
        cohort = next((each for each in experiment.cohorts if each.id == name), Cohort(id=name))
        return experiment.model_copy(update={"cohorts": (cohort,)})

    def checked(self, name: TableName, values: Mapping[str, object]) -> RowValues:
        """Return those of the values that are not None, typed, or raise if the table would refuse them."""
        given = {column: value for column, value in values.items() if value is not None}
        model = ROW_MODELS[name]
        if own := given.keys() - model.model_fields.keys():
            from benchpub.study.tables import input_specs

            declared = (column for column in input_specs(self.config)[name].declared if column.name in own)
            fields: dict[str, Any] = {column.name: (column.annotation, ...) for column in declared}
            if unknown := own - fields.keys():
                place, fix = Place(self.file_of(name), column=min(unknown)), "Declare it under `columns`."
                raise StudyError.at("unknown-column", place, "This column is unknown.", fix)
            model = create_model(name, __base__=model, **fields)
        try:
            row = model.model_validate(given)
        except ValidationError as failure:
            raise StudyError(_problem(self.file_of(name), error) for error in failure.errors()) from None
        return {column: getattr(row, column) for column in given}

    def append_next(self, name: TableName, run: str, **values: object) -> RowValues:
        """Append a row with the run's next `seq`, and return it."""
        seq = max((row["seq"] for row in self.rows_of(name, run)), default=0) + 1
        row = self.checked(name, {"run": run, "seq": seq, **values})
        self.table(name).append([row])
        return dict.fromkeys(ROW_MODELS[name].model_fields) | row

    def refusal(self, message: str, fix: str | None = None) -> StudyError:
        """Return the error for a call that does not fit what is recorded of a run."""
        return StudyError.at("refused", Place(self.file_of("runs")), message, fix)

    def write(self) -> None:
        """Write every change at once, so that a kill leaves all of them or none."""
        changed = [table for table in self._tables.values() if table.is_changed]
        # An editor does not wait for the lock.
        if edited := [table.file for table in changed if table.was_edited()]:
            message = "This file was edited during the call, so nothing was recorded."
            raise StudyError.at("edited", Place(edited[0]), message, "Make the call again.")
        self.evidence.write()
        if files := {table.file: table.to_bytes() for table in changed}:
            changes.prepare_change(self.root, files, ())
            changes.apply_change(self.root)


def tidy_id(name: str) -> str:
    """Return an id as it will be read from a table."""
    return tidy(name.strip())


def _problem(file: str, error: ErrorDetails) -> Problem:
    place = Place(file, column=str(error["loc"][0]))
    if error["type"] == "missing":
        return Problem("error", "missing", place, "This is required, but missing.")
    return Problem("error", "value", place, *complaint(error, error["input"]))


@contextmanager
def open_study(root: Path) -> Iterator[OpenStudy]:
    """Lock a study and yield it. Its changes are written only if the block ends without an error."""
    with changes.study_lock(root):
        changes.complete_interrupted_change(root, problems := Problems())
        if (config := read_config(root, problems)) is None:
            raise StudyError(problems)
        if config.exported:
            message = "This is a download, whose tables are a published record."
            raise StudyError.at("exported", Place(CONFIG_FILE), message, "Record in the study itself.")
        yield (study := OpenStudy(root, config))
        study.write()
