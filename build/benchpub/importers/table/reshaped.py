"""Defines a table as reshaping leaves it, and finds the columns that guide the reshaping."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from benchpub.importers.table.columns import SheetColumns
from benchpub.importers.table.header_meaning import find_header, names_role
from benchpub.reading.formats.sheet import Sheet
from benchpub.study.config import ColumnMapping
from benchpub.study.loaded import Indices
from benchpub.study.measures import Direction

NAMES, VALUES, HEADINGS = "(headers)", "(cells)", "(headings)"
IDENTIFYING = ("run", "experiment", "cohort", "round", "model", "effort", "agent", "system", "trial", "check")


@dataclass(frozen=True)
class ReshapedTable:
    """Holds a table with a row for each run or each check, and how it came to that shape."""

    sheet: Sheet
    mapping: ColumnMapping
    """With the roles that reshaping gave to its new columns."""
    consumed: frozenset[str] = field(default_factory=frozenset)
    """The headers whose cells went into new columns."""
    across: Sequence[str] = ()
    """The headers that each name a check or a model."""
    origins: Indices | None = None
    """Where a row of the file became a row for each check: which one."""
    metrics: Mapping[str, Direction | None] = field(default_factory=dict)
    """The columns made from a column of metrics' names, each with any direction that the table states."""
    holds_scores: bool = False
    """Whether the table calls the values of those metrics scores."""
    measured: str | None = None
    """The column whose metric, or direction, another column gives for each experiment."""

    def with_roles(self, **roles: str) -> "ReshapedTable":
        return replace(
            self, mapping=self.mapping.model_copy(update={"columns": self.mapping.columns | roles})
        )


def header_for(role: str, reshaped: ReshapedTable) -> str | None:
    headers = reshaped.sheet.columns
    if role in reshaped.mapping.columns:
        given = reshaped.mapping.columns[role]
        return given and find_header(given, headers)
    is_numeric, is_value = SheetColumns(reshaped.sheet).is_numeric, role == "metric_value"
    return next((h for h in headers if names_role(h, role) and is_numeric(h) == is_value), None)


def identifying(headers: Collection[str]) -> list[str]:
    return [header for header in headers if any(names_role(header, role) for role in IDENTIFYING)]
