"""Hands one table's rows to the reading stage in memory, for `benchpub build results.csv`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa

from benchpub.importers.merge.batch import Batch, Options
from benchpub.importers.merge.coded import CodedRows
from benchpub.importers.merge.declaring import declared_settings
from benchpub.importers.merge.storable import redacted_batch, report_repeated_rows
from benchpub.importers.merge.stored import StoredTable
from benchpub.importers.merge.target import TargetStudy
from benchpub.importers.table.answers import with_every_question
from benchpub.importers.table.importing import made_public, mapping_of, read_table_file
from benchpub.reading.config import read_config, validated_settings
from benchpub.reading.formats.sheet import Sheet, make_sheet
from benchpub.reading.load import StudySource, source_of_sheets
from benchpub.reading.redact.terms import add_terms, read_terms, require_terms
from benchpub.study.config import CONFIG_FILE, StudyConfig
from benchpub.study.decimals import cell_text
from benchpub.study.encoded import EncodedColumn
from benchpub.study.problems import Place, Problems
from benchpub.study.tables import INPUT_TABLES


@contextmanager
def terms_folder(table: Path, problems: Problems) -> Iterator[Path]:
    """Yield a temporary folder that stands in for a study's, and holds nothing but the private terms.

    Terms that the author keeps in the current folder, or in the study that the table lies in, apply.
    """
    homes = dict.fromkeys(path.resolve() for path in (Path(), table.parent, table.resolve().parent.parent))
    for home in homes:
        require_terms(home, read_config(home, Problems()) or StudyConfig(), problems)
    problems.raise_errors()
    terms = {term for home in homes for term in read_terms(home)}
    with TemporaryDirectory() as folder:
        add_terms(Path(folder), sorted(terms))
        yield Path(folder)


def read_lone_table(path: Path, options: Mapping[str, Any], root: Path, problems: Problems) -> StudySource:
    """Read a table as if it were a study. `options` has unit, title, model and a mapping's keys.

    `root` is the `terms_folder`, and gains the terms that the table teaches.
    """
    mapping = dict(options)
    settings = {"title": mapping.pop("title")} if "title" in mapping else {}
    supplied = Options(model=mapping.pop("model", None), unit=mapping.pop("unit", None))
    target = TargetStudy(
        root, StudyConfig(), {name: StoredTable(spec) for name, spec in INPUT_TABLES.items()}
    )

    def read(given: Options, found: Problems) -> tuple[Batch, dict[str, Place]]:
        imported = read_table_file(path, mapping_of(given.table), given, target, found)
        return made_public(replace(imported.batch, settings=settings), [imported], target, found)

    batch, places = with_every_question(read, replace(supplied, table=mapping), problems)
    batch = redacted_batch(target, batch)
    report_repeated_rows(target, batch, problems)
    add_terms(root, batch.terms)
    problems.raise_errors()
    config = validated_settings(StudyConfig, declared_settings(target, batch), "", CONFIG_FILE)
    file = target.redactor(()).for_data.scrub(path.name)
    sheets = {name: _sheet(CodedRows.of(batch.rows.get(name, ())), file, places) for name in INPUT_TABLES}
    return source_of_sheets(root, config, sheets, problems)


def _sheet(rows: CodedRows, file: str, places: Mapping[str, Place]) -> Sheet:
    """Return rows as an import would store them, each placed on the line where its run starts."""
    runs = rows.column("run")
    ranks = {run: rank for rank, run in enumerate(sorted(set(runs.values)))}
    order = np.argsort(
        np.array([ranks[run] for run in runs.values], np.int32).take(runs.codes), kind="stable"
    )
    columns = {}
    for name in rows.columns:
        column = rows.column(name).mapped(lambda v: v if v is None or type(v) is str else cell_text(v))
        if column.where(bool).any():
            columns[name] = EncodedColumn.taken(pa.array(column.values, pa.string()), column.codes[order])
    starts = {run: place.row or 0 for run, place in places.items()}
    lines = np.array([starts.get(run, 0) for run in runs.values], np.int64).take(runs.codes[order])
    return replace(make_sheet(file, list(columns), columns.values(), lines), separator=",")
