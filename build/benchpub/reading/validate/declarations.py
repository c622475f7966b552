"""Checks that what study.yml declares is consistent, and names things that exist."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

import pyarrow.compute as pc

from benchpub.study.config import CONFIG_FILE, StudyConfig
from benchpub.study.experiment import Experiment, Rubric
from benchpub.study.loaded import Study
from benchpub.study.problems import Place, Problems, did_you_mean
from benchpub.study.tables import INPUT_TABLES, PUBLISHED_TABLES, input_specs
from benchpub.study.values import TableName


class Section(NamedTuple):
    """Reports problems in one part of study.yml."""

    key: str
    problems: Problems

    def at(self, key: str | int) -> "Section":
        step = f"[{key}]" if isinstance(key, int) else f".{key}"
        return Section((self.key + step).removeprefix("."), self.problems)

    def error(self, kind: str, message: str, fix: str | None = None) -> None:
        self.problems.error(kind, Place(CONFIG_FILE, key=self.key), message, fix)

    def unique(self, noun: str, ids: Iterable[str]) -> None:
        names = list(ids)
        for name in (name for name, count in Counter(names).items() if count > 1):
            entries = " and ".join([str(at) for at, other in enumerate(names, 1) if other == name][:2])
            message = f"Duplicate {noun} {name}: see entries {entries}."
            self.error("duplicate", message, "Remove or rename one.")

    def known(self, noun: str, names: Iterable[str | None], known: Collection[str]) -> None:
        for name in names:
            if name is not None and name not in known:
                self.error(f"unknown-{noun}", f"Unknown {noun} {name}.", did_you_mean(name, known))


def check_declarations(study: Study, problems: Problems) -> None:
    config, top = study.config, Section("", problems)
    _check_columns(config, top)
    _check_measures(study, top)
    _check_models(study, top)
    _check_suites(config, top)
    top.at("experiments").unique("experiment", (experiment.id for experiment in config.experiments))
    for number, spec in enumerate(config.experiments):
        section = top.at("experiments").at(number)
        _check_ids(spec, section)
        _check_references(spec, _runs_of(spec, study), section)
        measures = [*(rubric.id for rubric in spec.rubrics), *(measure.id for measure in config.measures)]
        section.at("main_measure").known("measure", [spec.main_measure], measures)
        for position, rubric in enumerate(spec.rubrics):
            _check_gate(rubric, section.at("rubrics").at(position).at("gate"))


def _runs_of(spec: Experiment, study: Study) -> set[str]:
    """Return the experiment's runs, or none if no part of its declaration could name one."""
    if not (spec.partial or spec.protocol or spec.showcase):
        return set()
    runs = study.tables["runs"].data
    return set(runs["run"].filter(pc.equal(runs["experiment"], spec.id)).to_pylist())


def _check_columns(config: StudyConfig, top: Section) -> None:
    for table, declared in config.columns.items():
        derived = PUBLISHED_TABLES[table].columns.keys() - INPUT_TABLES[table].columns.keys()
        for name in sorted(derived & declared.keys()):
            top.at("columns").at(table).error(
                "derived-column", f"{name} is derived, not typed.", "Rename it."
            )
    columns = input_specs(config)["runs"].columns
    top.at("setting").known("column", config.setting, columns)
    if "model" not in config.setting:
        top.at("setting").error("setting", "Different models would be averaged together.", "Add model.")


def _check_measures(study: Study, top: Section) -> None:
    config = study.config
    top.at("measures").unique("measure or tag", [*(measure.id for measure in config.measures), *config.tags])
    rubrics = {rubric.id for experiment in config.experiments for rubric in experiment.rubrics}
    for number, measure in enumerate(config.measures):
        section = top.at("measures").at(number)
        if measure.id in rubrics:
            section.error("duplicate", f"{measure.id} is also the id of a rubric.", "Rename one of them.")
        elif not measure.built_in:
            _check_column(study, measure.id, ("runs", "verdicts"), section)
            for name in measure.error_columns:
                _check_column(study, name, ("runs",), section)
    for number, tag in enumerate(config.tags):
        _check_column(study, tag, ("verdicts",), top.at("tags").at(number))


def _check_column(study: Study, name: str, tables: tuple[TableName, ...], section: Section) -> None:
    """Check that a measure or a tag has a column of its own. It may be empty until the runs are made."""
    if any(name in PUBLISHED_TABLES[table].columns for table in tables):
        section.error(
            "built-in-column", f"{name} is a built-in column, with a meaning of its own.", "Rename it."
        )
    elif study.tables["runs"].data.num_rows and not any(name in study.tables[t].given for t in tables):
        message = f"There is no column {name} in the {' or the '.join(tables)} table."
        section.error("unknown-column", message, "Add the column, or give this the column's name.")


def _check_models(study: Study, top: Section) -> None:
    models = study.tables["runs"].data["model"].unique().to_pylist()
    for name in sorted(study.config.models.keys() - set(models)) if models else ():
        place = Place(CONFIG_FILE, key=f"models.{name}")
        top.problems.warn("unknown-model", place, "No run has this model.", did_you_mean(name, models))


def _check_suites(config: StudyConfig, top: Section) -> None:
    measured = [experiment.id for experiment in config.experiments if not experiment.demonstration]
    if config.suites:
        top.at("suites").unique("suite or experiment", [*(suite.id for suite in config.suites), *measured])
    for number, suite in enumerate(config.suites):
        section = top.at("suites").at(number).at("experiments")
        section.known("experiment", suite.experiments, measured)
        section.unique("experiment", suite.experiments)


def _check_ids(spec: Experiment, section: Section) -> None:
    section.at("steps").unique("step", spec.steps)
    section.at("rubrics").unique("rubric", (rubric.id for rubric in spec.rubrics))
    section.at("rounds").unique("round", (found.id for found in spec.rounds))
    section.at("materials").unique("material", (material.id for material in spec.materials))
    # Prose names a cohort and a pool in the same place.
    section.at("cohorts").unique("cohort or pool", [c.id for c in spec.cohorts] + [p.id for p in spec.pools])
    for number, rubric in enumerate(spec.rubrics):
        section.at("rubrics").at(number).at("checks").unique("check", (check.id for check in rubric.checks))


def _check_references(spec: Experiment, runs: set[str], section: Section) -> None:
    rubrics, cohorts = [rubric.id for rubric in spec.rubrics], [cohort.id for cohort in spec.cohorts]
    section.at("headline").known("cohort", [spec.headline], cohorts + [pool.id for pool in spec.pools])
    section.at("cohorts").known("rubric", (name for c in spec.cohorts for name in c.rubrics or ()), rubrics)
    section.at("pools").known("cohort", (name for pool in spec.pools for name in pool.cohorts), cohorts)
    for key, entries in (("waivers", spec.waivers), ("partial", spec.partial)):
        section.at(key).known("cohort", (entry.cohort for entry in entries), cohorts)
        section.at(key).known("rubric", (entry.rubric for entry in entries), rubrics)
    for number, waiver in enumerate(spec.waivers):
        checks = {check.id: None for r in spec.rubrics if waiver.rubric in (None, r.id) for check in r.checks}
        section.at("waivers").at(number).known("check", [waiver.check], checks)
    section.at("rubrics").known("rubric", (part for r in spec.rubrics for part in r.parts), rubrics)
    section.at("rubrics").known("step", (rubric.step for rubric in spec.rubrics), spec.steps)
    section.at("partial").known("run", (partial.run for partial in spec.partial), runs)
    section.at("partial").known("step", (partial.step for partial in spec.partial), spec.steps)
    if spec.protocol:
        section.at("protocol").at("order").known("run", spec.protocol.order, runs)
        section.at("protocol").at("cohorts").known("cohort", spec.protocol.cohorts, cohorts)
    if showcase := spec.showcase:
        shots = section.at("showcase").at("screenshots")
        shots.known("run", (shot.run for shot in showcase.screenshots), runs)
        if showcase.scenes:
            shots.known(
                "scene", (shot.scene for shot in showcase.screenshots), [s.id for s in showcase.scenes]
            )


def _check_gate(rubric: Rubric, section: Section) -> None:
    if not rubric.gate:
        return
    points = sum(check.points for check in rubric.checks) if rubric.checks else rubric.max_points
    limits = (
        (rubric.gate.min_points, points, "points"),
        (rubric.gate.min_passed, len(rubric.checks), "checks"),
    )
    for needed, available, noun in limits:
        if needed and available and needed > available:
            section.error("impossible-gate", f"It needs {needed} {noun}, but the rubric has {available}.")
