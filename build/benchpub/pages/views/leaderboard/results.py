"""Makes a leaderboard's columns of results: scores, ranks, categories, costs and other measures."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from benchpub.method import display
from benchpub.method.comparing.groups import Group
from benchpub.method.comparing.standings import Standing, Standings
from benchpub.method.exact import nearest_float
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.summaries import Summary, left_out_of
from benchpub.method.measures.value import Value
from benchpub.pages.phrases import joined
from benchpub.pages.tables import cells
from benchpub.pages.tables.side_by_side import NOT_RUN
from benchpub.pages.tables.standings import places_of
from benchpub.pages.tables.table import NOTHING, REPORTED, UNKNOWN, Cell
from benchpub.pages.views.leaderboard.boards import Board, Result, is_primary, measure_name
from benchpub.pages.views.leaderboard.column import Bar, BoardCell, BoardColumn, Datum, board_cell

SHADES = 5
FEW_CATEGORIES = 6
MOST_CATEGORY_COLUMNS = 200
FEW_EXPERIMENTS = 3
INCOMPLETE = Cell("incomplete", certainty="bp-unknown")
NO_RESULT = Cell("no result", certainty="bp-unknown")
FURTHER_MEASURES = ("input_tokens", "output_tokens", "build_time")
"""Readers can choose these wherever they were recorded, even if the author did not declare them."""


def result_columns(board: Board) -> list[BoardColumn]:
    """List the columns in the order of the page. A lone experiment's cost stands right after its lead."""
    results = [_result_column(board, result) for result in board.results]
    costs = [column for group in board.groups for column in _cost_columns(board, group)]
    further = [column for group in board.groups for column in _further_columns(board, group)]
    before = 1 if board.lead and not board.spans_experiments else sum(map(is_primary, board.results))
    categories = list(_category_columns(board))[:MOST_CATEGORY_COLUMNS]
    return [*results[:before], *costs, *results[before:], *categories, *further]


def further_measures(group: Group) -> list[Measure]:
    return [m for m in group.recorded if m.id in FURTHER_MEASURES and m not in group.featured]


def costs_in(board: Board, group: Group) -> list[Value | None]:
    """Give each row's cost, on the basis of the score that the group leads with."""
    standings = group.main_standings or group.standings[0]
    summaries = {s.setting: s for s in (*group.settings, *(row.summary for row in standings.rows))}
    return [summaries[s.setting].cost.value if s.setting in summaries else None for s in board.rows]


def _measure_column(
    key: str, title: str, measure: Measure, values: Sequence[Value | None], *notes: str | None
) -> BoardColumn:
    """Make the column of any measure, but for its cells."""
    unit = "0 to 1" if measure.unit.style == "rate" else measure.unit.name
    limited = {at: value for at, value in enumerate(values) if value and value.is_limited}
    limits: list[Datum] = [None] * len(values)
    for at, value in limited.items():
        limits[at] = joined(["at least" * value.at_least, value.limits], ", ")
    return BoardColumn(
        key,
        title,
        cells.measure_note(measure, *notes),
        (),
        [None if value is None or value.number is None else nearest_float(value.number) for value in values],
        f"{title} ({joined([unit, *notes, measure.bound, measure.direction], ', ')})",
        {f"{title}: limits": limits},
        [at for at, value in limited.items() if value.number is not None and not value.complete],
        descending=measure.sign < 0,
    )


def _result_column(board: Board, result: Result) -> BoardColumn:
    standings, group = result.standings, result.group
    measure, rows = standings.measure, standings.rows_of(board.settings)
    maximum = _common_maximum(standings)
    names_experiment = group and board.spans_experiments and standings is group.main_standings
    notes = [
        measure_name(measure) if names_experiment and measure_name(measure) != result.title else None,
        group.distinction if group and board.spans_experiments else None,
        *result.caveats,
    ]
    column = _measure_column(result.key, result.title, measure, [row and row.value for row in rows], *notes)
    said = [board.distinction, *(board.shared_notes if board.is_score(result) else ())]
    about = [measure.unit_heading, maximum and f"out of {maximum}", *notes, measure.bound, measure.direction]
    intervals = [row.value.interval if row and row.interval_kind else None for row in rows]
    details: dict[str, Sequence[Datum]] = {
        f"{result.title}: 95% interval from": [ends and ends[0] for ends in intervals],
        f"{result.title}: 95% interval to": [ends and ends[1] for ends in intervals],
        f"{result.title}: runs left out": [
            row.left_out.note if row and row.left_out.runs else None for row in rows
        ],
    }
    return column._replace(
        note=joined([note for note in about if note not in said], ", "),
        cells=_result_cells(board, result, rows, maximum),
        details={**details, **column.details},
        shown=board.opens_with(result),
        ranks=_rank_column(board, result, rows) if standings.ranked else None,
    )


def _result_cells(
    board: Board, result: Result, rows: Sequence[Standing | None], maximum: str | None
) -> list[BoardCell]:
    standings, group, leads = result.standings, result.group, result is board.lead
    shaded = is_primary(result) or bool(standings.measure.scoring) or not _has_scores(board)
    blanks = {s.setting: _no_result(board, s) if shaded else UNKNOWN for s in standings.unmeasured}
    absent = INCOMPLETE if not group else NOT_RUN
    shades, bar = _shades(standings) if shaded else {}, _bar_maker(standings) if leads else None
    priced = group and group.has_costs and is_primary(result) and not _few_costs(board)
    mixed = not standings.reported
    made = []
    for setting, row in zip(board.settings, rows, strict=True):
        if not row:
            made.append(board_cell(blanks.get(setting, absent)))
            continue
        cell, classes, drawn = cells.value_cell(row.value), shades.get(setting, ""), None
        if leads or priced or row.left_out.runs or (mixed and row.value.reported):
            remarks = [
                row.value.span if leads and row.interval_kind else None,
                f"for {row.summary.cost}" if priced and row.summary.cost.n else None,
                REPORTED if mixed and row.value.reported else None,
                _left_out_note(board, row),
            ]
            cell = cells.with_remark(cell, joined(remarks, "; "))
        if maximum:
            cell = cell._replace(content=cell.content.removesuffix(f" of {maximum}"))
        if bar:
            drawn = bar(row)
            classes = joined(["bp-lead", None if drawn else classes])
        made.append(board_cell(cell, classes, drawn))
    return made


def _no_result(board: Board, summary: Summary) -> Cell:
    """Tell a setting whose runs gave no result from one that never ran."""
    note = None if summary.completed else left_out_of(summary.runs, ()).note
    return cells.with_remark(NO_RESULT, note * board.spans_experiments) if note else NOT_RUN


def _common_maximum(standings: Standings) -> str | None:
    """Give the number that every value is out of, which the heading then says for them all."""
    # Rows share their units, and a unit's exact maximum is slow to hash.
    unit, *others = set({id(row.value.unit): row.value.unit for row in standings.rows}.values())
    return display.number(unit.maximum) if unit.maximum and not unit.in_percent and not others else None


def _few_costs(board: Board) -> bool:
    """Tell whether each cost has room for a column. If not, it stands under its score."""
    return sum(group.has_costs for group in board.groups) <= FEW_EXPERIMENTS


def _has_scores(board: Board) -> bool:
    return any(group.scores for group in board.groups)


def _left_out_note(board: Board, row: Standing) -> str | None:
    """Say which runs a cell leaves out, unless the row's name already does."""
    if not row.left_out.runs:
        return None
    first = board.lead and board.lead.standings.row_of(row.summary.setting)
    return None if first and first.left_out.note == row.left_out.note else row.left_out.note


def _rank_column(board: Board, result: Result, rows: Sequence[Standing | None]) -> BoardColumn:
    standings, title = result.standings, f"Rank on {result.title}"
    ranks, has_evidence = [row and row.rank for row in rows], standings.has_evidence
    sharing, leads = Counter(ranks), result is board.lead

    def cell(row: Standing | None) -> BoardCell:
        if not (row and row.rank):
            return board_cell(NOTHING, "bp-rank")
        places = places_of(standings, row) if has_evidence else None
        return _rank_cell(row.rank, places, sharing[row.rank] > 1, leads)

    ranges: dict[str, Sequence[Datum]] = {}
    if has_evidence:
        ranges[f"{title}: at best"] = [row and row.best_rank for row in rows]
        ranges[f"{title}: at worst"] = [row and row.worst_rank for row in rows]
    return BoardColumn(
        result.key, "Rank" if leads else title, None, list(map(cell, rows)), ranks, title, ranges
    )


@lru_cache(maxsize=1 << 14)
def _rank_cell(rank: int, places: str | None, tied: bool, leads: bool) -> BoardCell:
    classes = "bp-rank bp-first" if rank == 1 and leads else "bp-rank"
    return BoardCell(f"{rank:,}", joined(["tied" * tied, places], ", "), classes)


def _shades(standings: Standings) -> dict[str | None, str]:
    """Shade each setting's value by its place in the column, so that no outlier flattens the shades."""
    known = standings.ranked or [row for row in standings.rows if row.value.complete]
    if not standings.measure.directed or not known or known[0].mean == known[-1].mean:
        return {}
    shades, classes, above = {}, "", None
    for place, row in enumerate(known):
        if (ratio := row.mean.as_integer_ratio()) != above:
            classes, above = _shade_classes(place, len(known)), ratio
        shades[row.summary.setting] = classes
    return shades


@lru_cache(maxsize=1 << 14)
def _shade_classes(place: int, places: int) -> str:
    # Squared, so that the first rows, which most readers see, get most of the shades.
    level = round((1 - place / (places - 1)) ** 2 * SHADES)
    return f"bp-shade-{level}" if place else f"bp-shade-{SHADES} bp-top"


def _bar_maker(standings: Standings) -> Callable[[Standing], Bar | None]:
    """Make the function that places a row's bar. A bar starts at zero, and a longer one is better."""
    if standings.measure.better != "higher" or min(row.mean for row in standings.rows) < 0:
        return lambda _: None
    top = max(row.bounds[1] for row in standings.rows) or 1

    def bar(row: Standing) -> Bar | None:
        at, low, high = (round(max(end, 0) / top * 100, 1) for end in (float(row.mean), *row.bounds))
        return Bar(at, low, high) if row.interval_kind else Bar(at, None, None)

    return bar


def _plain_cells(values: Sequence[Value | None]) -> list[BoardCell]:
    return [
        board_cell(NOT_RUN if not value else UNKNOWN if value.number is None else cells.value_cell(value))
        for value in values
    ]


def _cost_columns(board: Board, group: Group) -> Iterator[BoardColumn]:
    if group.has_costs and not group.standings_on(group.measures["cost"]):
        values, cost = costs_in(board, group), group.measures["cost"]
        column = _measure_column(board.key_of(group, cost), board.title_of(group, cost), cost, values)
        yield column._replace(cells=_plain_cells(values), shown=_few_costs(board))


def _further_columns(board: Board, group: Group) -> Iterator[BoardColumn]:
    own = {summary.setting: summary for summary in group.settings}
    for measure in further_measures(group):
        values = [own[s.setting].of(measure).value if s.setting in own else None for s in board.rows]
        column = _measure_column(
            board.key_of(group, measure), board.title_of(group, measure), measure, values
        )
        yield column._replace(cells=_plain_cells(values), shown=False)


def _category_columns(board: Board) -> Iterator[BoardColumn]:
    """Yield each leading result by the values of each tag. Only a few stand in the table unasked."""
    for result in filter(is_primary, board.results):
        measure = result.standings.measure
        breakdowns = [b for b in result.group.breakdowns if b.measure is measure] if result.group else []
        for breakdown in breakdowns:
            few = (
                result is board.lead and breakdown is breakdowns[0] and len(breakdown.parts) <= FEW_CATEGORIES
            )
            for part, standings in breakdown.parts.items():
                category = f"{breakdown.tag}: {part}" if breakdowns[1:] else part
                rows, shades = standings.rows_of(board.settings), _shades(standings)
                tasks = max(row.value.tasks or 0 for row in standings.rows)
                column = _measure_column(
                    f"{result.key}/{category}",
                    category if result is board.lead else f"{result.title}: {category}",
                    measure,
                    [row and row.value for row in rows],
                    display.counted(tasks, "task") if tasks else None,
                )
                made = [
                    board_cell(cells.value_cell(row.value), shades.get(row.summary.setting, ""))
                    if row
                    else board_cell(NOTHING)
                    for row in rows
                ]
                yield column._replace(cells=made, shown=few, category=category, part_of=result.key)
