"""Turns what the author has into what may be published, by the allowlist and by stripping identifiers."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from benchpub.privacy.text.learning import learn_columns
from benchpub.privacy.text.redactor import Redactor
from benchpub.privacy.text.terms import Terms, term_key
from benchpub.reading.look.load import read_look
from benchpub.reading.redact import terms as private_terms
from benchpub.reading.redact.evidence_files import refer_to_evidence, withheld_runs
from benchpub.reading.redact.file_uses import FileUses
from benchpub.reading.redact.image_text import CACHE_FILE
from benchpub.reading.redact.model_names import LocalModels, models_in, refuse_cut_names, without_model_names
from benchpub.reading.redact.report import REPORT_FILE, PrivacyReport
from benchpub.reading.redact.scrubbing import (
    Scrubber,
    TextColumn,
    ids_by_space,
    text_columns,
    with_public_models,
)
from benchpub.reading.redact.source_pages import PublicNames, read_pages
from benchpub.reading.redact.study_files import Inspector
from benchpub.study.config import CONFIG_FILE, Privacy, StudyConfig
from benchpub.study.loaded import SourcePage, StudyFile, Table
from benchpub.study.look import Look
from benchpub.study.problems import Place, Problems, StudyError, first_few
from benchpub.study.values import TableName

NAMED_COLUMNS = 20


@dataclass(frozen=True)
class Sanitised:
    """Holds all of a study that may be published, and the private files to keep beside it."""

    config: StudyConfig
    tables: Mapping[TableName, Table]
    pages: Sequence[SourcePage]
    files: Mapping[str, StudyFile]
    look: Look
    redactor: Redactor
    names: PublicNames
    needs_terms: bool
    private_files: Mapping[str, str]
    """The report and the OCR cache. A file without text is not wanted."""

    def record(self, root: Path) -> None:
        """Write what stays with the author. A study that cannot be written to goes without."""
        with suppress(OSError):
            if self.needs_terms:
                private_terms.mark_terms_needed(root)
            if any(self.private_files.values()) or (root / private_terms.PRIVATE_FOLDER).is_dir():
                private_terms.make_private_folder(root)
            for file, text in self.private_files.items():
                _keep(root / file, text.encode(errors="replace"))


def sanitise(
    root: Path,
    config: StudyConfig,
    tables: Mapping[TableName, Table],
    dropped: Mapping[TableName, pa.Table],
    problems: Problems,
) -> Sanitised:
    """Redact the config, tables, pages and files. The `dropped` columns serve only to learn private terms."""
    report = PrivacyReport(Problems())
    terms = private_terms.read_terms(root)
    private_terms.require_terms(root, config, report.problems)
    local = LocalModels(models_in(config, tables.get("runs")), config.privacy.public)
    config, tables = with_public_models(config, tables, local, report)
    columns = list(text_columns(config, tables))
    ids = ids_by_space(config, columns)
    learnt = _learn(
        [values for _, values in ids], {tables[name].file: each for name, each in dropped.items()}, report
    )
    learnt = _sparing_models(root, config, tables.get("runs"), local.owners | learnt, report)
    config = _with_names_only(config, report)
    redactor = Redactor({*terms, *learnt}, config.public_values)

    files = FileUses(root, report.problems, exported=config.exported)
    scrubber = Scrubber(redactor, redactor.for_data, Terms(terms), report, ids)
    public, clean = _scrub(files.collect(config, withheld_runs(tables)), tables, columns, scrubber)
    refer_to_evidence(clean, files)
    names = PublicNames(local, scrubber.public_ids())
    pages = read_pages(root, redactor, report, files.refer, names)
    inspector = Inspector(root, config.privacy.signoffs, redactor, report)
    published = _inspect(files, inspector, report.problems)
    look = read_look(root, config, [page.path for page in pages], names, inspector)

    report.summarise()
    problems.extend(problem.scrubbed(redactor.scrub) for problem in report.problems)
    is_used = bool(terms) and report.found_a_term and not config.privacy.terms_required
    needs_terms = is_used or private_terms.has_own_terms(root)
    private_files = {REPORT_FILE: report.text(), CACHE_FILE: inspector.image_text.cache_text()}
    return Sanitised(public, clean, pages, published, look, redactor, names, needs_terms, private_files)


def redacted_as_prose(
    config: StudyConfig, tables: Mapping[TableName, Table], redactor: Redactor
) -> tuple[StudyConfig, dict[TableName, Table]]:
    """Redact without the stricter rules for data, as 0.1.0 did. The result must never be published."""
    columns = list(text_columns(config, tables))
    scrubber = Scrubber(
        redactor, redactor, Terms(()), PrivacyReport(Problems()), ids_by_space(config, columns)
    )
    return _scrub(config, tables, columns, scrubber)


def _sparing_models(
    root: Path, config: StudyConfig, runs: Table | None, learnt: set[str], report: PrivacyReport
) -> set[str]:
    place, models = Place(runs.file if runs else CONFIG_FILE, column="model"), models_in(config, runs)
    refuse_cut_names(root, config, dict.fromkeys(models, place), report.problems)
    return without_model_names(root, config, learnt, models, place, report.problems)


def _with_names_only(config: StudyConfig, report: PrivacyReport) -> StudyConfig:
    """Remove addresses from the authors' credits, which make only their names public."""
    if all(re.fullmatch(r"(?:[^\W\d_]|[ ,'-]|\. )+", author) for author in config.authors):
        return config  # Plain names need no second matcher, which is slow to set up.
    shapes = Redactor(public=config.privacy.public)
    for at, author in enumerate(config.authors):
        report.redacted(Place(CONFIG_FILE, key=f"authors[{at}]"), shapes.find(author))
    return config.model_copy(update={"authors": tuple(map(shapes.scrub, config.authors))})


def _learn(ids: Sequence[pa.Array], dropped: Mapping[str, pa.Table], report: PrivacyReport) -> set[str]:
    """Note the dropped columns, and return the identities in them that are no public id or setting."""
    by_file = {file: learn_columns(table) for file, table in dropped.items()}
    public = (
        {term_key(name) for values in ids for name in values.to_pylist()} if any(by_file.values()) else set()
    )
    learnt: set[str] = set()
    for file, table in dropped.items():
        _note_dropped(file, table.column_names, report)
        private = {term for term in by_file[file] if term_key(term) not in public}
        report.learnt(Place(file), private)
        learnt |= private
    return learnt


def _note_dropped(file: str, names: Sequence[str], report: PrivacyReport) -> None:
    for name in names:
        report.dropped(Place(file, column=name), "not declared")
    if names:
        message = f"Dropped, as they are not declared: {first_few(names, NAMED_COLUMNS)}."
        fix = "To publish a column, list it under columns in study.yml."
        report.problems.note("dropped-columns", Place(file), message, fix)


def _scrub(
    config: StudyConfig, tables: Mapping[TableName, Table], columns: Sequence[TextColumn], scrubber: Scrubber
) -> tuple[StudyConfig, dict[TableName, Table]]:
    clean = dict(tables)
    for column in columns:
        clean[column.table] = scrubber.column(clean[column.table], column)
    unpublished = {"privacy": Privacy(public=config.privacy.public), "mappings": {}}
    return scrubber.config(config).model_copy(update=unpublished), clean


def _inspect(files: FileUses, inspector: Inspector, problems: Problems) -> dict[str, StudyFile]:
    published = {}
    for source, use in sorted(files.uses.items()):
        try:
            published[source] = inspector.inspect(source, use)
        except StudyError as error:
            problems.extend(error.problems)
    inspector.read_images()
    return published


def _keep(path: Path, data: bytes) -> None:
    """Write a private file only if it changed, since `benchpub serve` watches the study."""
    if not data:
        path.unlink(missing_ok=True)
    elif not path.exists() or path.read_bytes() != data:
        path.unlink(missing_ok=True)
        path.write_bytes(data)
