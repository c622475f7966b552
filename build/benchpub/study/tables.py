"""Derives each table's columns and Arrow schema from its row model."""

import datetime as dt
from dataclasses import dataclass, replace
from functools import cached_property
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin

import pyarrow as pa
from pydantic import Field
from pydantic.fields import FieldInfo

from benchpub.study import derived_rows, rows
from benchpub.study.config import StudyConfig
from benchpub.study.measures import MeasureSpec
from benchpub.study.values import ColumnKind, Id, Model, Number, TableName, Text

ARROW_TYPES: dict[ColumnKind, pa.DataType] = {
    "text": pa.string(),
    "number": pa.float64(),
    "integer": pa.int64(),
    "boolean": pa.bool_(),
    "date": pa.date32(),
    "datetime": pa.timestamp("us", tz="UTC"),
}
_KINDS: dict[type, ColumnKind] = {
    str: "text",
    float: "number",
    int: "integer",
    bool: "boolean",
    dt.date: "date",
    dt.datetime: "datetime",
}
_DECLARED_TYPES: dict[ColumnKind, Any] = {kind: type_ for type_, kind in _KINDS.items()} | {
    "text": Text,
    "number": Number,
}


@dataclass(frozen=True)
class ColumnSpec:
    """Describes one column of a table: its type, its limits and its meaning."""

    name: str
    kind: ColumnKind
    annotation: Any
    """The pydantic type of a value that is present, constraints included."""
    description: str
    required: bool = False
    default: str | None = None
    choices: tuple[str, ...] = ()
    unit: str | None = None
    is_measure: bool = False


@dataclass(frozen=True)
class TableSpec:
    """Describes one table: its built-in columns, its key and the columns that a study adds."""

    name: str
    row: type[Model]
    key: tuple[str, ...]
    """The columns that tell rows apart. Some may be empty."""
    declared: tuple[ColumnSpec, ...] = ()

    @property
    def description(self) -> str:
        return self.row.__doc__ or ""

    @cached_property
    def columns(self) -> dict[str, ColumnSpec]:
        built_in = [_column(name, field) for name, field in self.row.model_fields.items()]
        return {column.name: column for column in (*built_in, *self.declared)}

    @cached_property
    def defaults(self) -> dict[str, str]:
        """What an empty cell means, in the columns where it means something."""
        return {name: column.default for name, column in self.columns.items() if column.default}

    @cached_property
    def arrow_schema(self) -> pa.Schema:
        return pa.schema([(column.name, ARROW_TYPES[column.kind]) for column in self.columns.values()])

    def with_declared(self, config: StudyConfig) -> "TableSpec":
        """Add the columns that study.yml allows: its further columns, its tags and its measures."""
        further = next((kinds for table, kinds in config.columns.items() if table == self.name), {})
        extra = [
            ColumnSpec(name, kind, _DECLARED_TYPES[kind], "Declared by the study.")
            for name, kind in further.items()
        ]
        if self.name == "verdicts":
            extra += [ColumnSpec(tag, "text", Id, "A tag of the task.") for tag in config.tags]
        if self.name in ("runs", "verdicts"):
            extra += [_measure_column(measure, self.name) for measure in config.measure_columns]
        if self.name == "runs":
            errors = (name for measure in config.measures for name in measure.error_columns)
            extra += [ColumnSpec(name, "number", Number, "A publisher's uncertainty.") for name in errors]
        return replace(self, declared=tuple(c for c in extra if c.name not in self.row.model_fields))


def _measure_column(measure: MeasureSpec, table: str) -> ColumnSpec:
    annotation: Any = Number
    # The scale of a sum is that of a whole run, and says nothing of one task.
    if measure.scale and (table == "runs" or measure.over_tasks == "mean"):
        annotation = Annotated[Number, Field(ge=measure.scale[0], le=measure.scale[1])]
    description = f"The measure {measure.title or measure.id}, as the study gives it."
    return ColumnSpec(measure.id, "number", annotation, description, unit=measure.unit, is_measure=True)


def _column(name: str, field: FieldInfo) -> ColumnSpec:
    annotation = field.rebuild_annotation()
    if NoneType in get_args(annotation):
        annotation = get_args(annotation)[0]
    plain = get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation
    choices = get_args(plain) if get_origin(plain) is Literal else ()
    extra = field.json_schema_extra if isinstance(field.json_schema_extra, dict) else {}
    return ColumnSpec(
        name=name,
        kind="text" if choices else _KINDS[plain],
        annotation=annotation,
        description=field.description or "",
        required=field.is_required(),
        default=None if field.is_required() else field.default,
        choices=choices,
        unit=str(extra["unit"]) if "unit" in extra else None,
    )


_CARD = ("run", "rubric", "assessment", "step")
_GROUP = ("experiment", "cohort", "pool", "round")

INPUT_TABLES: dict[TableName, TableSpec] = {
    "runs": TableSpec("runs", rows.RunRow, ("run",)),
    "verdicts": TableSpec("verdicts", rows.VerdictRow, (*_CARD, "check", "trial", "attempt", "subcase")),
    "scores": TableSpec("scores", rows.ScoreRow, _CARD),
    "readings": TableSpec("readings", rows.ReadingRow, ("run", "seq")),
    "turns": TableSpec("turns", rows.TurnRow, ("run", "seq")),
    "evidence": TableSpec("evidence", rows.EvidenceRow, ("run", "seq")),
}
PUBLISHED_TABLES: dict[str, TableSpec] = {
    spec.name: spec
    for spec in (
        replace(INPUT_TABLES["runs"], row=derived_rows.PublishedRunRow),
        INPUT_TABLES["verdicts"],
        replace(INPUT_TABLES["scores"], row=derived_rows.PublishedScoreRow),
        INPUT_TABLES["readings"],
        INPUT_TABLES["turns"],
        INPUT_TABLES["evidence"],
        TableSpec("summaries", derived_rows.SummaryRow, (*_GROUP, "setting")),
        TableSpec("comparisons", derived_rows.ComparisonRow, (*_GROUP, "measure", "lower", "higher")),
        TableSpec("standings", derived_rows.StandingRow, (*_GROUP, "rubric", "measure", "setting")),
        TableSpec(
            "paired_tests", derived_rows.PairedTestRow, (*_GROUP, "rubric", "measure", "ahead", "behind")
        ),
        TableSpec("changes", derived_rows.ChangeRow, (*_GROUP, "rubric", "measure", "setting")),
        TableSpec("measures", derived_rows.MeasureRow, ("experiment", "measure")),
        TableSpec("run_values", derived_rows.ValueRow, ("run", "measure")),
        TableSpec(
            "means", derived_rows.MeanRow, (*_GROUP, "measure", "rubric", "tag", "tag_value", "setting")
        ),
        TableSpec("models", derived_rows.ModelRow, ("model",)),
        TableSpec("headlines", derived_rows.HeadlineRow, ("experiment",)),
        TableSpec("matched_means", derived_rows.MatchedMeanRow, (*_GROUP, "against")),
        TableSpec("failures", derived_rows.FailureRow, (*_GROUP, "cause")),
        TableSpec("repeats", derived_rows.RepeatRow, ("repeat",)),
        TableSpec("figures", derived_rows.FigureRow, ("page", "call", "arguments")),
    )
}


def input_specs(config: StudyConfig) -> dict[TableName, TableSpec]:
    """Give every table that an author supplies, with the study's own columns."""
    return {name: spec.with_declared(config) for name, spec in INPUT_TABLES.items()}


def published_specs(config: StudyConfig) -> dict[str, TableSpec]:
    """Give every published table, with the study's own columns."""
    return PUBLISHED_TABLES | {name: PUBLISHED_TABLES[name].with_declared(config) for name in INPUT_TABLES}
