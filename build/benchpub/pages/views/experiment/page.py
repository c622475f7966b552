"""Builds an experiment's page: the leading cohort in full, the others after it, then the protocol."""

from collections.abc import Iterator

from benchpub.method import display
from benchpub.method.comparing.groups import Group
from benchpub.method.report import ExperimentReport, Report
from benchpub.pages import labels, paths
from benchpub.pages.builder import PageBuilder
from benchpub.pages.charts.pairs import pairs_chart
from benchpub.pages.page import Page, SearchEntry
from benchpub.pages.tables import across_cohorts
from benchpub.pages.tables.cells import Links
from benchpub.pages.tables.side_by_side import kept_apart, kept_apart_table
from benchpub.pages.templating import Macros, components
from benchpub.pages.views.compare.page import compare_outputs
from benchpub.pages.views.experiment.cohort import write_group
from benchpub.pages.views.experiment.group_page import GroupPage
from benchpub.pages.views.experiment.layout import group_slug, layout_of
from benchpub.pages.views.experiment.protocol import write_protocol
from benchpub.study.config import StudyConfig
from benchpub.study.output import Output

_show = Macros("experiment.html")


def experiment_outputs(report: Report, experiment: ExperimentReport) -> Iterator[Page | Output]:
    spec, label = experiment.spec, labels.demonstration_note(experiment.spec)
    builder = PageBuilder(paths.experiment_page(spec.id), labels.experiment_title(spec), label=label)
    about = f"Experiment {spec.id}. {spec.summary or ''}".strip()
    builder.search.append(SearchEntry(builder.title, about, runs=tuple(run.id for run in experiment.runs)))
    lead, others, on_own_pages = layout_of(experiment)
    apart = others if on_own_pages else []
    _write_opening(builder, experiment)
    if lead and others:
        _write_kept_apart(builder, experiment, lead)
        _write_groups(builder, report, experiment, [lead] if apart else [lead, *others])
        _write_other_cohorts(builder, report, experiment, apart)
    elif lead:
        builder.add(
            components.small_print(None if lead.round else "Cohort:", lead.name)
            if lead.cohorts[0].title or lead.round
            else None
        )
        write_group(GroupPage(builder, lead, report, experiment))
    _write_repeats(builder, report.study.config, experiment)
    _write_matched_means(builder, experiment)
    write_protocol(builder, report, experiment)
    yield from builder.pages(spec.summary)
    yield from builder.files()
    for group in apart:
        yield from _group_outputs(report, experiment, group)
    yield from compare_outputs(experiment)


def _write_opening(builder: PageBuilder, experiment: ExperimentReport) -> None:
    spec = experiment.spec
    builder.add(components.title("Experiment", spec.name, spec.summary), builder.label)
    if showcase := spec.showcase:
        contents = [display.counted(len(showcase.screenshots), "screenshot")] * bool(showcase.screenshots)
        contents += ["the reference itself, to try"] * bool(showcase.reference)
        builder.add(_show.showcase(Links(builder.path).to(paths.showcase_page(spec.id)), contents))
    if not experiment.runs and not spec.demonstration:
        builder.add(_show.no_runs())


def _write_kept_apart(builder: PageBuilder, experiment: ExperimentReport, lead: Group) -> None:
    """Open with all parts of the cohort, where the leading one has no ranking to show."""
    if len(lead.settings) == 1 and (results := kept_apart(experiment.cohorts, lead)):
        note = (
            "They are listed by name. Results that were measured in different ways are not ranked together."
        )
        builder.table(kept_apart_table(results), components.small_print(note))


def _write_groups(
    builder: PageBuilder, report: Report, experiment: ExperimentReport, groups: list[Group]
) -> None:
    """Give each group a section, and fold the detail of all but the first."""
    for group in groups:
        with builder.section(group.name, group_slug(group)):
            write_group(GroupPage(builder, group, report, experiment, brief=group is not groups[0]))


def _write_other_cohorts(
    builder: PageBuilder, report: Report, experiment: ExperimentReport, others: list[Group]
) -> None:
    hrefs = {group: f"{group_slug(group)}.html" for group in others}
    table = across_cohorts.cohorts_table(experiment, hrefs, successes_only=report.study.config.successes_only)
    with builder.section(
        "Other rounds and cohorts" if any(g.round for g in others) else "Other cohorts", "cohorts"
    ):
        builder.table(
            table, components.small_print("Each ran under its own conditions, so their means do not compare.")
        )


def _group_outputs(report: Report, experiment: ExperimentReport, group: Group) -> list[Page | Output]:
    spec, label = experiment.spec, labels.demonstration_note(experiment.spec)
    path = f"{paths.experiment_folder(spec.id)}/{group_slug(group)}.html"
    title = f"{group.name} · {labels.experiment_title(spec)}"
    builder = PageBuilder(path, title, under=paths.experiment_page(spec.id), label=label)
    builder.search.append(SearchEntry(title))
    builder.add(
        components.title("Pool" if group.pool else "Round" if group.round else "Cohort", group.name), label
    )
    write_group(GroupPage(builder, group, report, experiment))
    return [*builder.pages(), *builder.files()]


def _write_repeats(builder: PageBuilder, config: StudyConfig, experiment: ExperimentReport) -> None:
    names = {cohort.id: experiment.spec.cohort_name(cohort) for cohort in experiment.spec.cohorts}
    with builder.section("Repeat pairs", "repeats"):
        for repeats in experiment.repeats:
            original, repeat = names[repeats.original_cohort], names[repeats.repeat_cohort]
            where = f"Within {original}" if original == repeat else f"{original}, repeated in {repeat}"
            builder.add(components.paragraph(f"{where}: {repeats.progress}."))
            builder.chart(
                pairs_chart(repeats, experiment.unit),
                "pairs",
                labels.Provenance(config, experiment.spec, where),
            )
            builder.table(across_cohorts.pairs_table(repeats, experiment.unit, Links(builder.path)))


def _write_matched_means(builder: PageBuilder, experiment: ExperimentReport) -> None:
    with builder.section("Matched means", "matched-means"):
        builder.table(
            across_cohorts.matched_table(experiment),
            components.small_print(
                "Each pair of means covers only the settings that both cohorts have, with equal weight."
            ),
        )
