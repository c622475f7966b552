"""Tabulates one model's results in every experiment, and in each category of their tasks."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from benchpub.method.comparing.changes import SettingResult
from benchpub.method.comparing.standings import Standing, Standings
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.summaries import Summary
from benchpub.method.runs import NOT_COMPLETED
from benchpub.method.scoring.tallies import score_span
from benchpub.pages.phrases import interval_name, joined
from benchpub.pages.tables import cells
from benchpub.pages.tables.cells import Links
from benchpub.pages.tables.standings import interval_text, places_of
from benchpub.pages.tables.table import (
    Cell,
    Column,
    PageTable,
    count,
    figure,
    numeric,
    tabulate,
    text,
    unknown,
)
from benchpub.pages.templating import components
from benchpub.pages.views.model.entries import Entry

MOST_RUNS_LINKED = 3


def results_table(entries: Sequence[Entry], links: Links, *, successes_only: bool) -> PageTable | None:
    """Give each entry a row, with its result on the measure that leads."""
    measures = [entry.leading.standings.measure for entry in entries if entry.leading]
    higher = len(measures) == len(entries) and all(measure.better == "higher" for measure in measures)
    return tabulate(
        "Results",
        entries,
        Column("Experiment", lambda entry: text(entry.place, _about(entry), links.to(entry.href))),
        numeric(
            "Result",
            lambda entry: _value(entry.leading) if entry.leading else _scores(entry),
            "higher is better" if higher else None,
        ),
        numeric("Rank", lambda entry: entry.leading and _rank(entry.leading, current=entry.current)),
        numeric("Cost", _cost),
        Column("Runs", lambda entry: _runs(entry.summary, links, successes_only=successes_only)),
    )


def measures_table(entries: Sequence[Entry]) -> PageTable | None:
    """Give a row to each result on a measure that does not lead."""

    def name(row: tuple[Entry, SettingResult]) -> Cell | None:
        return _measure_name(row[1].standings.measure, row[0].label if entries[1:] else None)

    return tabulate(
        "Results on further measures",
        [(entry, result) for entry in entries for result in entry.others],
        Column("Measure", name),
        numeric("Result", lambda row: _value(row[1])),
        numeric("Rank", lambda row: _rank(row[1], current=row[0].current)),
    )


@lru_cache(maxsize=1024)
def _measure_name(measure: Measure, place: str | None) -> Cell | None:
    return text(measure.title, joined([place, *_limits(measure)], "; "))


def results_aside(results: Sequence[SettingResult], *more: str) -> Markup:
    """Say once what stands under the results and the ranks of a table."""
    results = [result for result in results if result.standings.has_evidence]
    kinds = {result.row.interval_kind for result in results} - {None}
    interval = interval_name(kinds)
    return components.small_print(
        f"Under a result is its {interval[0].lower()}{interval[1:]}." * bool(kinds),
        "Some intervals are the publisher’s." * ("reported" in kinds and len(kinds) > 1),
        "Under a rank are the places that the data cannot rule out."
        * any(places_of(result.standings, result.row) for result in results),
        *more,
    )


def _about(entry: Entry) -> str:
    """Name the entry's setting and its leading measure, where the model and "score" do not say it all."""
    summary, measure = entry.summary, entry.leading and entry.leading.standings.measure
    setting = None if summary.name == summary.runs[0].model_name else summary.name
    if not measure:
        return joined([setting, entry.when], "; ")
    plain = measure.scoring and not entry.group.scorings[1:]
    return joined([setting, entry.when, None if plain else measure.title, *_limits(measure)], "; ")


def _limits(measure: Measure) -> list[str]:
    structural = bool(measure.scoring and measure.scoring.rubric.structural)
    return [measure.direction] * (measure.better != "higher") + ["structure only"] * structural


def _value(result: SettingResult) -> Cell:
    row, cell = result.row, cells.result_cell(result.row.value)
    return cells.with_remark(cell, interval_text(row)) if row.interval_kind else cell


def _scores(entry: Entry) -> Cell | None:
    """Show the scores of a setting that is in no standing, or else why it has none."""
    if entry.others:
        return None
    summary, scorings = entry.summary, entry.group.scorings
    spans = [(s.rubric, span) for s in scorings if (span := score_span(summary.counted, s.rubric.id))]
    if not spans:
        statuses = {run.status for run in summary.runs}
        reason = NOT_COMPLETED.get(statuses.pop()) if len(statuses) == 1 else None
        return unknown(reason)._replace(content="none") if not summary.counted else None
    (rubric, span), *rest = sorted(spans, key=lambda found: not found[0].gate)
    others = (f"{other.name}: {found}" for other, found in rest)
    structural = "structure only" * rubric.structural
    return text(str(span), joined([f"on {rubric.name}" * bool(scorings[1:]), structural, *others], "; "))


def _rank(result: SettingResult, *, current: bool) -> Cell | None:
    standings, row = result.standings, result.row
    if not current:
        return unknown("an earlier result")._replace(content="none")
    if not row.rank or len(standings.ranked) < 2:
        return None
    return _rank_among(row.rank, len(standings.ranked), places_of(standings, row))


@lru_cache(maxsize=1 << 14)
def _rank_among(rank: int, ranked: int, places: str | None) -> Cell:
    return figure(f"{rank:,} of {ranked:,}", rank, places)


def _cost(entry: Entry) -> Cell | None:
    """Show the cost of the runs behind the result, on that result's basis."""
    if not entry.group.has_costs:
        return None
    cost = (entry.leading.row.summary if entry.leading else entry.summary).cost
    return cells.with_remark(cells.result_cell(cost.value), f"mean of {cost.n:,}" if cost.n > 1 else None)


def _runs(summary: Summary, links: Links, *, successes_only: bool) -> Cell | None:
    runs = summary.runs
    if len(runs) == 1:
        return text(cells.STATUSES[cells.status_of(runs[0])][0], href=links.to_run(runs[0]))
    each = (links.run(run, f"run\xa0{n}") for n, run in enumerate(runs[:MOST_RUNS_LINKED], 1))
    linked = joined([*each, "…" * (len(runs) > MOST_RUNS_LINKED)], ", ")
    return text(
        summary.counts.describe(successes_only=successes_only), joined([summary.left_out.note, linked], "; ")
    )


class _Category(NamedTuple):
    entry: Entry
    name: str
    standings: Standings
    row: Standing


def categories_table(entries: Sequence[Entry], tag: str) -> PageTable | None:
    """Tabulate the leading measure on the tasks with each value of a tag, beside the first setting's."""
    found = []
    for entry in entries:
        breakdown = next((b for b in entry.group.breakdowns if b.tag == tag), None)
        for value, standings in breakdown.parts.items() if breakdown else ():
            if row := standings.row_of(entry.summary.setting):
                found.append(_Category(entry, value, standings, row))
    several = len({id(category.entry) for category in found}) > 1

    def name(category: _Category) -> Cell | None:
        measure = category.standings.measure
        plain = measure.scoring and not category.entry.group.scorings[1:]
        return text(
            category.name, joined([category.entry.label * several, None if plain else measure.title], ", ")
        )

    return tabulate(
        f"Results by {tag}",
        found,
        Column(cells.column_title(tag), name),
        numeric("Result", lambda category: cells.result_cell(category.row.value)),
        numeric("Top result", _top),
        numeric("Tasks", lambda category: count(category.row.value.tasks)),
    )


def _top(category: _Category) -> Cell | None:
    standings = category.standings
    top = next((row for row in standings.rows if row.value.complete), None)
    if not top or not standings.measure.directed or not standings.rows[1:] or category.entry.group.gated:
        return None
    return cells.result_cell(top.value)
