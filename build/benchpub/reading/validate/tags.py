"""Gives each check the tags that its verdicts name, so that later stages find tags in one place."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from benchpub.reading.validate.ordering import positions_in
from benchpub.study.config import StudyConfig
from benchpub.study.experiment import Experiment, Rubric
from benchpub.study.loaded import Table
from benchpub.study.problems import Problems

CheckKey = tuple[str, str, str]
"""The ids of an experiment, a rubric and a check."""


def with_tags(config: StudyConfig, runs: Table, verdicts: Table, problems: Problems) -> StudyConfig:
    """Add the tags to the config's checks. A check has one value for a tag, in every row and in study.yml."""
    if not (names := [name for name in config.tags if verdicts.has(name)]):
        return config
    tags = {
        (experiment.id, rubric.id, check.id): dict(check.tags)
        for experiment in config.experiments
        for rubric in experiment.rubrics
        for check in rubric.checks
    }
    run_of_row = positions_in(verdicts, "run", runs.data["run"].combine_chunks())
    columns = {"experiment": runs.data["experiment"].take(run_of_row), "row": np.arange(len(run_of_row))}
    columns |= {name: verdicts.data[name] for name in ("rubric", "check")}
    for name in names:
        rows = pa.table(columns | {"value": verdicts.data[name]}).drop_null()
        firsts = rows.group_by(["experiment", "rubric", "check", "value"], use_threads=False).aggregate(
            [("row", "min")]
        )
        for row in firsts.sort_by("row_min").to_pylist():
            known = tags[row["experiment"], row["rubric"], row["check"]].setdefault(name, row["value"])
            if known != row["value"]:
                message = f"Check {row['check']} has the {name} {row['value']} here, and {known} elsewhere."
                problems.error("two-tags", verdicts.place(row["row_min"], name), message, "Keep one of them.")
    return config.model_copy(
        update={"experiments": tuple(_tagged(spec, tags) for spec in config.experiments)}
    )


def _tagged(experiment: Experiment, tags: Mapping[CheckKey, dict[str, str]]) -> Experiment:
    def tagged(rubric: Rubric) -> Rubric:
        checks = (c.model_copy(update={"tags": tags[experiment.id, rubric.id, c.id]}) for c in rubric.checks)
        return rubric.model_copy(update={"checks": tuple(checks)})

    return experiment.model_copy(update={"rubrics": tuple(map(tagged, experiment.rubrics))})
