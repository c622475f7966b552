"""Makes every published table from the report. Exact figures become floats here."""

import json
from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa

from benchpub.export.tables.cells import Columns, Row, as_float
from benchpub.export.tables.groups import (
    change_rows,
    comparison_rows,
    failure_rows,
    headline_rows,
    matched_mean_rows,
    mean_rows,
    measure_rows,
    paired_test_rows,
    repeat_rows,
    standings_columns,
    summary_rows,
)
from benchpub.export.tables.runs import run_value_rows, runs_with_derived_columns, score_columns
from benchpub.method import METHOD_VERSION
from benchpub.method.calls import BoundFigure, CallError, bind_figure, claims
from benchpub.method.report import Report
from benchpub.study.problems import Problems
from benchpub.study.tables import INPUT_TABLES, published_specs

CLAIMS = {call.__name__ for call in claims.CALLS}


def published_tables(report: Report, figures: Sequence[BoundFigure]) -> dict[str, pa.Table]:
    study = report.study
    groups = [group for experiment in report.measured for group in experiment.groups]
    rows: dict[str, Iterable[Row]] = {
        "summaries": (row for group in groups for row in summary_rows(group)),
        "comparisons": comparison_rows(groups, figures),
        "paired_tests": paired_test_rows(report),
        "changes": change_rows(report),
        "measures": measure_rows(report),
        "run_values": run_value_rows(report),
        "means": (row for group in groups for row in mean_rows(group)),
        "models": ({"model": name, **dict(facts)} for name, facts in study.config.models.items()),
        "headlines": headline_rows(report),
        "matched_means": matched_mean_rows(report),
        "failures": (row for group in groups for row in failure_rows(group)),
        "repeats": repeat_rows(report),
        "figures": _figures(figures),
    }
    schemas = {name: spec.arrow_schema for name, spec in published_specs(study.config).items()}
    tables = {
        name: pa.Table.from_struct_array(pa.array(found, pa.struct(schemas[name])))
        for name, found in rows.items()
    }
    tables["standings"] = _from_columns(standings_columns(report), schemas["standings"])
    tables["scores"] = _from_columns([score_columns(report)], schemas["scores"])
    tables |= {name: study.tables[name].data for name in INPUT_TABLES if name not in tables}
    tables["runs"] = runs_with_derived_columns(report, schemas["runs"])
    return {name: tables[name] for name in schemas}


def _from_columns(parts: Iterable[Columns], schema: pa.Schema) -> pa.Table:
    """Join sets of rows into a table. A column that a set lacks is empty in its rows."""
    batches = []
    for part in parts:
        size = next(len(cells) for cells in part.values() if isinstance(cells, list))
        arrays = [
            pa.array(cells, f.type)
            if isinstance(cells := part.get(f.name), list)
            else pa.repeat(pa.scalar(cells, f.type), size)
            for f in schema
        ]
        batches.append(pa.record_batch(arrays, schema=schema))
    return pa.Table.from_batches(batches, schema)


def claimed_figures(report: Report, problems: Problems) -> list[BoundFigure]:
    """Evaluate again the figures that a download lists."""
    table, figures = report.study.claimed.get("figures"), []
    for row, values in enumerate(table.data.to_pylist() if table else ()):
        assert table
        try:
            figures.append(
                bind_figure(report, values["page"], values["call"], dict(json.loads(values["arguments"])))
            )
        except CallError as error:
            # Other rules may have allowed a figure that these do not. A false claim fails under any.
            is_excused = report.study.config.method != METHOD_VERSION and values["call"] not in CLAIMS
            add = problems.warn if is_excused else problems.error
            add("figure", table.place(row), f"{values['page']}: {error.message}")
        except (ValueError, TypeError, RecursionError):
            problems.error("figure", table.place(row, "arguments"), "Expected a JSON object.")
    return figures


def _figures(figures: Sequence[BoundFigure]) -> Iterator[Row]:
    for (page, call, arguments), figure in {bound[:3]: bound.figure for bound in figures}.items():
        facts = {"value": as_float(figure.value), "unit": figure.unit or None, "n": len(figure.runs)}
        yield {"page": page, "call": call, "arguments": arguments} | facts
