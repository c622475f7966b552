"""Words the method's values as table cells and phrases."""

import datetime as dt
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from functools import cache
from itertools import islice
from typing import NamedTuple, TypeGuard, TypeVar

from markupsafe import Markup

from benchpub.method import display
from benchpub.method.comparing.standings import Standings
from benchpub.method.exact import exact, nearest_float
from benchpub.method.measures.authoring import lower_bound_of
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.statistic import Statistic
from benchpub.method.measures.summaries import Summary
from benchpub.method.measures.value import Unit, Value
from benchpub.method.runs import Run
from benchpub.method.scoring.outcomes import CheckSet, Record, positions
from benchpub.method.scoring.progress import ScoreChange
from benchpub.method.scoring.score import Scoring
from benchpub.method.scoring.scorecards import Scorecard
from benchpub.method.scoring.tallies import magnitude
from benchpub.pages import paths
from benchpub.pages.phrases import NAMED_IN_A_LIST, clipped, joined, listed
from benchpub.pages.tables.table import (
    REPORTED,
    UNKNOWN,
    Cell,
    Column,
    figure,
    table_parts,
    text,
    unknown,
)
from benchpub.pages.templating import components, link
from benchpub.study.measures import BUILT_IN_MEASURES

T = TypeVar("T")
R = TypeVar("R")

LONGEST_IN_A_CELL = 300
STATUSES: dict[str, tuple[str, str | None]] = {
    "accepted": ("Accepted", "good"),
    "not accepted": ("Not accepted", "bad"),
    "completed": ("Completed", None),
    "failed": ("Failed", "bad"),
    "unfinished": ("Unfinished", "warn"),
    "no-response": ("No response", None),
    "pending": ("Pending", None),
    "running": ("Running", None),
    "omitted": ("Omitted", None),
}


class Links(NamedTuple):
    """Makes links for one page."""

    page: str

    def to(self, path: str) -> str:
        folder = self.page[: self.page.rfind("/") + 1]
        return path.removeprefix(folder) if path.startswith(folder) else paths.root_of(self.page) + path

    def to_run(self, run: Run) -> str:
        return self.to(paths.run_page(run.experiment, run.id))

    def to_model(self, summary: Summary) -> str | None:
        """Link to the page of a setting's model, unless its runs are of several."""
        return self.to(paths.model_page(model)) if (model := summary.model) else None

    def run(self, run: Run, shown: str | None = None) -> Markup:
        return link(self.to_run(run), shown or run.id)


def status_of(run: Run) -> str:
    if run.status != "completed" or run.accepted is None:
        return run.status
    return "accepted" if run.accepted else "not accepted"


def status_badge(run: Run) -> Markup:
    return _badge(status_of(run))


@cache
def _badge(status: str) -> Markup:
    return components.badge(*STATUSES[status])


def measure_note(measure: Measure, *more: str | None) -> str:
    """Give the line under a measure's name in a heading: its unit, and for a declared one its direction."""
    direction = None if measure.id in BUILT_IN_MEASURES and not measure.scoring else measure.direction
    scale = "out of 1" if measure.unit.maximum == 1 else measure.unit_heading
    return joined([scale, *more, measure.bound, direction], ", ")


def reported_note(standings: Standings) -> str | None:
    """Give the caveat of results that all rest on reported totals. A mean of those is our own figure."""
    if not standings.reported:
        return None
    return "as reported" if standings.single_runs else "from reported totals"


def spend_unit(unit: Unit) -> str:
    return f"{unit.heading}, in no mean" if unit.heading else "in no mean"


def amount_cell(number: Fraction | None, unit: Unit, below: str | None = None) -> Cell | None:
    return None if number is None else figure(unit.bare(number), number, below)


def value_text(value: Value) -> str:
    """Write a value for a cell whose heading gives the unit."""
    return value.unit.bare(value.number) if value.complete and not value.estimated else str(value)


def value_cell(value: Value) -> Cell:
    """Show a value, with what limits it on the line below."""
    if value.number is None:
        return unknown(clipped(value.reason or "", LONGEST_IN_A_CELL))
    if not value.is_limited:
        return Cell(value.unit.bare(value.number), nearest_float(value.number))
    limits = value.limits and f"({value.limits})"
    return figure(
        value_text(value).removesuffix(f" {limits}"), value.number, limits, partial=not value.complete
    )


def result_cell(value: Value) -> Cell:
    """Show a value with its unit, for a column whose rows may be in different units."""
    cell = value_cell(value)
    plain = value.unit.heading and value.number is not None and not value.is_limited
    return cell._replace(content=str(value)) if plain else cell


def mean_cell(statistic: Statistic) -> Cell | None:
    """Show a mean in one of many columns, where the reason for an unknown would only be noise."""
    return value_cell(statistic.value) if statistic.n else UNKNOWN if statistic.out_of else None


def with_remark(cell: Cell, remark: str | None) -> Cell:
    return cell._replace(below=joined([cell.below, remark], "; ")) if remark else cell


def shared(key: Callable[[T], Hashable], make: Callable[[T], R]) -> Callable[[T], R]:
    """Wrap `make` so that it is called once for each key: thousands of runs have few distinct results."""
    made: dict[Hashable, R] = {}
    return lambda item: made[found] if (found := key(item)) in made else made.setdefault(found, make(item))


def score_key(card: Scorecard | None) -> Hashable:
    """Give a key that is equal for scorecards of one rubric that read the same, as most do."""
    plain = (
        card
        and card.score.source == "derived"
        and not card.judgements
        and card.reported_rate is None
        and not card.not_rechecked
    )
    if card and plain and card.score.points is not None:
        return card.score.points.as_integer_ratio(), card.step
    return id(card)


def score_cell(card: Scorecard | None) -> Cell | None:
    if card is None:
        return None
    if not card.score.known:
        return unknown(card.unknown_reason)
    return figure(str(card.score), magnitude(card.score), ", ".join(score_remarks(card)))


def why_no_final(run: Run, scoring: Scoring) -> str | None:
    """Say why a run that was assessed on the rubric has no final score on it."""
    if scoring.rubric.id in run.finals or not any(card.rubric.id == scoring.rubric.id for card in run.cards):
        return None
    return f"No final assessment at {scoring.last_step}" if scoring.last_step else "No final assessment"


def score_remarks(card: Scorecard) -> list[str]:
    """List what stands beside a score and is no part of it."""
    remarks = [REPORTED] if card.score.source == "reported" else []
    if card.reported_rate is not None:
        remarks.append(f"publisher reports {display.percent(card.reported_rate)}")
    if kept := card.not_rechecked.bit_count():
        remarks.append("not rechecked" if kept >= len(card.rubric.checks) else f"{kept:,} not rechecked")
    return remarks + credit_remarks(card)


def credit_remarks(card: Scorecard) -> list[str]:
    credit = card.partial_credit if card.judgements else None
    return [] if credit is None else [f"{display.number(credit)} with partial credit"]


def reported_cost(run: Run) -> str | None:
    """Write the costs that a publisher reported, to stand beside ours."""
    whole, per_task = run.facts.get("reported_cost"), run.facts.get("reported_cost_per_task")
    if whole is None and per_task is None:
        return None
    figures = [] if whole is None else [run.cost.unit.show(exact(whole))]
    figures += [] if per_task is None else [f"{run.cost.unit.show(exact(per_task))} a task"]
    return ", ".join(figures)


def lower_bound(time: Value) -> str | None:
    return time.interval and f"at least {display.duration(lower_bound_of(time))}"


def counts_prompts(run: Run) -> bool:
    return run.prompts[:4] != (None, None, None, None)


def named_checks(*sets: tuple[Scoring, CheckSet]) -> str:
    """List checks by id, with their labels where they are very few."""
    total = sum(checks.bit_count() for _, checks in sets)
    found = (scoring.rubric.checks[at] for scoring, checks in sets for at in positions(checks))
    first = islice(found, NAMED_IN_A_LIST + 1)
    return listed(
        [f"{c.id} ({clipped(c.label, 100)})" if total <= 2 and c.label else c.id for c in first], total
    )


def check_changes(scoring: Scoring, changes: Mapping[str, CheckSet]) -> str:
    """Write a line for each of "Gained", "Lost" and the like that has any checks."""
    return joined(table_parts.change(word, named_checks((scoring, c))) for word, c in changes.items() if c)


def change_cell(change: ScoreChange) -> Cell | None:
    if lines := check_changes(change.after.scoring, {"Gained": change.gained, "Regressed": change.lost}):
        return Cell(lines)
    before, after = change.before.score.passed_set, change.after.score.passed_set
    return text("No change") if before is not None and before == after else None


def column_title(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


def written(value: object) -> str:
    """Write a value from a table as its author would."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:,.15g}"
    if isinstance(value, dt.datetime):
        return f"{value:%Y-%m-%d %H:%M:%S} UTC"
    return f"{value:,}" if isinstance(value, int) else clipped(str(value))


def written_cell(value: object) -> Cell | None:
    if _is_number(value):
        return figure(written(value), value)
    return None if value is None else text(clipped(written(value), LONGEST_IN_A_CELL))


def written_column(name: str, title: str, rows: Iterable[Record]) -> Column[Record]:
    return Column(
        title, lambda row: written_cell(row.get(name)), any(_is_number(row.get(name)) for row in rows)
    )


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)
