"""Counts runs and prompts. Counts need no pool or suite to span experiments and cohorts."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Literal

from benchpub.method import display
from benchpub.method.calls.figure import Figure, OneOrMore, with_labels
from benchpub.method.calls.lookup import as_list, pick
from benchpub.method.measures.summaries import PromptKind
from benchpub.method.report import Report
from benchpub.method.runs import Run

SUCCESSES_ONLY = "Failed runs went unpublished, so this gives no success rate"
RunKind = Literal[
    "registered",
    "finished",
    "accepted",
    "counted",
    "spend-only",
    "uncorrected",
    "no-response",
    "failed",
    "unfinished",
]
IS_OF_KIND: dict[RunKind, Callable[[Run], bool]] = {
    "registered": lambda run: True,
    "finished": lambda run: run.status == "completed",
    "accepted": lambda run: run.accepted is True,
    "counted": lambda run: run.counted,
    "spend-only": lambda run: run.spend_only,
    "uncorrected": lambda run: run.counted and run.prompts.corrections == 0,
    "failed": lambda run: run.status == "failed",
    "unfinished": lambda run: run.status == "unfinished",
    "no-response": lambda run: run.status == "no-response",
}


def _selected(
    report: Report, experiment: OneOrMore | None, cohort: OneOrMore | None, setting: OneOrMore | None
) -> tuple[list[Run], str]:
    """Find the runs that a count covers, and say which they are."""
    measured = {found.spec.id: found for found in report.measured}
    experiments = [pick("experiment", name, measured) for name in as_list(experiment)] or report.measured
    runs = [run for found in experiments for run in found.runs]
    runs = _named(runs, "cohort", as_list(cohort), lambda run: (run.cohort,))
    runs = _named(runs, "setting", as_list(setting), lambda run: (run.setting, run.name))
    about = "; ".join(", ".join(as_list(names)) for names in (experiment, cohort, setting) if names)
    return runs, about or "the study"


def _named(
    runs: list[Run], noun: str, wanted: list[str], names_of: Callable[[Run], Sequence[str]]
) -> list[Run]:
    """Keep the runs that have one of the wanted names, or all of them if none is given."""
    if not wanted:
        return runs
    known = dict.fromkeys(name for run in runs for name in names_of(run))
    for name in wanted:
        pick(noun, name, known)
    return [run for run in runs if any(name in wanted for name in names_of(run))]


def count_runs(
    report: Report,
    kind: RunKind,
    experiment: OneOrMore | None = None,
    cohort: OneOrMore | None = None,
    setting: OneOrMore | None = None,
) -> Figure:
    selected, about = _selected(report, experiment, cohort, setting)
    runs = list(filter(IS_OF_KIND[kind], selected))
    unsure = kind == "uncorrected" and any(
        run.counted and run.prompts.corrections is None for run in selected
    )
    text = f"at least {len(runs):,}" if unsure else f"{len(runs):,}"
    notes = [SUCCESSES_ONLY] if report.study.config.successes_only else []
    about = f"Runs that are {kind} in {about}"
    return Figure(
        Fraction(len(runs)),
        "runs",
        text,
        about,
        "The number of these runs",
        runs,
        lambda run: run.status,
        notes,
        "Status",
    )


def count_prompts(
    report: Report,
    kind: PromptKind,
    experiment: OneOrMore | None = None,
    cohort: OneOrMore | None = None,
    setting: OneOrMore | None = None,
) -> Figure:
    selected, about = _selected(report, experiment, cohort, setting)
    counted = [run for run in selected if run.counted]
    runs = [run for run in counted if getattr(run.prompts, kind) is not None]
    value = Fraction(sum(getattr(run.prompts, kind) for run in runs)) if runs else None
    text = display.number(value)
    if 0 < len(runs) < len(counted):
        text = with_labels(f"at least {text}", f"{len(runs):,} of {len(counted):,} runs")
    about, formula = f"Prompts ({kind}) in {about}", "The sum over the counted runs"
    return Figure(
        value,
        "prompts",
        text,
        about,
        formula,
        runs,
        lambda run: str(getattr(run.prompts, kind)),
        measured="Prompts",
    )


def count_experiments(report: Report) -> Figure:
    names = [experiment.spec.name for experiment in report.measured]
    about = "Experiments, without demonstrations"
    return Figure(Fraction(len(names)), "experiments", f"{len(names):,}", about, ", ".join(names), ())


CALLS: list[Callable[..., Figure]] = [count_runs, count_prompts, count_experiments]
