"""A download is itself a study. What the method derived in it is set aside, to be checked and never read."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchpub.study.config import StudyConfig
from benchpub.study.loaded import Table
from benchpub.study.tables import INPUT_TABLES
from benchpub.study.values import TableName


def inputs_of(config: StudyConfig, published: Mapping[str, Table]) -> dict[TableName, Table]:
    tables = dict(published) | {
        "runs": _stated_runs(published["runs"]),
        "scores": _totals(published["scores"]),
    }
    specs = {name: spec.with_declared(config.columns.get(name, {})) for name, spec in INPUT_TABLES.items()}
    return {
        name: replace(tables[name], data=tables[name].data.select(spec.columns))
        for name, spec in specs.items()
    }


def _stated_runs(runs: Table) -> Table:
    """Counts and times that came from turns can stay: the method holds them to the turns again."""
    stated = pc.equal(runs.data["cost_source"], "stated").fill_null(True)
    return runs.with_column("cost", _only_where(stated, runs.data["cost"]))


def _totals(scores: Table) -> Table:
    reported = pc.equal(scores.data["source"], "reported").fill_null(True)
    for column in ("points", "max_points", "passed", "tasks"):
        scores = scores.with_column(column, _only_where(reported, scores.data[column]))
    return scores.take(np.flatnonzero(pc.or_(reported, scores.data["reported_rate"].is_valid())))


def _only_where(condition: pa.ChunkedArray, values: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(condition, values, pa.scalar(None, values.type))
