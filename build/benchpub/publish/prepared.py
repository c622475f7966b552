"""Reads a study, applies the method and renders its prose: all that comes before its site is made."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from benchpub.export.claims import check_claims, check_csv_copies, check_measurements
from benchpub.export.tables import claimed_figures, published_tables
from benchpub.integrity.manifest import MANIFEST
from benchpub.method.calls import BoundFigure
from benchpub.method.report import Report, apply_method
from benchpub.pages.markdown.prose import Prose, render_prose
from benchpub.privacy.authors_text import AuthorsText
from benchpub.privacy.text.redactor import Redactor
from benchpub.reading.garbage import without_garbage_collection
from benchpub.reading.load import StudySource, read_source, require_runs, study_of
from benchpub.reading.redact.source_pages import PublicNames
from benchpub.reading.redact.terms import read_terms
from benchpub.study.loaded import Study
from benchpub.study.problems import Problem, Problems, StudyError
from benchpub.theme.theme import Theme


class PreparedStudy(NamedTuple):
    root: Path
    report: Report
    prose: list[Prose]
    figures: list[BoundFigure]
    theme: Theme
    redactor: Redactor
    names: PublicNames
    authors_text: AuthorsText
    problems: Problems
    """As found. Show them through `messages`."""

    @property
    def messages(self) -> list[Problem]:
        return [problem.scrubbed(self.redactor.scrub) for problem in self.problems]

    def tables(self) -> dict[str, pa.Table]:
        """Return every published table, or raise where a download's own figures differ from them."""
        study, tables = self.report.study, published_tables(self.report, self.figures)
        if study.claimed:
            check_claims(self.report, tables, self.problems)
            check_measurements(self.root, study, self.problems)
            check_csv_copies(self.root, study, self.problems)
            self.problems.raise_errors()
        return tables


@contextmanager
def prepare_study(
    root: Path,
    problems: Problems,
    *,
    record: bool = False,
    runs_needed: bool = True,
    read: Callable[[Path, Problems], StudySource] = read_source,
    on_read: Callable[[Study], None] = lambda study: None,
) -> Iterator[PreparedStudy]:
    """Yield the prepared study. A `StudyError` leaves with every problem so far, and no private value.

    With `record`, the author's local report and caches are written, also for a study that is refused.
    `on_read` gets the study before the method is applied, unless it already has errors.
    """
    redactor: Redactor | None = None
    try:
        with without_garbage_collection():
            source = read(root, problems)
            redactor = source.redactor
            # A published site that is built again must stay as its manifest lists it.
            if record and source.config_is_sound and not (root / MANIFEST).exists():
                source.sanitised.record(root)
            if runs_needed:
                require_runs(source, problems)
            study = study_of(source, problems)
            if not problems.has_errors:
                on_read(study)
            report = apply_method(study, problems)
            data_is_sound = not problems.has_errors
            theme = Theme(source.sanitised.look, report.study, problems)
            prose = [render_prose(report, page, problems) for page in theme.pages_among(report.study.pages)]
            figures = [bound for page in prose for bound in page.figures]
            figures += claimed_figures(report, problems)
            # A fault in the prose alone lets the pages be made, so that broken links show in the same go.
            if data_is_sound:
                clean = source.sanitised
                written = AuthorsText(clean.config, clean.tables, clean.pages, report.study, clean.look.nav)
                names = clean.names
                del source, clean  # The study has its own, sorted copy of their tables.
                yield PreparedStudy(root, report, prose, figures, theme, redactor, names, written, problems)
            problems.raise_errors()
    except StudyError as error:
        scrub = (redactor or Redactor(read_terms(root))).scrub
        raise error.scrubbed(scrub, problems) from None
