"""An experiment's page: the leading cohort in full, the others apart from it, then the protocol."""

from collections.abc import Iterator

from markupsafe import Markup

from benchpub.method.groups import Group
from benchpub.method.report import ExperimentReport, Report
from benchpub.pages import across_cohorts, labels, paths
from benchpub.pages.cells import Links
from benchpub.pages.charts.pairs import pairs_chart
from benchpub.pages.cohort import GroupSections
from benchpub.pages.compare import compare_outputs
from benchpub.pages.draft import Draft
from benchpub.pages.markup import aside, joined, link, say, tag
from benchpub.pages.page import Page, SearchEntry
from benchpub.pages.protocol import write_protocol
from benchpub.study.output import Output

# Past these, the cohorts that do not lead get pages of their own.
MOST_GROUPS = 8
MOST_RUNS = 40
MOST_CHECKS = 300


def experiment_outputs(report: Report, experiment: ExperimentReport) -> Iterator[Page | Output]:
    spec, label = experiment.spec, labels.demonstration_note(experiment.spec)
    draft = Draft(paths.experiment_page(spec.id), labels.experiment_title(spec), label=label)
    draft.search.append(SearchEntry(draft.title, f"Experiment {spec.id}. {spec.summary or ''}".strip()))
    lead = experiment.headline.group if experiment.headline else next(iter(experiment.groups), None)
    others = [group for group in experiment.groups if group is not lead]
    apart = not _fit_one_page(others)
    draft.add(tag("p", "bp-kicker", "Demonstration" if spec.demonstration else "Experiment"))
    draft.add(tag("h1", "", spec.name), tag("p", "bp-lede", spec.summary) if spec.summary else None, label)
    if spec.showcase:
        draft.add(Markup('<p><a class="bp-button" href="showcase.html">Open the showcase</a></p>'))
    if lead is None:
        draft.add(tag("p", "bp-muted", "No run has been registered yet.") if not spec.demonstration else None)
    elif not others:
        draft.add(aside("Cohort: ", lead.name) if lead.cohorts[0].title else None)
        GroupSections(draft, lead, report.study.config, experiment.headline, brief=False).write()
    else:
        _write_groups(draft, report, experiment, [lead] if apart else [lead, *others])
    _write_repeats(draft, experiment)
    _write_matched_means(draft, experiment)
    write_protocol(draft, report, experiment)
    yield from draft.pages(spec.summary)
    yield from draft.files
    for group in others if apart else ():
        yield from _group_outputs(report, experiment, group)
    yield from compare_outputs(report, experiment)


def _fit_one_page(groups: list[Group]) -> bool:
    runs = sum(len(group.runs) for group in groups if not group.pool)
    checks = sum(len(scoring.rubric.checks) for group in groups for scoring in group.scorings)
    return len(groups) < MOST_GROUPS and runs <= MOST_RUNS and checks <= MOST_CHECKS


def _group_name(group: Group) -> str:
    """For its anchor, or its page."""
    return paths.slug(f"{'pool' if group.pool else 'cohort'}-{group.id}")


def _write_groups(draft: Draft, report: Report, experiment: ExperimentReport, shown: list[Group]) -> None:
    """The first of `shown` leads. Any that is not among them has its own page."""
    config = report.study.config

    def href(group: Group) -> str:
        return f"#{_group_name(group)}" if group in shown else f"{_group_name(group)}.html"

    if len(experiment.groups) <= MOST_GROUPS:
        chips = joined(link(href(group), group.name) for group in dict.fromkeys([*shown, *experiment.groups]))
        draft.add(say('<nav class="bp-chips" aria-label="Cohorts">{}</nav>', chips))
    for group in shown:
        with draft.section(group.name, _group_name(group)):
            GroupSections(draft, group, config, experiment.headline, brief=group is not shown[0]).write()
    if len(shown) < len(experiment.groups):
        with draft.section("All cohorts", "cohorts"):
            table = across_cohorts.cohorts_table(
                experiment,
                lambda group: f"index.html{href(group)}" if group in shown else href(group),
                successes_only=config.successes_only,
            )
            draft.table(table, aside("Each ran under its own conditions, so their means do not compare."))


def _group_outputs(report: Report, experiment: ExperimentReport, group: Group) -> list[Page | Output]:
    spec, label = experiment.spec, labels.demonstration_note(experiment.spec)
    path = f"{paths.experiment_folder(spec.id)}/{_group_name(group)}.html"
    title = f"{group.name} · {labels.experiment_title(spec)}"
    draft = Draft(path, title, under=paths.experiment_page(spec.id), label=label)
    draft.search.append(SearchEntry(title))
    draft.add(tag("p", "bp-kicker", "Pool" if group.pool else "Cohort"), tag("h1", "", group.name), label)
    GroupSections(draft, group, report.study.config, experiment.headline, brief=False).write()
    return [*draft.pages(), *draft.files]


def _write_repeats(draft: Draft, experiment: ExperimentReport) -> None:
    names = {group.id: group.name for group in experiment.cohorts}
    with draft.section("Repeat pairs", "repeats"):
        for repeats in experiment.repeats:
            original, repeat = names[repeats.original_cohort], names[repeats.repeat_cohort]
            where = f"Within {original}" if original == repeat else f"{original}, repeated in {repeat}"
            draft.add(tag("p", "", f"{where}: {repeats.progress}."))
            draft.chart(pairs_chart(repeats, experiment.unit), "pairs", where)
            draft.table(across_cohorts.pairs_table(repeats, experiment.unit, Links(draft.path)))


def _write_matched_means(draft: Draft, experiment: ExperimentReport) -> None:
    with draft.section("Matched means", "matched-means"):
        draft.table(
            across_cohorts.matched_table(experiment),
            aside("Each pair of means covers only the settings that both cohorts have, with equal weight."),
        )
