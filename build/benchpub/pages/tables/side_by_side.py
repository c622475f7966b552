"""Tabulates settings against several standings at once: measures, experiments or rounds."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from benchpub.method.comparing.groups import Group
from benchpub.method.comparing.standings import Standing, Standings
from benchpub.method.measures.summaries import Summary, noun_for
from benchpub.pages.phrases import joined
from benchpub.pages.tables import cells
from benchpub.pages.tables.cells import Links
from benchpub.pages.tables.standings import interval_text, rank_cell
from benchpub.pages.tables.table import Cell, Column, PageTable, numeric, tabulate, text
from benchpub.study.experiment import Round

NOT_RUN = Cell("not run", certainty="bp-unknown")
MOST_COLUMNS = 60


class Side(NamedTuple):
    """Holds one column of results."""

    title: str
    standings: Standings
    note: str | None = None


def side_by_side_table(
    title: str, sides: Sequence[Side], *, ranked: bool = False, first: int | None = None
) -> PageTable | None:
    """Give each side a column, and each setting a row. If `ranked`, the first side's ranks are shown."""
    summaries = dict.fromkeys(row.summary for side in sides for row in side.standings.rows)
    settings = {summary.setting: summary.name for summary in summaries}
    # Where no side leads, any order by results would crown someone.
    order = list(settings) if ranked else sorted(settings, key=lambda setting: settings[setting].casefold())
    leading = sides[0].standings

    def rank(setting: str | None) -> Cell | None:
        row = leading.row_of(setting) if ranked else None
        return rank_cell(leading, row) if row else None

    def column(side: Side) -> Column[str | None]:
        standings, leads = side.standings, ranked and side is sides[0]

        def cell(setting: str | None) -> Cell | None:
            row = standings.row_of(setting)
            return row and cells.with_remark(
                cells.value_cell(row.value), interval_text(row) if leads else None
            )

        return numeric(
            side.title, cell, joined([side.note, cells.measure_note(standings.measure)], ", "), NOT_RUN
        )

    noun = noun_for(summaries)
    name: Column[str | None] = Column(noun.capitalize(), lambda setting: text(settings[setting]))
    return tabulate(
        title, order, name, numeric("Rank", rank), *map(column, sides[:MOST_COLUMNS]), first=first
    )


def kept_apart(groups: Sequence[Group], lead: Group) -> list[tuple[Group, Standing]]:
    """List by name the results of a cohort's parts, the leading one too, if the cohort has several."""
    main = lead.main_standings
    parts = [
        (group, standings)
        for group in groups
        if main and not lead.pool and (group.declared_id, group.round) == (lead.declared_id, lead.round)
        if not group.superseded and (standings := group.standings_like(main.measure))
    ]
    found = [(group, row) for group, standings in parts for row in standings.rows] if parts[1:] else []
    return sorted(found, key=lambda result: result[1].summary.name.casefold())


def kept_apart_table(results: Sequence[tuple[Group, Standing]]) -> PageTable | None:
    return tabulate(
        "Results that were not measured alike",
        results,
        Column(
            noun_for(row.summary for _, row in results).capitalize(),
            lambda result: text(result[1].summary.name),
        ),
        numeric("Result", lambda result: cells.value_cell(result[1].value)),
        Column("Measured with", lambda result: text(", ".join(result[0].conditions))),
    )


def round_side(group: Group, standings: Standings) -> Side:
    assert group.round
    return Side(group.round.id, standings, _day_of(group.round))


def _day_of(found: Round) -> str | None:
    """Give a round's date, unless its name already holds the year and so dates it."""
    return str(found.date) if found.date and str(found.date.year) not in found.id else None


def absent_table(absent: Mapping[str, Sequence[tuple[Group, Standing]]], links: Links) -> PageTable | None:
    """Tabulate the last results of the settings that a round lacks, with a column for each title given."""
    summaries = {row.summary.setting: row.summary for found in absent.values() for _, row in found}

    def column(title: str, found: Sequence[tuple[Group, Standing]]) -> Column[Summary]:
        rounds = {_when(*last) for last in found}
        shared = rounds.pop() if len(rounds) == 1 else None
        made = {
            row.summary.setting: cells.with_remark(
                cells.value_cell(row.value), None if shared else _when(g, row)
            )
            for g, row in found
        }
        return numeric(title, lambda summary: made.get(summary.setting), shared)

    return tabulate(
        "Last results from earlier rounds",
        sorted(summaries.values(), key=lambda summary: summary.name.casefold()),
        Column(noun_for(summaries.values()).capitalize(), lambda s: text(s.name, href=links.to_model(s))),
        *(column(title, found) for title, found in absent.items() if found),
    )


def _when(group: Group, row: Standing) -> str:
    assert group.round
    return joined([f"round {group.round.id}", str(row.date) if row.date else _day_of(group.round)], ", ")
