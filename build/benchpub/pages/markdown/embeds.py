"""Makes the tables and charts that an author's page can call for. Each says whose runs it shows."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from benchpub.method.calls.lookup import named_measures
from benchpub.method.comparing.groups import Group
from benchpub.method.comparing.standings import Standings
from benchpub.method.measures.measure import Measure
from benchpub.method.report import Report
from benchpub.pages import labels, paths
from benchpub.pages.builder import excerpt, whole_table
from benchpub.pages.charts import Chart
from benchpub.pages.charts.frontier import frontier_chart
from benchpub.pages.charts.pairs import pairs_chart
from benchpub.pages.charts.readings import readings_chart
from benchpub.pages.charts.stages import stages_chart
from benchpub.pages.charts.standings import standings_chart
from benchpub.pages.charts.times import build_time_chart
from benchpub.pages.phrases import sentence
from benchpub.pages.tables import across_cohorts
from benchpub.pages.tables.breakdowns import breakdown_table
from benchpub.pages.tables.cells import Links
from benchpub.pages.tables.comparisons import comparisons_table, findings_table
from benchpub.pages.tables.matrix import matrix_tables
from benchpub.pages.tables.runs import (
    first_and_final_table,
    prompts_table,
    runs_table,
    stages_table,
    steps_table,
)
from benchpub.pages.tables.settings import settings_table
from benchpub.pages.tables.standings import paired_tests_table, standings_table
from benchpub.pages.tables.table import PageTable
from benchpub.pages.templating import Macros, components
from benchpub.study.output import Output

_show = Macros("prose.html")


class Subject(NamedTuple):
    """Says whose runs a table or chart shows, and the measure if the call names one."""

    group: Group
    measure: Measure | None = None

    @property
    def key(self) -> str:
        group, slug = self.group, paths.slug
        key = f"{slug(group.experiment.id)}/{'pool' if group.pool else 'cohort'}/{slug(group.key)}"
        return f"{key}/{slug(self.measure.id)}" if self.measure else key

    @property
    def standings(self) -> list[Standings]:
        return [found for found in self.group.standings if self.measure in (None, found.measure)]

    @property
    def measure_or_cost(self) -> Measure:
        return self.measure or self.group.cost


def subjects_of(group: Group) -> list[Subject]:
    """List every subject that a call on this group can name."""
    return [Subject(group, measure) for measure in (None, *named_measures(group).values())]


def _frontiers(subject: Subject) -> list[Chart | None]:
    group, measure = subject
    if measure and (measure.scoring or not group.scores):
        return [frontier_chart(group, measure, group.cost)]
    return [frontier_chart(group, score, subject.measure_or_cost) for score in group.scores.values()]


TABLES: Mapping[str, Callable[[Subject, Links], Sequence[PageTable | None]]] = {
    "settings": lambda of, links: [settings_table(of.group, links)],
    "runs": lambda of, links: [runs_table(of.group, links, ())],
    "findings": lambda of, _: [findings_table(of.group)],
    "comparisons": lambda of, links: [comparisons_table(of.group, of.measure_or_cost, links)],
    "checks": lambda of, links: [
        table for scoring in of.group.scorings for table in matrix_tables(of.group, scoring, links).values()
    ],
    "standings": lambda of, links: [
        standings_table(of.group, standings, links) for standings in of.standings
    ],
    "paired_tests": lambda of, _: [paired_tests_table(standings) for standings in of.standings],
    "breakdowns": lambda of, _: [
        breakdown_table(of.group, found)
        for found in of.group.breakdowns
        if of.measure in (None, found.measure)
    ],
    "first_and_final": lambda of, links: [first_and_final_table(of.group, links)],
    "steps": lambda of, links: [steps_table(of.group, links)],
    "stages": lambda of, links: [stages_table(of.group, links)],
    "prompts": lambda of, links: [prompts_table(of.group, links)],
    "pairs": lambda of, links: [
        across_cohorts.pairs_table(r, of.group.unit, links) for r in of.group.own_repeats
    ],
}
CHARTS: Mapping[str, Callable[[Subject], Sequence[Chart | None]]] = {
    "readings": lambda of: [readings_chart(of.group, of.measure_or_cost)],
    "frontier": _frontiers,
    "rates": lambda of: [standings_chart(standings) for standings in of.standings],
    "stages": lambda of: [stages_chart(of.group)],
    "build_time": lambda of: [build_time_chart(of.group)],
    "pairs": lambda of: [pairs_chart(repeats, of.group.unit) for repeats in of.group.own_repeats],
}
EMBEDS: Mapping[str, tuple[str, ...]] = {"table": tuple(TABLES), "chart": tuple(CHARTS)}


def embed(report: Report, kind: str, name: str, subject: Subject, page: str) -> tuple[str, list[Output]]:
    """Make a block for `page`, and the files that it links to. Both are empty if the group has none."""
    links = Links(page)
    blocks, outputs = (
        (_tables(name, subject, links), []) if kind == "table" else _charts(report, name, subject, links)
    )
    if not blocks:
        return "", []
    return _show.embed(kind, name, subject.key, [*blocks, _source(subject.group, links)]), outputs


def _tables(name: str, subject: Subject, links: Links) -> list[Markup]:
    tables = list(filter(None, TABLES[name](subject, links)))
    whole = links.to(paths.experiment_page(subject.group.experiment.id))
    return [
        components.caption(table.title) + (whole_table(table) or excerpt(table, whole)) for table in tables
    ]


def _charts(report: Report, name: str, subject: Subject, links: Links) -> tuple[list[Markup], list[Output]]:
    provenance = labels.Provenance.of(report.study.config, subject.group)
    charts = {
        f"charts/{subject.key}/{name}-{number}.svg": chart
        for number, chart in enumerate(filter(None, CHARTS[name](subject)), 1)
    }
    offered = [provenance.offer(chart, path, links.to(path)) for path, chart in charts.items()]
    return [figure for figure, _ in offered], [file for _, files in offered for file in files]


def _source(group: Group, links: Links) -> Markup:
    experiment, includes = group.experiment, labels.cost_includes(group)
    href = links.to(paths.experiment_page(experiment.id))
    source = _show.source(href, labels.experiment_title(experiment), group.name)
    return components.small_print(source, labels.pool_reason(group), includes and sentence(includes))
