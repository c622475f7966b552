"""Settings ranked by score, and the paired tests between them."""

from markupsafe import Markup

from benchpub.method import display
from benchpub.method.comparisons import ALL_PAIRS_UP_TO
from benchpub.method.paired import PairedTest
from benchpub.method.standings import Standing, Standings
from benchpub.pages import cells
from benchpub.pages.cells import Links
from benchpub.pages.markup import aside, badge, joined, listed, say
from benchpub.pages.tables import Cell, Column, Table, count, figure, tabulate, text

FRONTIER = badge("Frontier", "accent")


def standings_table(standings: Standings, links: Links) -> Table | None:
    rows, rubric = standings.rows, standings.scoring.rubric
    costed = any(row.summary.mean is not None for row in rows)
    contested = sum(row.summary.complete for row in rows) > 1
    direction = "lower is better" if rubric.lower_is_better else None
    return tabulate(
        f"Standings on {rubric.name}",
        rows,
        Column("Setting", lambda row: _name(row, links, on_frontier=contested and row.on_frontier)),
        Column("Rank", lambda row: _rank(row) if len(rows) > 1 else None, True),
        Column(
            "Pass rate" if standings.is_pass_rate else "Score",
            lambda row: _score(standings, row),
            True,
            direction,
        ),
        Column("95% interval", interval_cell, True),
        Column("Tasks", lambda row: count(row.tasks), True),
        Column("Runs", lambda row: count(len(row.scores)), True),
        Column(
            "Mean cost", lambda row: _cost(row) if costed else None, True, cells.unit_of(rows[0].summary.unit)
        ),
    )


def standings_aside(standings: Standings) -> Markup:
    ranges = None
    if any(row.best_rank != row.worst_rank for row in standings.rows):
        basis = "paired tests on the same tasks" if standings.results else "the intervals"
        ranges = f"Under a rank stand the places that {basis} cannot rule out."
    unscored = listed([summary.name for summary in standings.unscored])
    return aside(
        ranges,
        "Intervals are Wilson's, over tasks and not trials."
        if any(r.interval for r in standings.rows)
        else None,
        unscored and say("Not ranked, for lack of a completed run scored on this rubric: {}.", unscored),
    )


def _name(row: Standing, links: Links, *, on_frontier: bool) -> Cell | None:
    summary = row.summary
    name = links.run(summary.counted[0], summary.name) if len(summary.counted) == 1 else summary.name
    return text(joined([name, FRONTIER if on_frontier else None]))


def _rank(row: Standing) -> Cell:
    span = f"{row.best_rank:,}\xa0to\xa0{row.worst_rank:,}" if row.best_rank != row.worst_rank else None
    return figure(f"{row.rank:,}", row.rank, span)


def _score(standings: Standings, row: Standing) -> Cell:
    remarks = ["reported total"] if row.reported else []
    if len(row.summary.counted) == 1:
        remarks = cells.score_remarks(row.summary.counted[0].finals[standings.scoring.rubric.id])
    return figure(standings.show(row), row.score, ", ".join(remarks))


def interval_text(row: Standing) -> str | None:
    return row.interval and " to ".join(map(display.percent, row.interval))


def interval_cell(row: Standing) -> Cell | None:
    return row.interval and figure(interval_text(row) or "", row.interval[0])


def _cost(row: Standing) -> Cell:
    reported = cells.reported_cost(row.summary.counted[0]) if len(row.summary.counted) == 1 else None
    return cells.with_remark(cells.mean_cell(row.summary), reported)


def paired_tests_table(standings: Standings) -> Table | None:
    names = {row.summary: text(row.summary.name) for row in standings.rows}
    return tabulate(
        f"Paired tests on {standings.scoring.rubric.name}",
        standings.paired_tests(),
        Column("Ahead", lambda pair: names[pair[0].summary]),
        Column("Behind", lambda pair: names[pair[1].summary]),
        Column("Tasks won", lambda pair: count(pair[2].wins), True),
        Column("Tasks lost", lambda pair: count(pair[2].losses), True),
        Column("Exact test", lambda pair: figure(display.p_value(pair[2].p_value), pair[2].p_value), True),
        Column("Result", lambda pair: _result(pair[2])),
    )


def _result(test: PairedTest) -> Cell | None:
    return text("Separated" if test.separates else "Cannot be separated")


def paired_tests_aside(standings: Standings) -> Markup:
    return aside(
        "A two-sided sign test on tasks where the two differ, at 5%, not adjusted for the number of pairs.",
        "With so many settings, only neighbours in rank are listed."
        * (len(standings.rows) > ALL_PAIRS_UP_TO),
    )
