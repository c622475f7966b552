"""Reads a study's folder into one `Study`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from benchpub.privacy.text.redactor import Redactor
from benchpub.reading import limits
from benchpub.reading.changes import complete_interrupted_change, has_pending_change, study_lock
from benchpub.reading.config import read_config
from benchpub.reading.download import inputs_of, with_optional_claims
from benchpub.reading.formats.comments import ImportedIds
from benchpub.reading.formats.sheet import Sheet
from benchpub.reading.frozen import FROZEN_FILE, read_frozen
from benchpub.reading.redact.sanitise import Sanitised, redacted_as_prose, sanitise
from benchpub.reading.tables import FORMATS, TableFile, data_files, find_table, read_table, table_of_sheet
from benchpub.reading.unpublished_conditions import with_variants
from benchpub.reading.validate.declarations import check_declarations
from benchpub.reading.validate.references import link
from benchpub.reading.validate.sealed_files import check_sealed_files
from benchpub.study.config import CONFIG_FILE, StudyConfig
from benchpub.study.loaded import Study, Table
from benchpub.study.problems import Place, Problems, StudyError
from benchpub.study.tables import INPUT_TABLES, TableSpec, input_specs, published_specs
from benchpub.study.values import TableName

# What can be said of the tables without knowing what a broken study.yml meant.
KINDS_NOT_NEEDING_CONFIG = ("duplicate", "unknown-run")


class StudySource(NamedTuple):
    """Holds a study's files, read and redacted but not yet checked against each other."""

    root: Path
    sanitised: Sanitised
    claimed: Mapping[str, Table]
    config_is_sound: bool
    less_redacted: Callable[[], Sequence[Study]] = tuple
    """Joins the files as 0.1.0 may have read them. It serves only to recognise a rubric that it froze."""

    @property
    def redactor(self) -> Redactor:
        return self.sanitised.redactor


def read_source(root: Path, problems: Problems) -> StudySource:
    """Read and redact a study's files. The result's `redactor` can scrub what later messages quote."""
    while True:
        # An import that runs meanwhile could leave old rows in one table beside new ones in the next.
        before, found = _file_identities(root), Problems()
        if has_pending_change(root):
            with study_lock(root):
                complete_interrupted_change(root, problems)
            continue
        config = read_config(root, found)
        if config is None and not (root / CONFIG_FILE).exists():
            raise StudyError([*problems, *found])
        assumed = config or StudyConfig()
        tables, dropped, claimed = _read_tables(root, assumed, found)
        if _file_identities(root) == before:
            break
    problems.extend(found)
    _warn_of_misnamed_tables(root, problems)
    if config and "runs" in dropped:
        assumed, tables["runs"] = with_variants(config, tables["runs"], dropped["runs"], problems)
    sanitised = sanitise(root, assumed, tables, dropped, problems if config else Problems())
    less_redacted = cache(partial(_less_redacted, assumed, tables, sanitised.redactor))
    return StudySource(
        root,
        sanitised,
        claimed,
        config is not None,
        less_redacted if (root / FROZEN_FILE).exists() else tuple,
    )


def _less_redacted(config: StudyConfig, tables: Mapping[TableName, Table], redactor: Redactor) -> list[Study]:
    return [
        link(*form, Problems()) for form in ((config, tables), redacted_as_prose(config, tables, redactor))
    ]


def source_of_sheets(
    root: Path, config: StudyConfig, sheets: Mapping[TableName, Sheet], problems: Problems
) -> StudySource:
    """Check and redact tables that are already in memory. `root` holds the private terms."""
    tables = {}
    for name, spec in input_specs(config).items():
        found = table_of_sheet(sheets[name], spec, problems, units=config.units)
        tables[name] = (found or _without_rows(spec, sheets[name].file, is_unreadable=True)).table
    return StudySource(root, sanitise(root, config, tables, {}, problems), {}, config_is_sound=True)


def _file_identities(root: Path) -> dict[str, int]:
    """Return the inode of each entry in data/, which changes when an import replaces the file."""
    entries = limits.list_folder(root / "data", "data") if (root / "data").is_dir() else []
    return {entry.name: entry.inode() for entry in entries}


def require_runs(source: StudySource, problems: Problems) -> None:
    """Raise if the study has no runs, with an error of its own unless the runs table already has one."""
    runs = source.sanitised.tables["runs"]
    if not runs.data.num_rows:
        if not any(problem.severity == "error" and problem.place.file == runs.file for problem in problems):
            fix = "Give it the columns run, experiment and model, and a row for each run."
            problems.error("no-runs", Place(runs.file), "The runs table is missing or empty.", fix)
        raise StudyError(problems)


def study_of(source: StudySource, problems: Problems) -> Study:
    """Join the tables into a study. Faulty rows go to `problems`; it raises if the method cannot run."""
    clean = source.sanitised
    if not source.config_is_sound:
        link(clean.config, clean.tables, found := Problems())
        problems.extend(problem for problem in found if problem.kind in KINDS_NOT_NEEDING_CONFIG)
        raise StudyError(problems)
    if not clean.config.exported:
        check_sealed_files(source.root, clean.tables["evidence"], problems)
    study = _linked(clean.config, clean.tables, problems)
    study = replace(study, pages=clean.pages, files=clean.files, claimed=source.claimed)
    return replace(study, frozen=read_frozen(source.root, study, source.less_redacted))


def load_export(site: Path, problems: Problems) -> Study:
    """Read a published site's data as it stands. This needs no private terms and inspects no image."""
    config = read_config(site, problems)
    if config is None:
        raise StudyError(problems)
    config = config.model_copy(update={"exported": True})
    tables, _, claimed = _read_tables(site, config, problems)
    study = replace(_linked(config, tables, problems), claimed=claimed)
    return replace(study, frozen=read_frozen(site, study))


def _linked(config: StudyConfig, tables: Mapping[TableName, Table], problems: Problems) -> Study:
    study = link(config, tables, problems)
    check_declarations(study, found := Problems())
    problems.extend(found)
    if found.has_errors:
        raise StudyError(problems)
    return study


def _warn_of_misnamed_tables(root: Path, problems: Problems) -> None:
    """Warn of a file such as `verdict.csv`, which would go unread and leave every run unscored."""
    stems = {path.stem.casefold(): path for path in data_files(root) if path.suffix.lower() in FORMATS}
    for name in sorted(INPUT_TABLES.keys() - stems.keys() - {"evidence"}):
        for stem in get_close_matches(name, stems.keys() - INPUT_TABLES.keys(), n=1, cutoff=0.65):
            path = stems[stem]
            problems.warn(
                "unread-file",
                Place(f"data/{path.name}"),
                "This file is not read.",
                f"Did you mean {name}{path.suffix}?",
            )


def _read_tables(
    root: Path, config: StudyConfig, problems: Problems
) -> tuple[dict[TableName, Table], dict[TableName, pa.Table], dict[str, Table]]:
    """Return the input tables, their dropped columns and, in a download, every table as published."""
    if config.exported:
        specs = published_specs(config)
        claimed = {
            name: _read(root, config, with_optional_claims(spec), problems).table
            for name, spec in specs.items()
        }
        return inputs_of(config, claimed), {}, claimed
    read = {name: _read(root, config, spec, problems) for name, spec in input_specs(config).items()}
    return {name: read[name].table for name in read}, {name: read[name].dropped for name in read}, {}


def _read(root: Path, config: StudyConfig, spec: TableSpec, problems: Problems) -> TableFile:
    refusals = Problems()
    path = find_table(root, spec.name, refusals, exported=config.exported)
    problems.extend(refusals)
    if not path:
        return _without_rows(spec, f"data/{spec.name}.csv", is_unreadable=refusals.has_errors)
    file, ids = f"data/{path.name}", ImportedIds.of(config)
    found = read_table(
        path, file, spec, problems, units=config.units, exported=config.exported, imported_ids=ids
    )
    return found or _without_rows(spec, file, is_unreadable=True)


def _without_rows(spec: TableSpec, file: str, *, is_unreadable: bool) -> TableFile:
    """Stand in for a table that is absent or unreadable. An unreadable one may have any of its columns."""
    given = frozenset(spec.columns if is_unreadable else ())
    table = Table(spec.arrow_schema.empty_table(), file, np.zeros(0, np.int64), given=given)
    return TableFile(table, pa.table({}))
