"""Tabulates the settings in order of one measure, and the paired tests between them."""

from functools import partial

from markupsafe import Markup

from benchpub.method import display
from benchpub.method.comparing.comparisons import ALL_PAIRS_UP_TO
from benchpub.method.comparing.groups import Group
from benchpub.method.comparing.parts import ONE_MEASUREMENT
from benchpub.method.comparing.standings import Standing, Standings
from benchpub.method.evidence import PairTest
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.registry import per_task
from benchpub.method.runs import Run
from benchpub.pages.phrases import interval_name, joined, listed
from benchpub.pages.tables import cells
from benchpub.pages.tables.cells import Links
from benchpub.pages.tables.table import (
    REPORTED,
    Cell,
    Column,
    PageTable,
    count,
    figure,
    numeric,
    table_parts,
    tabulate,
    text,
)
from benchpub.pages.templating import components


def standings_table(
    group: Group, standings: Standings, links: Links, first: int | None = None
) -> PageTable | None:
    """Tabulate the standings. A count or a caveat that is the same in every row stands in a heading."""
    rows, measure = standings.rows, standings.measure
    unit, costs = group.cost.unit, [row.summary.cost for row in rows] if group.has_costs else []
    costed = any(cost.n for cost in costs) and measure.id != "cost"
    contested = sum(cost.complete for cost in costs) > 1
    frontier = {row.summary for row in standings.frontier(group.cost)} if contested and costed else set()
    tasks = rows[0].value.tasks if len({row.value.tasks for row in rows}) == 1 else None
    single, partly = standings.single_runs, any(cost.at_least for cost in costs)
    denominator = f"{'of' if measure.scoring else 'over'} {display.counted(tasks, 'task')}" if tasks else None
    reported = cells.reported_note(standings)
    of_value = cells.measure_note(measure, denominator, reported)
    days = [day for row in rows if (day := row.date)] if "date" in group.runs[0].facts else []
    dated = bool(days) and max(days) - min(days) > ONE_MEASUREMENT
    return tabulate(
        f"Standings on {measure.title}",
        rows,
        Column(
            group.noun.capitalize(),
            lambda row: _name(row, links, on_frontier=row.summary in frontier),
        ),
        numeric("Rank", lambda row: rank_cell(standings, row) if len(rows) > 1 else None),
        numeric(measure.quantity, partial(_value, measure, bool(reported)), of_value),
        numeric("Tasks", lambda row: None if tasks else count(row.value.tasks)),
        numeric("Runs", lambda row: None if single and costed else count(len(row.runs))),
        *(_beside(other) for other in group.featured if other is not measure and other.id != "cost"),
        numeric(
            "Mean cost",
            lambda row: cells.value_cell(row.summary.cost.value) if costed else None,
            joined([unit.heading, "n = 1" * single], ", "),
        ),
        numeric(
            "Per task",
            partial(_per_task, per_task(group.cost)),
            joined([unit.heading, "where costed" * partly], ", "),
        ),
        Column("Date", lambda row: text(str(row.date)) if dated and row.date else None),
        numeric("Reported", partial(_reported, measure), "by the publisher"),
        first=first,
    )


def standings_aside(standings: Standings) -> Markup:
    interval, ranges = interval_name(standings.interval_kinds), has_rank_ranges(standings)
    unmeasured = listed([summary.name for summary in standings.unmeasured])
    lacking = "scored on this rubric" if standings.measure.scoring else "with a value"
    return components.small_print(
        "Under a rank are the places that the data cannot rule out, allowing for every pair." * ranges,
        f"Under a value is its {interval[0].lower()}{interval[1:]}." * standings.has_intervals,
        *standings_caveats(standings),
        unmeasured and f"Not ranked, for lack of a completed run {lacking}: {unmeasured}.",
    )


def standings_caveats(standings: Standings) -> list[str]:
    """List what a reader must know of these standings, in whatever table they are shown."""
    measure, kinds = standings.measure, standings.interval_kinds
    failed = any(run.status == "failed" for row in standings.rows for run in row.runs)
    tries = measure.scoring.rubric.allowed_tries if measure.scoring else 1
    return [
        "Some intervals are the publisher’s." * ("reported" in kinds and len(kinds) > 1),
        "A failed run counts with its own result, or else at the worst end of the scale." * failed,
        f"Each cost is that of the {tries:,} tries that the score allows." * (tries > 1),
        "A value that is only partly known has no rank." * (0 < len(standings.ranked) < len(standings.rows)),
        "Where the study does not say which way is better, nothing is ranked." * (not measure.directed),
    ]


def _name(row: Standing, links: Links, *, on_frontier: bool) -> Cell | None:
    run, model = _only_run(row), row.runs[0].model
    about = joined([model.provider if model else None, row.left_out.note], "; ")
    below = joined([about, table_parts.on_frontier() if on_frontier else None])
    return text(row.summary.name, below, links.to_run(run) if run else links.to_model(row.summary))


def _beside(measure: Measure) -> Column[Standing]:
    return numeric(
        measure.title, lambda row: cells.mean_cell(row.summary.of(measure)), cells.measure_note(measure)
    )


def has_rank_ranges(standings: Standings) -> bool:
    return standings.has_evidence and any(row.best_rank != row.worst_rank for row in standings.ranked)


def places_of(standings: Standings, row: Standing) -> str | None:
    """Write the places that the data leave open to a row, unless they are only its rank or every place."""
    unsure = row.best_rank != row.worst_rank and standings.has_evidence
    return f"{row.best_rank:,}\xa0to\xa0{row.worst_rank:,}" if unsure else None


def rank_cell(standings: Standings, row: Standing) -> Cell | None:
    """Show a rank, over the places that the data allow."""
    return figure(f"{row.rank:,}", row.rank, places_of(standings, row)) if row.rank else None


def _only_run(row: Standing) -> Run | None:
    return row.runs[0] if len(row.runs) == 1 else None


def _value(measure: Measure, all_reported: bool, row: Standing) -> Cell:
    remarks = [REPORTED] if row.value.reported and not all_reported else []
    if measure.scoring and (run := _only_run(row)) and measure.id in run.finals:
        remarks += cells.credit_remarks(run.finals[measure.id])
    cell = cells.value_cell(row.value)
    return cell._replace(below=table_parts.lines([cell.below, interval_text(row), ", ".join(remarks)]))


def interval_text(row: Standing) -> str | None:
    return row.value.span.replace(" to ", "\xa0to\xa0") if row.interval_kind and row.value.span else None


def _per_task(measure: Measure, row: Standing) -> Cell | None:
    cell = cells.mean_cell(row.summary.of(measure))
    partly = cell and cell.order is not None and row.summary.cost.at_least
    return cell._replace(certainty="bp-partial") if cell and partly else cell


def _reported(measure: Measure, row: Standing) -> Cell | None:
    """Show a publisher's figures beside ours. Those of several runs are in the table of runs."""
    if not measure.scoring or not (run := _only_run(row)) or measure.id not in run.finals:
        return None
    rate, cost = run.finals[measure.id].reported_rate, cells.reported_cost(run)
    if rate is not None:
        return figure(display.percent(rate), rate, cost)
    order = run.facts.get("reported_cost") or run.facts.get("reported_cost_per_task") or 0
    return figure(cost, order, partial=True) if cost else None


def paired_tests_table(standings: Standings) -> PageTable | None:
    return tabulate(
        f"Tests of pairs on {standings.measure.title}",
        standings.tests,
        Column("Ahead", lambda pair: text(pair[0].summary.name)),
        Column("Behind", lambda pair: text(pair[1].summary.name)),
        numeric("Tasks won", lambda pair: count(pair[2].wins)),
        numeric("Tasks lost", lambda pair: count(pair[2].losses)),
        numeric("Test", lambda pair: figure(display.p_value(pair[2].p_value), pair[2].p_value, pair[2].kind)),
        Column("Result", lambda pair: _result(pair[2])),
    )


def _result(test: PairTest) -> Cell | None:
    return text("Separated" if test.separated else "Cannot be separated")


def paired_tests_aside(standings: Standings) -> Markup:
    return components.small_print(
        "Each p-value is two-sided and unadjusted.",
        f"Allowing for every pair, equal {standings.noun}s are told apart in at most 5% of studies.",
        f"With so many {standings.noun}s, only neighbours in rank are listed."
        * (len(standings.rows) > ALL_PAIRS_UP_TO),
    )
