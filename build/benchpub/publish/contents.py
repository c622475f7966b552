"""Lists what a site holds, and publishes it in the order in which it can be made."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pyarrow as pa

from benchpub.export.files import export_files
from benchpub.method.report import apply_method
from benchpub.pages import paths
from benchpub.pages.generated import Job, result_jobs, unshared_jobs
from benchpub.pages.materials import material_outputs
from benchpub.pages.page import Page
from benchpub.pages.views.downloads import downloads_page
from benchpub.pages.views.overview.page import overview_outputs
from benchpub.pages.views.working import working_pages
from benchpub.privacy.scanner import LeakScanner
from benchpub.publish.prepared import PreparedStudy
from benchpub.publish.workers import Workers, usable_cores
from benchpub.publish.writer import SiteFiles, SiteWriter, Write
from benchpub.study.loaded import Study
from benchpub.study.output import Output
from benchpub.study.problems import Problems
from benchpub.theme.closing import closing_outputs
from benchpub.theme.site import Shell

Progress = Callable[[int, int], None]
RUNS_WORTH_A_WORKER = 3000
"""Publishing so many takes about twice as long as a worker takes to start."""


def writer_for(prepared: PreparedStudy, write: Write) -> SiteWriter:
    return SiteWriter(shell_for(prepared), _scanner_maker(prepared)(), write)


def _scanner_maker(prepared: PreparedStudy) -> Callable[[], LeakScanner]:
    """Return a function that pickles, with which each process makes its own leak scanner."""
    files = (*prepared.report.study.files.values(), *prepared.theme.cleared_files())
    return partial(LeakScanner, prepared.redactor, files, prepared.authors_text)


def shell_for(prepared: PreparedStudy) -> Shell:
    return prepared.theme.make_shell(prepared.report, authored_pages(prepared))


def authored_pages(prepared: PreparedStudy) -> list[Page]:
    return [prose.page for prose in prepared.prose]


def employ(workers: Workers, study: Study) -> None:
    """Set as many workers as the study is worth to derive its report, each for itself.

    Its tables are cheap to send, and a report is not.
    """
    workers.resize(worker_count(study))
    workers.prepare(partial(_jobs_of, study))


def worker_count(study: Study) -> int:
    """Return how many other processes should help to make a site."""
    runs, scores, verdicts = (study.tables[name] for name in ("runs", "scores", "verdicts"))
    # Each is counted in runs, by about how much time a worker would save on its share of the pages.
    size = len(runs.data) + len(scores.data) // 4 + len(verdicts.data) // 2000
    size += 100 * len(study.config.experiments)
    return min(usable_cores() - 1, size // RUNS_WORTH_A_WORKER)


def publish_all(
    prepared: PreparedStudy, writer: SiteWriter, progress: Progress, workers: Workers
) -> SiteFiles:
    """Publish everything but the manifest, and add any problems to the prepared study's."""
    report = prepared.report
    jobs, site_files = list(result_jobs(report)), SiteFiles()

    # Reading, the method and the downloads come before the jobs, and take about half as long.
    before = len(jobs) // 2 + 1
    steps = 2 * before + 2 * len(jobs)
    progress(before, steps)

    def here(numbers: Iterator[int]) -> SiteFiles:
        pages = SiteFiles()
        # Arrow, zlib and the hashes do most of the downloads' work, and let Python make pages meanwhile.
        with ThreadPoolExecutor(1) as thread:
            downloads = thread.submit(_publish_downloads, report.study, prepared.tables(), writer, site_files)
            for job in _own_jobs(prepared):
                writer.publish(job(), pages)
            for part in prepared.theme.parts.values():
                pages.links.add(part)
            progress(2 * before, steps)
            for number in numbers:
                writer.publish_in_batches(jobs[number](), pages)
                progress(2 * (before + number + 1), steps)
            downloads.result()
        return pages

    elsewhere = partial(_publish_results, writer.shell, _scanner_maker(prepared), writer.write)
    shares = workers.share(here, elsewhere, len(jobs))
    for pages in shares:
        site_files.merge(pages)
    closing = closing_outputs(
        writer.shell, site_files.search, lambda: site_files.digests, site_files.links.scripts
    )
    writer.publish(closing, site_files)
    # Which process makes a file is a matter of chance, and must not change the order of the messages.
    prepared.problems.extend(sorted(site_files.problems, key=lambda problem: problem.place.file))
    return site_files


def _own_jobs(prepared: PreparedStudy) -> Iterator[Job]:
    """Yield the jobs that only the build's own process can do."""
    yield partial(prose_outputs, prepared)
    yield partial(material_outputs, prepared.report.study)
    yield prepared.theme.outputs
    yield from unshared_jobs(prepared.report)


def _publish_downloads(
    study: Study, tables: Mapping[str, pa.Table], writer: SiteWriter, site_files: SiteFiles
) -> None:
    """Publish the downloads and their page into an empty `site_files`."""
    # One thread scans and writes each file while this one makes the next.
    with ThreadPoolExecutor(1) as thread:
        published = [
            thread.submit(writer.publish, [file], site_files) for file in export_files(study, tables)
        ]
    for each in published:
        each.result()
    writer.publish([downloads_page(study, tables, site_files.digests)], site_files)
    pa.default_memory_pool().release_unused()


def _jobs_of(study: Study) -> list[Job]:
    """Derive a worker's report, without the verdicts' table: it is the largest, and no page reads it."""
    tables = dict(study.tables)
    del tables["verdicts"]
    return list(result_jobs(replace(apply_method(study, Problems()), study=replace(study, tables=tables))))


def _publish_results(
    shell: Shell,
    make_scanner: Callable[[], LeakScanner],
    write: Write,
    jobs: list[Job],
    numbers: Iterator[int],
) -> SiteFiles:
    """Do a worker's part of the jobs."""
    pa.default_memory_pool().release_unused()
    writer, site_files = SiteWriter(shell, make_scanner(), write), SiteFiles()
    for number in numbers:
        writer.publish_in_batches(jobs[number](), site_files)
    return site_files


def prose_outputs(prepared: PreparedStudy) -> Iterator[Page | Output]:
    """Yield the author's pages, the overview that may hold one of them, and their figures' working."""
    intro = next((prose.page for prose in prepared.prose if prose.page.path == paths.OVERVIEW), None)
    yield from overview_outputs(prepared.report, intro)
    for prose in prepared.prose:
        yield from prose.outputs
        if prose.page is not intro:
            yield prose.page
    yield from working_pages(prepared.report, prepared.figures)
