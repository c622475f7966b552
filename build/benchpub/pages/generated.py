"""Every page that shows figures, in portions that can be made apart."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from benchpub.method.calls import BoundFigure
from benchpub.method.report import Report
from benchpub.pages.experiment import experiment_outputs
from benchpub.pages.overview import overview_outputs
from benchpub.pages.page import Page
from benchpub.pages.runs import run_outputs
from benchpub.pages.working import working_pages
from benchpub.study.output import Output

Job = Callable[[], Iterable[Page | Output]]
RUNS_A_JOB = 500


def result_jobs(report: Report) -> Iterator[Job]:
    """The experiments' and the runs' pages."""
    for experiment in report.experiments.values():
        yield partial(experiment_outputs, report, experiment)
    for experiment in report.experiments.values():
        for start in range(0, len(experiment.runs), RUNS_A_JOB):
            yield partial(run_outputs, report, experiment, experiment.runs[start : start + RUNS_A_JOB])


def generated_pages(report: Report, figures: Sequence[BoundFigure]) -> Iterator[Page | Output]:
    yield from overview_outputs(report, None)
    yield from working_pages(report, figures)
    for job in result_jobs(report):
        yield from job()
