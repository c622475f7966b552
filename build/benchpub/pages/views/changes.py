"""Builds the page of what changed. It follows from the study alone, so anyone can make it again."""

from collections.abc import Iterator

from benchpub.method.comparing.changes import last_results
from benchpub.method.comparing.groups import Group
from benchpub.method.report import ExperimentReport, Report
from benchpub.pages import paths
from benchpub.pages.builder import PageBuilder
from benchpub.pages.page import Page, SearchEntry
from benchpub.pages.phrases import clipped, joined, listed
from benchpub.pages.tables.cells import Links
from benchpub.pages.tables.table import Cell, Column, PageTable, tabulate, text
from benchpub.pages.templating import components, link
from benchpub.pages.views.experiment.history import write_changes
from benchpub.pages.views.experiment.layout import group_paths
from benchpub.study.config import Correction
from benchpub.study.output import Output

CHANGES_TITLE = "What changed"
MOST_NAMED = 12


def has_changes(report: Report) -> bool:
    amended = any(experiment.spec.amendments for experiment in report.experiments.values())
    return bool(report.study.config.corrections or amended or any(_latest_rounds(report)))


def changes_outputs(report: Report) -> list[Page | Output]:
    if not has_changes(report):
        return []
    config, builder = report.study.config, PageBuilder(paths.CHANGES, CHANGES_TITLE)
    about = "How the latest round differs from those before it, and every correction and amendment so far."
    if not any(_latest_rounds(report)):
        about = "Every correction and amendment so far."
    release = joined([config.version and f"Release {config.version}", str(config.date or "")], ", ")
    builder.add(components.title(release, CHANGES_TITLE, about))
    builder.search.append(SearchEntry(CHANGES_TITLE, about))
    with builder.section("Corrections", "corrections"):
        builder.table(corrections_table(report, paths.CHANGES))
    for experiment, group in _latest_rounds(report):
        with builder.section(group.full_name, f"{experiment.spec.id}-{group.id}"):
            _write_round(builder, experiment, group)
    with builder.section("Amendments to the protocol", "amendments"):
        builder.table(_amendments(report))
    return [*builder.pages(about), *builder.files()]


def _latest_rounds(report: Report) -> Iterator[tuple[ExperimentReport, Group]]:
    """Yield each ranked group of an experiment's latest round that has an earlier round."""
    for experiment in report.measured:
        lead = experiment.headline and experiment.headline.group
        for group in experiment.groups if lead and lead.round else ():
            shown = lead and group.round == lead.round and (group is lead or not group.pool)
            if shown and experiment.history(group)[1:] and group.standings:
                yield experiment, group


def _write_round(builder: PageBuilder, experiment: ExperimentReport, group: Group) -> None:
    chosen = [group.main_standings] if group.main_standings else group.standings
    for standings in chosen:
        builder.add(components.caption(standings.measure.title) if chosen[1:] or group.scorings[1:] else None)
        write_changes(builder, experiment, standings)
    standings = chosen[0]
    history = experiment.history(group)
    earlier, last = (last_results(groups, standings.measure) for groups in (history[:-1], history[-2:-1]))
    new = [row.summary.name for row in standings.rows if row.summary.setting not in earlier]
    gone = [found.row.summary.name for setting, found in last.items() if not standings.row_of(setting)]
    builder.add(
        components.paragraph(new and f"New in this ranking: {listed(new, most=MOST_NAMED)}."),
        components.paragraph(gone and f"Without a result in this round: {listed(gone, most=MOST_NAMED)}."),
        components.more(group_paths(experiment)[group], f"All results of {group.full_name}"),
    )


def corrections_table(report: Report, page: str) -> PageTable | None:
    links = Links(page)

    def affected(correction: Correction) -> Cell | None:
        experiments = [
            link(paths.experiment_page(name), report.experiments[name].spec.name)
            if name in report.experiments
            else f"{name} (withdrawn)"
            for name in correction.experiments
        ]
        runs = [
            links.run(run, f"{run.name} in {report.experiments[run.experiment].spec.name}")
            if (run := report.runs.get(name))
            else f"{name} (withdrawn)"
            for name in correction.runs[: MOST_NAMED + 1]
        ]
        return text(listed([*experiments, *runs], len(experiments) + len(correction.runs), MOST_NAMED))

    return tabulate(
        "Corrections",
        sorted(report.study.config.corrections, key=lambda correction: correction.date, reverse=True),
        Column("Date", lambda correction: text(str(correction.date))),
        Column("What changed", lambda correction: text(clipped(correction.text))),
        Column("Affects", affected),
    )


def _amendments(report: Report) -> PageTable | None:
    found = [(e.spec, amendment) for e in report.experiments.values() for amendment in e.spec.amendments]
    return tabulate(
        "Amendments",
        sorted(found, key=lambda item: item[1].date, reverse=True),
        Column("Date", lambda item: text(str(item[1].date))),
        Column("Experiment", lambda item: text(item[0].name, href=paths.experiment_page(item[0].id))),
        Column("What changed", lambda item: text(clipped(item[1].text))),
    )
