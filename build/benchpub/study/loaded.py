"""Defines a study as it is once read: validated, allowlisted and redacted."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from benchpub.hashing import Digest
from benchpub.study.config import StudyConfig
from benchpub.study.encoded import EncodedColumn
from benchpub.study.experiment import Amendment, Protocol
from benchpub.study.problems import Place
from benchpub.study.values import TableName

PAGES_FOLDER = "site_src"
STUDY_SCHEME = "study:"
"""Reading rewrites a page's link to one of the study's files as this and the file's `source`."""

Indices = NDArray[np.int64]
FrozenKind = Literal["material", "rubric", "reference", "protocol"]


@dataclass(frozen=True)
class Table:
    """Holds typed rows, and where each was written."""

    data: pa.Table
    """Every column of the table's spec, in its order and types, with defaults filled in."""
    file: str
    lines: Indices
    """For each row, its line in a text file, its row in a sheet, or else its position from 1."""
    decimals: Mapping[str, Indices] = field(default_factory=dict)
    """For each number column that the file has, the decimal places written in each row: 2 for 1.50."""
    given: frozenset[str] = frozenset()
    """The columns that the file has."""

    def place(self, row: int, column: str | None = None) -> Place:
        return Place(self.file, int(self.lines[row]), column)

    def records(self, rows: Indices | None = None) -> list[dict[str, Any]]:
        """Give the rows as dicts, without the columns that are empty throughout."""
        data = self.data.select([name for name in self.data.column_names if self.has(name)])
        records: list[dict[str, Any]] = (data if rows is None else data.take(rows)).to_pylist()
        return records

    def has(self, column: str) -> bool:
        return bool(self.data[column].null_count < self.data.num_rows)

    def encoded(self, column: str) -> EncodedColumn:
        """Return a column by its distinct values. Those are found only once."""
        if column not in self._encoded:
            self._encoded[column] = EncodedColumn.of(self.data[column])
        return self._encoded[column]

    def with_encoded(self, columns: Mapping[str, EncodedColumn]) -> "Table":
        """Return the table with the encoded forms of some of its columns, where the caller has them."""
        table = replace(self)
        table._encoded.update(columns)
        return table

    @cached_property
    def _encoded(self) -> dict[str, EncodedColumn]:
        # This is no field, so that a table with other data never inherits it.
        return {}

    def take(self, rows: Indices) -> "Table":
        if len(rows) == self.data.num_rows and (rows[1:] > rows[:-1]).all():
            return self
        decimals = {name: places[rows] for name, places in self.decimals.items()}
        # Most columns are empty throughout, and would each take memory for every row.
        empty = cache(lambda kind: pa.nulls(len(rows), kind))
        columns = [empty(c.type) if c.null_count == len(c) else c.take(rows) for c in self.data.columns]
        data = pa.table(columns, schema=self.data.schema)
        return replace(self, data=data, lines=self.lines[rows], decimals=decimals)

    def with_column(self, name: str, values: pa.Array) -> "Table":
        return replace(self, data=self.data.set_column(self.data.column_names.index(name), name, values))


@dataclass(frozen=True)
class SourcePage:
    """Holds a Markdown page without comments, front matter or identifiers. Its lines keep their numbers."""

    path: str
    """Within site_src, such as `method.md`."""
    markdown: str

    @property
    def file(self) -> str:
        return f"{PAGES_FOLDER}/{self.path}"


@dataclass(frozen=True)
class StudyFile:
    """Holds a file that the study refers to, as it may be published."""

    source: str
    """Its path in the study, such as `assets/prompt.txt`."""
    kind: Literal["image", "document"]
    """An image is a PNG, JPEG, WebP or GIF without metadata. A document keeps its bytes."""
    data: bytes
    digest: Digest
    pixels: tuple[int, int] | None = None
    edited: bool = False
    """Rectangles were blacked out."""
    signed_off: bool = False
    """It could not be inspected, and the author vouched for it."""


@dataclass(frozen=True)
class FrozenItem:
    """Holds a material, rubric, reference or protocol whose hash `benchpub freeze` recorded."""

    experiment: str
    kind: FrozenKind
    id: str
    frozen_sha256: str
    sha256: str | None
    """Its hash when it was next frozen, or else today; None where it is gone."""
    earlier_amendments: tuple[Amendment, ...] = ()
    """Those that the experiment already had when this was frozen."""
    date: dt.date | None = None
    """The day of the freeze. benchpub 0.1.0 did not record it."""
    protocol: Protocol | None = None
    """For a protocol, what it said then."""

    @property
    def key(self) -> tuple[str, FrozenKind, str]:
        return self.experiment, self.kind, self.id

    @property
    def name(self) -> str:
        return self.kind if self.kind == "protocol" else f"{self.kind} {self.id}"


@dataclass(frozen=True)
class VerdictIndex:
    """Marks where the sorted verdicts' assessments start, so that their text need not be compared again."""

    starts: Indices
    """The first row of each (run, rubric, assessment, step)."""
    checks: Indices
    """For each row, the position of its check in its rubric."""


@dataclass(frozen=True)
class Study:
    """Holds a whole study, which is all that later stages know of the author's files."""

    config: StudyConfig
    """With the experiments, cohorts, rubrics, checks and steps that only the tables named."""
    tables: Mapping[TableName, Table]
    """All six, in a canonical order, with cohort and rubric filled in. One without a file has no rows."""
    verdict_index: VerdictIndex
    pages: Sequence[SourcePage] = ()
    files: Mapping[str, StudyFile] = field(default_factory=dict)
    """By `StudyFile.source`. A download that is built again may lack some that its config names."""
    frozen: Sequence[FrozenItem] = ()
    claimed: Mapping[str, Table] = field(default_factory=dict)
    """In a download, every table as published: to be checked against the method, never read by it."""
