"""The check matrix: checks by runs. With many runs it counts by setting, and with many settings in all."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchpub.method import display
from benchpub.method.groups import Group
from benchpub.method.outcomes import Judgement, Outcome
from benchpub.method.runs import Run
from benchpub.method.scoring import Scoring
from benchpub.method.tallies import outcome_grid, tally
from benchpub.pages import cells
from benchpub.pages.cells import Links
from benchpub.pages.markup import badge, clipped, escape, say, tag
from benchpub.pages.tables import Table, heading

MOST_COLUMNS = 80
UPRIGHT_UP_TO = 6
DETAILED_UP_TO = 12
SHADES = 5
OPENINGS = ("<tr>", '<tr class="bp-same">')
FIRST_KEY = "<span>small mark: first assessment, if different</span>"
ON_RUN_PAGES = "Every verdict is on its run’s page."
CRITICAL = badge("critical", "warn")
MARKS = [f'<td class="bp-v{outcome.value}">{outcome.label}</td>' for outcome in Outcome]
DIFFERENCES = '<label><input type="checkbox" class="bp-differences"> Only differences</label>'

Grid = NDArray[np.uint8]


class Columns(NamedTuple):
    """All that stands to the right of the checks' names."""

    head: str
    rows: list[str]
    same: list[bool]
    """For each row, whether the runs agree."""
    key: str
    kind: str = ""
    foot: str = ""


def check_name(scoring: Scoring, position: int) -> str:
    """The heading of a check's row."""
    check = scoring.rubric.checks[position]
    name = escape(check.id)
    name = f"<code>{name}</code> {escape(clipped(check.label, 500))}" if check.label else name
    return f'<th scope="row">{name} {CRITICAL}</th>' if check.critical else f'<th scope="row">{name}</th>'


def points_column(scoring: Scoring) -> tuple[str, list[str]]:
    """Its heading and its cells, all empty where every check is worth the same."""
    if scoring.common_weight is not None:
        return "", [""] * len(scoring.weights)
    return heading("Points", numeric=True), [
        f'<td class="bp-num" data-order="{float(w)}">{display.number(w)}</td>' for w in scoring.weights
    ]


def matrix_table(group: Group, scoring: Scoring, links: Links) -> Table | None:
    rubric = scoring.rubric.id
    settings = {name: runs for name, runs in _runs_by_setting(group, scoring).items() if runs}
    runs = [run for runs in settings.values() for run in runs]
    if not runs:
        return None
    grid = outcome_grid(runs, rubric)
    if len(runs) <= MOST_COLUMNS:
        columns = _by_run(scoring, runs, grid, links)
    else:
        columns = _by_setting(settings, grid) if 1 < len(settings) <= MOST_COLUMNS else _in_all(grid)
    return _table(f"Checks of {scoring.rubric.name} in {group.name}", scoring, columns)


def _runs_by_setting(group: Group, scoring: Scoring) -> dict[str, list[Run]]:
    """The runs with verdicts, in the order of the cohort's other tables: by rank, or else by cost."""
    rubric = scoring.rubric.id
    ranked = [row.summary.name for s in group.standings if s.scoring is scoring for row in s.rows]
    return {name: [] for name in ranked} | {
        summary.name: [
            run for run in summary.runs if (card := run.finals.get(rubric)) and card.score.outcomes
        ]
        for summary in group.settings
    }


def _table(title: str, scoring: Scoring, columns: Columns) -> Table:
    points_head, points = points_column(scoring)
    rows = [
        f"{OPENINGS[same]}{check_name(scoring, at)}{points[at]}{row}</tr>"
        for at, (row, same) in enumerate(zip(columns.rows, columns.same, strict=True))
    ]
    control = DIFFERENCES if len(set(columns.same)) > 1 else ""
    head, kind = heading("Check") + points_head + columns.head, f"bp-matrix {columns.kind}".rstrip()
    return Table(
        title, head, rows, kind, columns.foot, f'{control}<span class="bp-legend">{columns.key}</span>'
    )


def _column(name: str, below: str) -> str:
    return say(
        '<th scope="col" class="bp-column"><span>{} {}</span></th>', name, below and tag("small", "", below)
    )


def _counts(counts: list[int]) -> list[str]:
    return [f'<td class="bp-num" data-order="{n}">{n:,}</td>' for n in counts]


def _by_run(scoring: Scoring, runs: Sequence[Run], grid: Grid, links: Links) -> Columns:
    marks = [[MARKS[outcome] for outcome in check] for check in grid.T.tolist()]
    earlier = {outcome for at, run in enumerate(runs) for outcome in _annotate(marks, at, run, scoring)}
    outcomes = sorted({*np.flatnonzero(np.bincount(grid.ravel())).tolist(), *earlier})
    key = "".join(f'<span class="bp-v{n}">{Outcome(n).label}</span> ' for n in outcomes) + FIRST_KEY * bool(
        earlier
    )
    detailed = len(runs) <= DETAILED_UP_TO
    costed = detailed and any(run.cost.amount is not None for run in runs)
    head = "".join([_column(links.run(run, run.setting), _run_detail(run, costed=costed)) for run in runs])
    rows, same = list(map("".join, marks)), [row.count(row[0]) == len(row) for row in marks]
    if detailed:
        return Columns(
            head, rows, same, key, "bp-dense" * (len(runs) > UPRIGHT_UP_TO), _totals(scoring, runs)
        )
    rows = list(map(str.__add__, _counts(tally(grid, Outcome.PASS)), rows))
    return Columns(heading("Passes", numeric=True) + head, rows, same, key, "bp-dense")


def _run_detail(run: Run, *, costed: bool) -> str:
    details = [str(run.cost) if run.cost.amount is not None else "cost unknown"] if costed else []
    return ", ".join(details + ([] if run.counted else [cells.status_of(run)]))


def _annotate(marks: list[list[str]], column: int, run: Run, scoring: Scoring) -> set[int]:
    """Add the first verdicts that differed, and hints. Gives those verdicts, for the legend."""
    final, first = run.finals[scoring.rubric.id], run.firsts.get(scoring.rubric.id)
    outcomes, earlier = final.score.outcomes or b"", (first and first.score.outcomes) or b""
    changed = {at: was for at, was in enumerate(earlier) if was not in (outcomes[at], Outcome.UNKNOWN)}
    extras = {at: f'<i class="bp-v{was}"> (first: {Outcome(was).label})</i>' for at, was in changed.items()}
    for at, judgement in final.judgements.items():
        if hint := hint_before_pass(judgement):
            extras[at] = f"{extras.get(at, '')} <small>{hint} hint</small>"
    for at, extra in extras.items():
        marks[at][column] = marks[at][column].replace("</td>", f"{extra}</td>")
    return set(changed.values())


def hint_before_pass(judgement: Judgement) -> str | None:
    return judgement.hint if judgement.trials_passed and judgement.hint != "none" else None


def _totals(scoring: Scoring, runs: Sequence[Run]) -> str:
    rubric = scoring.rubric.id
    finals, firsts = [run.finals[rubric] for run in runs], [run.firsts.get(rubric) for run in runs]
    lines: dict[str, list[str | None]] = {
        "After step": [card.step for card in finals],
        "First assessment": [str(card.score) if card else None for card in firsts],
        "Final score": [str(card.score) for card in finals],
    }
    span = 2 if scoring.common_weight is None else 1
    return "".join(
        f'<tr><th scope="row" colspan="{span}">{name}</th>'
        f"{''.join(tag('td', '', value or 'unknown') for value in values)}</tr>"
        for name, values in lines.items()
        if any(values)
    )


def _agreeing(grid: Grid) -> list[bool]:
    same: list[bool] = (grid == grid[0]).all(axis=0).tolist()
    return same


def _by_setting(settings: dict[str, list[Run]], grid: Grid) -> Columns:
    columns, start = [], 0
    for runs in settings.values():
        passes = tally(grid[start : start + len(runs)], Outcome.PASS)
        shaded = {n: f'<td class="bp-s{_shade(n, len(runs))}">{n}</td>' for n in set(passes)}
        columns.append(map(shaded.__getitem__, passes))
        start += len(runs)
    head = "".join(_column(name, display.counted(len(runs), "run")) for name, runs in settings.items())
    rows, key = list(map("".join, zip(*columns, strict=True))), "Each cell counts the runs that passed. "
    return Columns(
        head, rows, _agreeing(grid), key + ON_RUN_PAGES, "bp-dense" * (len(settings) > UPRIGHT_UP_TO)
    )


def _shade(passes: int, runs: int) -> int:
    """The lightest is kept for none, and the darkest for all."""
    return passes and 1 + passes * (SHADES - 1) // runs


def _in_all(grid: Grid) -> Columns:
    counts = {outcome: found for outcome in Outcome if any(found := tally(grid, outcome))}
    head = "".join(heading(outcome.label.capitalize(), "runs", numeric=True) for outcome in counts)
    rows = list(map("".join, zip(*map(_counts, counts.values()), strict=True)))
    return Columns(head, rows, _agreeing(grid), ON_RUN_PAGES)
