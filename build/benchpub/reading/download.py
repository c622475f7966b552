"""Reads a download as a study. What the method derived in it is set aside, only to be checked."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchpub.reading.formats.sheet import Sheet
from benchpub.study.config import StudyConfig
from benchpub.study.formulas import restored
from benchpub.study.loaded import Table
from benchpub.study.tables import INPUT_TABLES, TableSpec, input_specs
from benchpub.study.values import TableName


def as_before_export(sheet: Sheet) -> Sheet:
    """Remove the apostrophes that keep a published CSV's text from running as formulas."""
    headers = restored(pa.array(sheet.columns, pa.string())).to_pylist()
    columns = (cells.mapped(restored) for cells in sheet.columns.values())
    return replace(sheet, columns=dict(zip(headers, columns, strict=True)))


def with_optional_claims(spec: TableSpec) -> TableSpec:
    """Require only a published table's inputs, since the version that wrote it may have derived less."""
    given = next((own.columns for name, own in INPUT_TABLES.items() if name == spec.name), spec.key)
    claims = (c for c in spec.columns.values() if c.required and c.name not in given)
    return replace(spec, declared=(*spec.declared, *(replace(c, required=False) for c in claims)))


def inputs_of(config: StudyConfig, published: Mapping[str, Table]) -> dict[TableName, Table]:
    tables = dict(published) | {
        "runs": _stated_runs(published["runs"]),
        "scores": _totals(published["scores"], config.columns.get("scores", {})),
    }
    return {
        name: replace(tables[name], data=tables[name].data.select(spec.columns))
        for name, spec in input_specs(config).items()
    }


def _stated_runs(runs: Table) -> Table:
    """Empty the derived costs. Counts and times can stay, as the method checks them against the turns."""
    stated = pc.equal(runs.data["cost_source"], "stated").fill_null(True)
    return runs.with_column("cost", _only_where(stated, runs.data["cost"]))


def _totals(scores: Table, declared: Iterable[str]) -> Table:
    """Empty the derived scores, and keep such a row only for what the author wrote beside it."""
    reported = pc.equal(scores.data["source"], "reported").fill_null(True)
    for column in ("points", "max_points", "passed", "tasks"):
        scores = scores.with_column(column, _only_where(reported, scores.data[column]))
    written = [
        scores.data[column].is_valid()
        for column in ("reported_rate", "reported_low", "reported_stderr", *declared)
    ]
    return scores.take(np.flatnonzero(np.any([reported, *written], axis=0)))


def _only_where(condition: pa.ChunkedArray, values: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(condition, values, pa.scalar(None, values.type))
