"""Chooses the leaderboards of a report, and the standings that each one sets side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import urlencode

from benchpub.method.comparing.groups import Group
from benchpub.method.comparing.standings import Standings
from benchpub.method.comparing.suites import SuiteReport
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.summaries import Summary, noun_for
from benchpub.method.report import Report
from benchpub.method.runs import SETTING_SEPARATOR
from benchpub.pages import paths
from benchpub.pages.phrases import shared_ending
from benchpub.pages.tables.cells import reported_note

MOST_COLUMNS_SHOWN = 60
FIRST_ANCHOR = "bp-leaderboard"


class Result(NamedTuple):
    """Holds the standings that fill one column."""

    key: str
    """Its name in a page's address."""
    title: str
    standings: Standings
    group: Group | None
    """None for a suite's overall figure."""

    @property
    def caveats(self) -> list[str]:
        scoring = self.standings.measure.scoring
        structural = bool(scoring and scoring.rubric.structural)
        return list(filter(None, ["structure only" * structural, reported_note(self.standings)]))


@dataclass(frozen=True, eq=False)
class Board:
    id: str
    title: str
    groups: Sequence[Group]
    """The leading group of each experiment that it covers."""
    suite: SuiteReport | None = None

    @property
    def spans_experiments(self) -> bool:
        return len(self.groups) > 1

    def key_of(self, group: Group, measure: Measure) -> str:
        return f"{group.experiment.id}/{measure.id}" if self.spans_experiments else measure.id

    def title_of(self, group: Group, measure: Measure) -> str:
        name = measure_name(measure)
        if not self.spans_experiments:
            return name
        leads = group.main_standings and measure is group.main_standings.measure
        return group.experiment.name if leads else f"{name} in {group.experiment.name}"

    @cached_property
    def results(self) -> list[Result]:
        """List every column of standings, starting with those that the board is about."""
        found = [
            Result(self.key_of(group, s.measure), self.title_of(group, s.measure), s, group)
            for group in self.groups
            for s in group.standings
        ]
        found.sort(key=lambda result: not is_primary(result))
        if self.suite and self.suite.standings:
            found.insert(0, Result(f"suite:{self.suite.spec.id}", "Overall", self.suite.standings, None))
        return found

    @cached_property
    def lead(self) -> Result | None:
        """Give the result that speaks for the whole board, if the method has one."""
        first = self.results[0]
        leads = not first.group or (not self.spans_experiments and first.group.main_standings)
        return first if leads else None

    @cached_property
    def ordered_by(self) -> Result | None:
        """Give the result whose ranks the board opens with. Without any ranks, rows go by name."""
        candidates = [self.lead] if self.lead else self.results
        return next((result for result in candidates if result.standings.ranked), None)

    @cached_property
    def rows(self) -> list[Summary]:
        """List each setting once, in the order in which the board opens."""
        found = {s.setting: s for group in reversed(self.groups) for s in group.settings}
        first = self.ordered_by.standings.rows if self.ordered_by else ()
        placed = [found.pop(row.summary.setting) for row in first]
        return placed + sorted(found.values(), key=lambda summary: (summary.name.casefold(), summary.name))

    @cached_property
    def settings(self) -> list[str | None]:
        return [summary.setting for summary in self.rows]

    @cached_property
    def noun(self) -> str:
        only_models = self.shared and all(self.name_of(s) == s.runs[0].model_name for s in self.rows)
        return "model" if only_models else noun_for(self.rows)

    @cached_property
    def shared(self) -> str:
        """Give the part that ends every row's name, such as an agent. The board says it once."""
        return shared_ending([summary.name for summary in self.rows])

    def name_of(self, summary: Summary) -> str:
        return summary.name.removesuffix(SETTING_SEPARATOR + self.shared)

    def opens_with(self, result: Result) -> bool:
        """Tell whether a result's column is shown before a reader chooses any."""
        return is_primary(result) or not self.spans_experiments

    def is_score(self, result: Result) -> bool:
        """Tell whether the board is about a result, as it is not about the latency beside a score."""
        return is_primary(result) or (self.opens_with(result) and bool(result.standings.measure.scoring))

    @cached_property
    def shared_notes(self) -> list[str]:
        """List the caveats of every score and, with many, their direction. The board says these once."""
        scores = list(filter(self.is_score, self.results))
        notes = [[r.standings.measure.direction] * bool(scores[2:]) + r.caveats for r in scores]
        return [note for note in notes[0] if all(note in own for own in notes)]

    @cached_property
    def distinction(self) -> str | None:
        """Give the round or the conditions that all its groups share. The board says these once too."""
        own, *others = {group.distinction for group in self.groups}
        return None if others else own


def measure_name(measure: Measure) -> str:
    return measure.quantity if measure.scoring and measure.scoring.rubric.is_unnamed else measure.title


def is_primary(result: Result) -> bool:
    """Tell whether a result leads its experiment, or is one of several of which none leads."""
    main = result.group.main_standings if result.group else None
    return main is None or main is result.standings


@lru_cache(maxsize=1)
def boards_of(report: Report) -> list[Board]:
    return list(_boards(report))


def leaderboard_link(report: Report, group: Group, sorted_by: Measure | None = None) -> str | None:
    """Link from the site's root to the first leaderboard, if it opens with all of this group's results."""
    board = next(iter(boards_of(report)), None)
    if not board or list(board.groups) != [group] or len(board.results) > MOST_COLUMNS_SHOWN:
        return None
    view = f"?{urlencode({'sort': board.key_of(group, sorted_by)})}" if sorted_by else ""
    return f"{paths.OVERVIEW}{view}#{FIRST_ANCHOR}"


def _boards(report: Report) -> Iterator[Board]:
    """Yield a board for each suite, and then one for the experiments, unless a suite has shown them all."""
    leading = (experiment.headline.group for experiment in report.measured if experiment.headline)
    groups = [group for group in leading if group.standings and not group.gated and not group.superseded]
    shown: set[Group] = set()
    for suite in report.suites.values():
        parts = [part.group for part in suite.parts]
        if suite.standings:
            shown.update(parts)
            yield Board(f"suite-{suite.spec.id}", suite.spec.name, parts, suite)
    if shown.issuperset(groups):
        return
    settings = [summary.setting for group in groups for summary in group.settings]
    if 1 < len(set(settings)) < len(settings):
        yield Board("side-by-side", "Side by side", groups)
    else:
        apart = (group for group in groups if group not in shown and group.is_ranked)
        yield from (Board(f"experiment-{g.experiment.id}", g.experiment.name, [g]) for g in apart)
