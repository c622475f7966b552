"""Lists the pages that follow from a report, as jobs that can run apart, and makes the site's menu."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from benchpub.method.report import ExperimentReport, Report
from benchpub.pages import paths
from benchpub.pages.labels import experiment_title
from benchpub.pages.page import NavItem, Page
from benchpub.pages.showcase.page import showcase_outputs
from benchpub.pages.views.changes import CHANGES_TITLE, changes_outputs, has_changes
from benchpub.pages.views.experiment.page import experiment_outputs
from benchpub.pages.views.model.page import ModelPages, model_list_outputs
from benchpub.pages.views.run.evidence import evidence_outputs
from benchpub.pages.views.run.page import run_outputs
from benchpub.study.output import Output

Job = Callable[[], Iterable[Page | Output]]
RUNS_A_JOB = 500
MODELS_A_JOB = 100


def result_jobs(report: Report) -> Iterator[Job]:
    """Yield the jobs that make the experiments', the models' and the runs' pages. The shortest come last."""
    models, pages = list(report.models), ModelPages(report)
    for start in range(0, len(models), MODELS_A_JOB):
        yield partial(pages.outputs, models[start : start + MODELS_A_JOB])
    for experiment in report.experiments.values():
        yield partial(experiment_outputs, report, experiment)
    for experiment in report.experiments.values():
        for start in range(0, len(experiment.runs), RUNS_A_JOB):
            yield partial(run_outputs, report, experiment, experiment.runs[start : start + RUNS_A_JOB])


def unshared_jobs(report: Report) -> Iterator[Job]:
    """Yield the jobs that no worker takes, as it would lack the images or could not divide them."""
    yield partial(model_list_outputs, report)
    yield partial(changes_outputs, report)
    yield partial(evidence_outputs, report)
    for experiment in report.experiments.values():
        if experiment.spec.showcase:
            yield partial(showcase_outputs, report.study, experiment.spec)


def navigation(report: Report, prose: Iterable[NavItem]) -> list[NavItem]:
    """Return the site's menu, given the items for the author's pages."""
    return [
        NavItem("Overview", paths.OVERVIEW),
        NavItem("Experiments", None, tuple(map(_nav_item, report.experiments.values()))),
        *[NavItem("Models", paths.MODELS)] * bool(report.models),
        *[NavItem(CHANGES_TITLE, paths.CHANGES)] * has_changes(report),
        *prose,
        NavItem("Downloads", paths.DOWNLOADS),
        NavItem("Verify", paths.VERIFY),
    ]


def _nav_item(experiment: ExperimentReport) -> NavItem:
    spec = experiment.spec
    children = (NavItem("Showcase", paths.showcase_page(spec.id)),) if spec.showcase else ()
    return NavItem(experiment_title(spec), paths.experiment_page(spec.id), children)
