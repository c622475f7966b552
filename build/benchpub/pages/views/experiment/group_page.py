"""Holds what all the sections of one cohort or pool need."""

from collections.abc import Sequence
from dataclasses import dataclass

from benchpub.method.comparing.groups import Group
from benchpub.method.comparing.standings import Standings
from benchpub.method.measures.measure import Measure
from benchpub.method.report import ExperimentReport, Report
from benchpub.method.scoring.score import Scoring
from benchpub.pages import labels
from benchpub.pages.builder import PageBuilder
from benchpub.pages.charts import Chart
from benchpub.pages.tables.cells import Links
from benchpub.pages.views.leaderboard.boards import leaderboard_link
from benchpub.study.config import StudyConfig

MOST_RUBRICS = 6


@dataclass(frozen=True)
class GroupPage:
    """Holds a group with the page that its sections go into."""

    builder: PageBuilder
    group: Group
    report: Report
    experiment: ExperimentReport
    brief: bool = False
    """Whether to fold all but the answer, as for a cohort that shares the page with the leading one."""

    @property
    def config(self) -> StudyConfig:
        return self.report.study.config

    @property
    def links(self) -> Links:
        return Links(self.builder.path)

    @property
    def leading(self) -> Standings | None:
        """Give the standings that the group opens on."""
        main = self.group.main_standings
        return main if main and main.rows[1:] and self.group.is_ranked else None

    @property
    def scorings_here(self) -> Sequence[Scoring]:
        """List the rubrics that this page shows. Of many it shows the main one, and the others get pages."""
        scorings, main = self.group.scorings, self.group.main_standings
        return scorings if len(scorings) <= MOST_RUBRICS else [(main and main.measure.scoring) or scorings[0]]

    def on_leaderboard(self, sorted_by: Measure | None = None) -> str | None:
        link = leaderboard_link(self.report, self.group, sorted_by)
        return link and self.links.to(link)

    def of_rubric(self, title: str, scoring: Scoring) -> tuple[str, str]:
        """Give the title and the name of a section on one rubric."""
        if len(self.group.scorings) == 1:
            return title, title.lower()
        return f"{title}: {scoring.rubric.name}", f"{title.lower()}-{scoring.rubric.id}"

    def chart(self, chart: Chart | None, name: str) -> None:
        self.builder.chart(chart, name, labels.Provenance.of(self.config, self.group))
