"""Says who leads a leaderboard, by how much, and whether the lead is real."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchpub.method import display
from benchpub.method.comparing.standings import Standing, Standings
from benchpub.pages.phrases import NAMED_IN_A_LIST, clipped, interval_name, joined, listed
from benchpub.pages.tables.standings import interval_text
from benchpub.pages.views.leaderboard.boards import Board, Result, is_primary

MOST_HIGHLIGHTS = 5
LONGEST_NAME = 80


class Highlight(NamedTuple):
    label: str
    headline: str
    figure: str | None
    """A result that stands beside the headline."""
    detail: str
    verdict: str | None = None
    tone: str | None = None


def highlights_of(board: Board) -> list[Highlight]:
    """Describe the lead's first place. With no lead, describe each result's, or of many only the first's."""
    if board.lead:
        return list(_of_lead(board, board.lead)) if board.lead.standings.ranked[1:] else []
    contested = [result for result in board.results if is_primary(result) and result.standings.ranked[1:]]
    if contested[MOST_HIGHLIGHTS:]:
        return list(_of_lead(board, contested[0]))
    return [_in_brief(board, result) for result in contested]


def _of_lead(board: Board, lead: Result) -> Iterator[Highlight]:
    standings = lead.standings
    first, noun = standings.rows[0], _subject(board, lead)
    interval = None if standings.leaders[1:] else interval_text(first)
    yield _naming(
        board,
        f"{_superlative(standings)} {noun}",
        standings.leaders,
        interval and f"{interval_name([first.interval_kind])}: {interval}.",
    )
    contenders = [row for row in standings.ranked if row.best_rank == 1]
    evidence = _evidence(standings, len(contenders), board.noun)
    if standings.margin:
        second = clipped(board.name_of(standings.rows[1].summary), LONGEST_NAME)
        gap = first.value.unit.gap(standings.margin)
        yield Highlight(f"Margin over {second}", gap, None, evidence, *_verdict(standings))
    else:
        yield Highlight("Margin", "None", None, evidence, *_verdict(standings))
    priced = [row for row in contenders if row.summary.cost.complete]
    if standings.has_evidence and len({row.summary.cost.mean for row in priced}) > 1:
        least = min(row.summary.cost.mean or 0 for row in priced)
        cheapest = [row for row in priced if row.summary.cost.mean == least]
        among = "Only those with a full cost are compared." * (len(priced) < len(contenders))
        yield _naming(board, "Cheapest that may be first", cheapest, among)


def _subject(board: Board, result: Result) -> str:
    measure = result.standings.measure
    if result is not board.lead:
        return f"on {result.title}"
    if not result.group:
        return "overall"
    return (
        f"{measure.noun} on {result.title}" if measure.scoring and result.group.scorings[1:] else measure.noun
    )


def _in_brief(board: Board, result: Result) -> Highlight:
    standings = result.standings
    margin = f"Ahead by {standings.rows[0].value.unit.gap(standings.margin)}." if standings.margin else None
    verdict, tone = _verdict(standings)
    found = _naming(board, f"{_superlative(standings)} on {result.title}", standings.leaders, None)
    return found._replace(detail=joined([margin, found.detail]), verdict=verdict, tone=tone)


def _naming(board: Board, label: str, rows: Sequence[Standing], remark: str | None) -> Highlight:
    """Name some rows, with their own results and costs, and any runs that those leave out."""
    names = listed([clipped(board.name_of(row.summary), LONGEST_NAME) for row in rows], most=2)
    costed = any(row.summary.cost.n and row.value is not row.summary.cost.value for row in rows)
    costs = f"Cost: {_each([str(row.summary.cost) for row in rows])}." if costed else None
    partial = [row for row in rows if row.left_out.runs]
    notes = [f"{board.name_of(row.summary)}: " * (len(rows) > 1) + f"{row.left_out.note}." for row in partial]
    detail = joined([costs, remark, *notes[:NAMED_IN_A_LIST], _more_notes(len(notes))])
    return Highlight(label, names, _each([str(row.value) for row in rows]), detail)


def _each(figures: Sequence[str]) -> str:
    return listed(figures, most=2) if len(set(figures)) > 1 else figures[0]


def _more_notes(total: int) -> str | None:
    rest = total - NAMED_IN_A_LIST
    return f"The table gives the runs left out for {rest:,} more." if rest > 0 else None


def _superlative(standings: Standings) -> str:
    return "Best" if standings.leader_is_separated else standings.measure.extreme.capitalize()


def _verdict(standings: Standings) -> tuple[str, str | None]:
    if standings.leaders[1:]:
        return "Tie", None
    return ("Clear lead", "good") if standings.leader_is_separated else ("May be chance", "warn")


def _evidence(standings: Standings, contenders: int, noun: str) -> str:
    if not standings.has_evidence:
        return "These results have no interval, so no gap can be tested."
    if standings.leader_is_separated:
        return f"The data separate first place from every other ranked {noun}."
    return f"The data cannot rule out first place for {display.counted(contenders, noun)}."
