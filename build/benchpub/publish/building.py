"""Implements `build` and `check`, which do the same work, except that `check` writes nothing."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from benchpub.integrity.manifest import SEAL_FILES, seal
from benchpub.integrity.recipe import manifest_facts
from benchpub.publish.contents import Progress, authored_pages, employ, publish_all, writer_for
from benchpub.publish.host_limits import host_limit_warnings
from benchpub.publish.prepared import PreparedStudy, prepare_study
from benchpub.publish.staging import staged_site
from benchpub.publish.workers import Workers
from benchpub.publish.writer import SiteFiles, SiteWriter, discard, writing_to
from benchpub.reading.garbage import without_garbage_collection
from benchpub.reading.load import StudySource
from benchpub.study.problems import Place, Problem, Problems, StudyError

if TYPE_CHECKING:
    from benchpub.integrity.signing import Signer


class Built(NamedTuple):
    site: Path
    runs: int
    files: int
    problems: list[Problem]
    """Warnings and notes."""


def no_progress(done: int, total: int) -> None:
    pass


@without_garbage_collection()
def build(
    source: Path,
    out: Path,
    *,
    signer: "Signer | None" = None,
    previous: Path | str | None = None,
    table_options: Mapping[str, Any] | None = None,
    log_options: Mapping[str, Any] | None = None,
    progress: Progress = no_progress,
    workers: Workers | None = None,
) -> Built:
    """Build a site into `out`. On a `StudyError`, `out` is as it was.

    `log_options` are fields of an import's `Options`, for a source that is a log or a folder of logs.
    `workers` are any that the caller has already started.
    """
    problems = Problems()
    log_options = {"command": ["build", str(source), "--out", str(out)], **(log_options or {})}
    workers = workers or Workers.for_source(source)
    preparing = _prepared(source, table_options or {}, log_options, problems, workers)
    with workers, preparing as prepared, staged_site(out, source) as staged:
        writer = writer_for(prepared, writing_to(staged))
        site_files = make_site(prepared, writer, signer, progress, workers)
        if previous:
            from benchpub.integrity.diff.differences import check_against_release

            check_against_release(previous, staged, problems)
            problems.raise_errors()
        messages = prepared.messages
    return Built(out, len(prepared.report.runs), len(site_files.entries), messages)


@without_garbage_collection()
def check(root: Path, progress: Progress = no_progress, workers: Workers | None = None) -> list[Problem]:
    workers = workers or Workers.for_source(root)
    try:
        with workers, prepare_study(root, Problems(), on_read=partial(employ, workers)) as prepared:
            make_site(prepared, writer_for(prepared, discard), None, progress, workers)
    except StudyError as error:
        return list(error.problems)
    return prepared.messages


def make_site(
    prepared: PreparedStudy,
    writer: SiteWriter,
    signer: "Signer | None",
    progress: Progress,
    workers: Workers | None = None,
) -> SiteFiles:
    """Make and seal a whole site. With `workers`, the writer must work from another process too."""
    problems = prepared.problems
    site_files = publish_all(prepared, writer, progress, workers or Workers())
    site_files.links.check({*site_files.entries, *SEAL_FILES}, problems)
    problems.raise_errors()
    title = prepared.report.study.config.title
    facts = manifest_facts(title, prepared.theme, authored_pages(prepared))
    writer.publish(seal(list(site_files.entries.values()), facts, signer), sealed := SiteFiles())
    problems.extend(sealed.problems)
    problems.raise_errors()
    site_files.merge(sealed)
    problems.extend(host_limit_warnings(site_files.digests))
    return site_files


def is_study(source: Path) -> bool:
    """Return whether a folder is meant as a study, even one whose study.yml is missing or misnamed."""
    return any(any((source / "data").glob(pattern)) for pattern in ("study.*", "runs.*"))


@contextmanager
def _prepared(
    source: Path,
    table_options: Mapping[str, Any],
    log_options: Mapping[str, Any],
    problems: Problems,
    workers: Workers,
) -> Iterator[PreparedStudy]:
    """Prepare a study's folder, a log or a folder of logs, or a lone table."""
    read = None if is_study(source) else _reader(source, table_options, log_options, problems)
    prepare = partial(prepare_study, problems=problems, on_read=partial(employ, workers))
    if not read:
        with prepare(source, record=True) as prepared:
            yield prepared
        return
    from benchpub.importers.table.lone_table import terms_folder

    with terms_folder(source, problems) as root, prepare(root, read=read) as prepared:
        yield prepared


def _reader(
    source: Path, table_options: Mapping[str, Any], log_options: Mapping[str, Any], problems: Problems
) -> Callable[[Path, Problems], StudySource] | None:
    """Return what reads the logs or the table at `source`, or None if it is a folder without logs."""
    from benchpub.importers.recognising import formats_at

    if logs := formats_at(source, problems):
        from benchpub.importers.lone_logs import read_lone_logs

        return partial(read_lone_logs, source, logs, table_options, log_options)
    if not source.is_file():
        return None
    from benchpub.importers.table.lone_table import read_lone_table

    if log_options.keys() - {"command"}:
        problems.warn(
            "import-option", Place(source.name), "This is a table, so the options for logs are not used."
        )
    return partial(read_lone_table, source, table_options)
