"""Writes a leaderboard into a page: its highlights, its controls, its first rows, and how to read it."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from benchpub.method import display
from benchpub.method.comparing.groups import Group
from benchpub.method.report import Report
from benchpub.pages import labels, paths
from benchpub.pages.builder import PageBuilder, rows_that_fit
from benchpub.pages.phrases import capitalised, interval_name, joined, listed, sentence
from benchpub.pages.tables.cells import Links
from benchpub.pages.tables.side_by_side import absent_table
from benchpub.pages.tables.standings import (
    has_rank_ranges,
    paired_tests_aside,
    paired_tests_table,
    standings_caveats,
)
from benchpub.pages.tables.table import PageTable, rows_of
from benchpub.pages.templating import Macros, components, concatenated, single_quoted
from benchpub.pages.views.leaderboard.boards import (
    FIRST_ANCHOR,
    MOST_COLUMNS_SHOWN,
    Board,
    Result,
    boards_of,
    is_primary,
)
from benchpub.pages.views.leaderboard.column import BoardColumn
from benchpub.pages.views.leaderboard.facts import fact_columns, model_of, name_column
from benchpub.pages.views.leaderboard.filters import choices_of, cost_limits
from benchpub.pages.views.leaderboard.highlights import highlights_of
from benchpub.pages.views.leaderboard.plots import plots_of
from benchpub.pages.views.leaderboard.results import result_columns
from benchpub.pages.views.leaderboard.script_data import CellStore, column_data, column_heading, plot_data

SCRIPTS = ("leaderboard_plot.js", "leaderboard.js")
ROOM_FOR_ROWS = 90_000
"""In bytes, for all the boards of a page."""
CELLS_AT_ONCE = 800
"""A browser lays out this many well within 100 ms."""
FEWEST_ROWS, MOST_ROWS = 20, 200
MOST_BOARDS = 4
WIDE_FROM_COLUMNS = 9
_EVERY_SCORE = {
    "direction unknown": "The study does not say which way is better.",
    "as reported": "Scores are as their source reported them.",
    "from reported totals": "Scores come from the totals that their source reported.",
    "structure only": "Every score covers structure only.",
}

_show = Macros("leaderboard.html")


def write_leaderboards(builder: PageBuilder, report: Report) -> None:
    boards = boards_of(report)[:MOST_BOARDS]
    for board in boards:
        first = board is boards[0]
        with builder.section(
            board.title if boards[1:] else "Leaderboard", FIRST_ANCHOR if first else f"bp-{board.id}"
        ):
            _write_table(
                builder, report, board, "" if first else f"{board.id}.", ROOM_FOR_ROWS // len(boards)
            )
            _write_asides(builder, report, board)
    if rest := [board.title for board in boards_of(report)[MOST_BOARDS:]]:
        builder.add(components.small_print(f"There is no room here for the leaderboards of {listed(rest)}."))


def _columns(report: Report, board: Board) -> list[BoardColumn]:
    config = report.study.config
    published = [name for name in config.further_columns("runs") if name not in config.setting]
    found = [name_column(board), *result_columns(board), *fact_columns(board, published)]
    # The name and the cost stand beside that many results.
    beyond = {column.key for column in [c for c in found if c.shown][MOST_COLUMNS_SHOWN + 2 :]}
    return [column._replace(shown=False) if column.key in beyond else column for column in found]


def _write_table(builder: PageBuilder, report: Report, board: Board, prefix: str, room: int) -> None:
    """Write the table as it opens, and the script that holds all of it. `prefix` starts its address keys."""
    columns, store = _columns(report, board), CellStore()
    order = board.ordered_by and board.ordered_by.key
    shown = [column.ranks for column in columns if column.key == order and column.ranks]
    shown += [column for column in columns if column.shown]
    numbers, packed = list(map(store.numbers_of, shown)), [column_data(column, store) for column in columns]
    html = store.rendered()
    table = PageTable(
        f"Leaderboard: {board.title}",
        concatenated(list(map(column_heading, shown))),
        rows_of([list(map(html.__getitem__, column)) for column in numbers]),
        sortable=False,
    )
    about = _about(report, board)
    step = min(max(CELLS_AT_ONCE // len(shown), FEWEST_ROWS), MOST_ROWS)
    fitting = rows_that_fit(table, step, room)
    choices, limits, plots = choices_of(board), list(cost_limits(board)), plots_of(board)
    data = {
        "prefix": prefix,
        "order": order,
        "step": step,
        "html": list(map(single_quoted, html)),
        "columns": packed,
        "texts": [[summary.name, model_of(summary).provider or ""] for summary in board.rows],
        "choices": {choice.name: {"options": choice.options, "values": choice.values} for choice in choices},
        "limits": {limit.name: limit.values for limit in limits},
        "plots": list(map(plot_data, plots)),
        "noun": board.noun,
        "file": f"{paths.slug(board.id)}-leaderboard.csv",
    }
    categories = list(dict.fromkeys(column.category for column in columns if column.category))
    builder.use_scripts(*SCRIPTS)
    builder.add(
        _show.board(
            about=about,
            highlights=highlights_of(board),
            controls=_show.controls(board.noun, choices, categories, limits, plots, columns[1:]),
            table=table.html(table.rows[:fitting]),
            script=builder.data_script("data", data),
            whole=builder.spill(table._replace(key=about)) if fitting < len(table.rows) else None,
            shown=f"{fitting:,}",
            total=display.counted(len(table.rows), board.noun),
            wide=len(shown) >= WIDE_FROM_COLUMNS,
        )
    )


def _about(report: Report, board: Board) -> str:
    """Say what is measured, which way is better, and over what."""
    rows = display.counted(len(board.rows), board.noun) + f", each with {board.shared}," * bool(board.shared)
    where = _where(board)
    caveat = sentence(labels.SUCCESSES_ONLY) if report.study.config.successes_only else None
    if board.lead:
        direction = board.lead.standings.measure.direction
        own = f"; {direction}" * (direction not in board.shared_notes)
        opening = sentence(f"{rows} by {_measured(report, board, board.lead)}{own}")
        return joined([opening, _shared_notes(board), where, caveat])
    measures = sum(map(is_primary, board.results))
    size = (len(board.groups), "experiment") if board.spans_experiments else (measures, "measure")
    order = (
        board.ordered_by and f"No rank spans them, so the table opens in order of “{board.ordered_by.title}”."
    )
    return joined([f"{rows} on {display.counted(*size)}.", order, _shared_notes(board), where, caveat])


def _measured(report: Report, board: Board, lead: Result) -> str:
    if not lead.group:
        return f"their mean over {listed([group.experiment.name for group in board.groups])}"
    measure, experiment = lead.standings.measure, lead.group.experiment
    size, *others = {row.value.tasks for row in lead.standings.rows}
    return joined(
        [
            measure.noun if lead.title == measure.quantity else f"“{lead.title}”",
            measure.unit_heading and f"({measure.unit_heading})",
            f"on {display.counted(size, 'task')}" if size and not others else None,
            f"in {experiment.name}" if experiment.title or report.measured[1:] else None,
        ]
    )


def _shared_notes(board: Board) -> str:
    """Write as sentences what the headings of the scores have in common."""
    return joined(
        f"On every score, {note}." if note.endswith("better") else _EVERY_SCORE[note]
        for note in board.shared_notes
    )


def _where(board: Board) -> str | None:
    if board.spans_experiments:
        return board.distinction and capitalised(sentence(board.distinction))
    group = board.groups[0]
    named = group.one_of_several or group.round or group.pool
    kind = "Cohort: " * (not group.pool and not group.distinction)
    return sentence(kind + group.name) if named else None


def _write_asides(builder: PageBuilder, report: Report, board: Board) -> None:
    builder.add(components.small_print(*dict.fromkeys(_how_to_read(board))), *dict.fromkeys(_notes(board)))
    with builder.section("Not in this round", "absent"):
        absent = {g.experiment.name: report.experiments[g.experiment.id].absent_from(g) for g in board.groups}
        builder.table(absent_table(absent, Links(builder.path)))
    if board.suite and (overall := board.suite.standings):
        with builder.section("Tests of pairs", "paired-tests", folded=True):
            builder.table(paired_tests_table(overall), paired_tests_aside(overall))


def _how_to_read(board: Board) -> Iterator[str | None]:
    if any(has_rank_ranges(result.standings) for result in board.results):
        yield "Beside a rank are the places that the data cannot rule out, allowing for every pair."
    if board.lead and board.lead.standings.has_intervals:
        name = interval_name(board.lead.standings.interval_kinds)
        yield f"Under each leading result is its {name[0].lower()}{name[1:]}."
    if any(r.standings.measure.directed and board.is_score(r) for r in board.results[1:]):
        yield "A stronger shade is a higher place in its column, and bold marks the first."
    if sum(map(board.opens_with, board.results)) > MOST_COLUMNS_SHOWN:
        yield "Not every result fits. The others are under “Columns”, and on the experiments’ pages."
    if board.suite:
        yield "The overall figure weighs the experiments equally, and needs a result in each."
        yield sentence(board.suite.spec.reason)
    for result in filter(is_primary, board.results):
        yield from standings_caveats(result.standings)
    yield from _cost_notes(board.groups)
    if len(board.groups) > 1:
        several = [g for g in board.groups if g.experiment.cohorts[1:] or g.pool]
        yield from (f"{group.experiment.name} shows {group.name}." for group in several)


def _cost_notes(groups: Sequence[Group]) -> Iterator[str]:
    if any(summary.cost.n > 1 for group in groups for summary in group.settings):
        yield "Where there are several runs, a result and its cost are their means."
    for group in groups:
        if group.has_costs and group.cost_includes:
            where = f" in {group.experiment.name}" * (len(groups) > 1)
            yield sentence(f"Cost{where} includes: {group.cost_includes}")


def _notes(board: Board) -> Iterator[Markup]:
    yield from map(labels.pool_note, board.groups)
    mixed = [group for group in board.groups if group.mixed_versions]
    if mixed and board.spans_experiments:
        kinds = dict.fromkeys(name.removesuffix(" hash") for group in mixed for name in group.mixed_versions)
        yield components.note(
            f"In {listed([group.experiment.name for group in mixed])},",
            f"the runs differ in their {' or '.join(kinds)} versions. Each experiment’s page says how.",
            lead="Mixed versions.",
        )
    else:
        yield from map(labels.versions_note, mixed)
