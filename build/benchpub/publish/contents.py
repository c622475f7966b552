"""What a site holds, and in which order it can be made."""

from collections.abc import Callable, Iterator
from functools import partial

from benchpub.export.files import export_files
from benchpub.hashing import Digest
from benchpub.method.report import ExperimentReport
from benchpub.pages import paths
from benchpub.pages.downloads import downloads_page
from benchpub.pages.generated import Job, result_jobs
from benchpub.pages.labels import experiment_title
from benchpub.pages.materials import material_outputs
from benchpub.pages.overview import overview_outputs
from benchpub.pages.page import NavItem, Page
from benchpub.pages.showcase import showcase_outputs
from benchpub.pages.verify_page import verify_outputs
from benchpub.pages.working import working_pages
from benchpub.privacy.gate import Gate
from benchpub.publish.manuscript import Manuscript
from benchpub.publish.press import Ledger, Press, Write
from benchpub.publish.workers import share, usable_cores
from benchpub.study.output import Output
from benchpub.theme.search import search_files

Progress = Callable[[int, int], None]
ROWS_WORTH_A_FORK = 2000


def press_for(manuscript: Manuscript, write: Write) -> Press:
    study = manuscript.report.study
    shell = manuscript.theme.dress(study.config, navigation(manuscript))
    return Press(shell, Gate(manuscript.redactor, study.files.values()), write)


def navigation(manuscript: Manuscript) -> list[NavItem]:
    order = {path: position for position, path in enumerate(manuscript.theme.page_order)}
    prose = sorted(manuscript.prose, key=lambda prose: order.get(prose.source.path, len(order)))
    return [
        NavItem("Overview", paths.OVERVIEW),
        NavItem("Experiments", None, tuple(map(_nav_item, manuscript.report.experiments.values()))),
        *(NavItem(each.page.title, each.page.path) for each in prose if each.page.path != paths.OVERVIEW),
        NavItem("Downloads", paths.DOWNLOADS),
        NavItem("Verify", paths.VERIFY),
    ]


def _nav_item(experiment: ExperimentReport) -> NavItem:
    spec = experiment.spec
    children = (NavItem("Showcase", paths.showcase_page(spec.id)),) if spec.showcase else ()
    return NavItem(experiment_title(spec), paths.experiment_page(spec.id), children)


def publish_all(manuscript: Manuscript, press: Press, progress: Progress) -> Ledger:
    """Everything but the manifest. Its problems are added to the manuscript's."""
    report = manuscript.report
    showcases = [found.spec for found in report.experiments.values() if found.spec.showcase]
    jobs: list[Job] = [
        *result_jobs(report),
        partial(prose_outputs, manuscript),
        partial(material_outputs, report.study),
        *(partial(showcase_outputs, report.study, spec) for spec in showcases),
    ]

    def work(numbers: Iterator[int]) -> Ledger:
        ledger, reports_progress = Ledger(), False
        for number in numbers:
            if number == 0:
                reports_progress = True
                press.publish(_downloads(manuscript, ledger), ledger)
            else:
                press.publish(jobs[number - 1](), ledger)
            if reports_progress:
                progress(number, len(jobs))
        return ledger

    rows = sum(table.data.num_rows for table in report.study.tables.values())
    ledger, *others = share(work, len(jobs) + 1, usable_cores() if rows >= ROWS_WORTH_A_FORK else 1)
    for other in others:
        ledger.merge(other)
    press.publish(search_outputs(ledger), ledger)
    press.publish(verify_outputs(ledger.digests), ledger)
    press.publish(press.shell.assets(ledger.links.scripts), ledger)
    manuscript.problems.extend(ledger.problems)
    return ledger


def prose_outputs(manuscript: Manuscript) -> Iterator[Page | Output]:
    """The author's pages, the overview that may hold one of them, and the working of their figures."""
    intro = next((prose.page for prose in manuscript.prose if prose.page.path == paths.OVERVIEW), None)
    yield from overview_outputs(manuscript.report, intro)
    for prose in manuscript.prose:
        yield from prose.outputs
        if prose.page is not intro:
            yield prose.page
    yield from working_pages(manuscript.report, manuscript.figures)


def search_outputs(ledger: Ledger) -> Iterator[Output]:
    return search_files((path, entry) for path, entries in ledger.search.items() for entry in entries)


def _downloads(manuscript: Manuscript, ledger: Ledger) -> Iterator[Page | Output]:
    study, tables = manuscript.report.study, manuscript.tables()
    files: dict[str, Digest] = {}
    for output in export_files(study, tables):
        yield output
        files[output.path] = ledger.entries[output.path].digest
    yield downloads_page(study, tables, files)
