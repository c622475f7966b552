"""The check matrix: checks by runs. With many runs it counts by setting, and with many settings in all."""

from collections.abc import Iterable, Sequence

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from benchpub.method import display
from benchpub.method.groups import Group
from benchpub.method.outcomes import Outcome
from benchpub.method.runs import Run
from benchpub.method.scoring import Scoring
from benchpub.method.tallies import outcome_grid, tally
from benchpub.pages import cells
from benchpub.pages.cells import Links
from benchpub.pages.markup import badge, clipped, escape, joined, say, tag
from benchpub.pages.tables import Table, heading

MOST_COLUMNS = 80
UPRIGHT_UP_TO = 6
SHADES = 5
CRITICAL = badge("critical", "warn")
MARKS = [f'<td class="bp-v{outcome.value}">{outcome.label}</td>' for outcome in Outcome]
DIFFERENCES = '<label><input type="checkbox" class="bp-differences"> Only differences</label>'

Grid = NDArray[np.uint8]


def check_name(scoring: Scoring, position: int) -> str:
    """The heading of a check's row."""
    check = scoring.rubric.checks[position]
    name = f"<code>{escape(check.id)}</code>"
    name += f" {escape(clipped(check.label, 500))}" if check.label else ""
    return f'<th scope="row">{name} {CRITICAL}</th>' if check.critical else f'<th scope="row">{name}</th>'


def mark(outcome: int) -> Markup:
    return tag("span", f"bp-mark bp-v{outcome}", Outcome(outcome).label)


def matrix_table(group: Group, scoring: Scoring, links: Links) -> Table | None:
    rubric = scoring.rubric.id
    settings = {name: runs for name, runs in _runs_by_setting(group, scoring).items() if runs}
    runs = [run for runs in settings.values() for run in runs]
    if not runs:
        return None
    grid = outcome_grid(runs, rubric)
    title = f"Checks of {scoring.rubric.name} in {group.name}"
    if len(runs) <= MOST_COLUMNS:
        table = _by_run(title, scoring, runs, grid, links)
    elif 1 < len(settings) <= MOST_COLUMNS:
        table = _by_setting(title, settings, grid)
    else:
        table = _in_all(title, grid)
    return _framed(table, scoring, (grid == grid[0]).all(axis=0).tolist())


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


def _framed(table: Table, scoring: Scoring, same: list[bool]) -> Table:
    """Give each row its check, and the table its controls."""
    weighted = scoring.common_weight is None
    points = [f'<td class="bp-num">{display.number(w)}</td>' if weighted else "" for w in scoring.weights]
    openings = ("<tr>", '<tr class="bp-same">')
    rows = [
        f"{openings[same[at]]}{check_name(scoring, at)}{points[at]}{row}</tr>"
        for at, row in enumerate(table.rows)
    ]
    control = DIFFERENCES if any(same) and not all(same) else ""
    return table._replace(
        head=heading("Check") + heading("Points", numeric=True) * weighted + table.head,
        rows=rows,
        kind=f"bp-matrix {table.kind}".rstrip(),
        key=f'<div class="bp-tools">{control}{table.key}</div>',
    )


def _column(name: str, below: str | None) -> str:
    return say(
        '<th scope="col" class="bp-column"><span>{} {}</span></th>',
        name,
        (below and tag("small", "", below)) or "",
    )


def _by_run(title: str, scoring: Scoring, runs: Sequence[Run], grid: Grid, links: Links) -> Table:
    marks = [[MARKS[outcome] for outcome in check] for check in grid.T.tolist()]
    remarks = {remark for column, run in enumerate(runs) for remark in _annotate(marks, column, run, scoring)}
    upright = len(runs) <= UPRIGHT_UP_TO
    costed = upright and any(run.cost.amount is not None for run in runs)
    head = "".join(_column(links.run(run, run.setting), _run_detail(run, costed=costed)) for run in runs)
    rows = ["".join(row) for row in marks]
    if not upright:
        head += heading("Passes", numeric=True)
        rows = [
            f'{row}<td class="bp-num">{n}</td>'
            for row, n in zip(rows, tally(grid, Outcome.PASS), strict=True)
        ]
    key = joined([*map(mark, np.flatnonzero(np.bincount(grid.ravel())).tolist()), *sorted(remarks)])
    foot = _totals(scoring, runs) if upright else ""
    return Table(title, head, rows, "" if upright else "bp-dense", foot, tag("span", "bp-legend", key))


def _run_detail(run: Run, *, costed: bool) -> str:
    details = [str(run.cost) if run.cost.amount is not None else "cost unknown"] if costed else []
    return ", ".join(details + ([] if run.counted else [cells.status_of(run)]))


def _annotate(marks: list[list[str]], column: int, run: Run, scoring: Scoring) -> Iterable[Markup]:
    """Add first verdicts that differed, and hints. Gives what the legend must then explain."""
    final, first = run.finals[scoring.rubric.id], run.firsts.get(scoring.rubric.id)
    outcomes = final.score.outcomes or b""
    extras: dict[int, str] = {}
    for at, (before, after) in enumerate(
        zip((first and first.score.outcomes) or b"", outcomes, strict=False)
    ):
        if before not in (after, Outcome.UNKNOWN):
            extras[at] = f'<i class="bp-v{before}"> (first: {Outcome(before).label})</i>'
    if extras:
        yield Markup("<span>small mark: first assessment, if different</span>")
    for at, judgement in final.judgements.items():
        if judgement.hint not in (None, "none") and outcomes[at] in (Outcome.PASS, Outcome.MIXED):
            extras[at] = f"{extras.get(at, '')} <small>{judgement.hint} hint</small>"
    for at, extra in extras.items():
        marks[at][column] = marks[at][column].replace("</td>", f"{extra}</td>")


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
        f"{''.join(tag('td', '', value or 'not recorded') for value in values)}</tr>"
        for name, values in lines.items()
        if any(values)
    )


def _by_setting(title: str, settings: dict[str, list[Run]], grid: Grid) -> Table:
    columns, start = [], 0
    for runs in settings.values():
        passes = tally(grid[start : start + len(runs)], Outcome.PASS)
        shaded = {n: f'<td class="bp-s{_shade(n, len(runs))}">{n}</td>' for n in set(passes)}
        columns.append(map(shaded.__getitem__, passes))
        start += len(runs)
    head = "".join(_column(name, display.counted(len(runs), "run")) for name, runs in settings.items())
    key = "<span>Each cell counts the setting's runs that passed. Every verdict is on its run's page.</span>"
    kind = "bp-dense" * (len(settings) > UPRIGHT_UP_TO)
    return Table(title, head, list(map("".join, zip(*columns, strict=True))), kind, "", key)


def _shade(passes: int, runs: int) -> int:
    """The lightest is kept for none, and the darkest for all."""
    return passes and 1 + passes * (SHADES - 1) // runs


def _in_all(title: str, grid: Grid) -> Table:
    counts = {outcome: found for outcome in Outcome if any(found := tally(grid, outcome))}
    head = "".join(heading(outcome.label.capitalize(), "runs", numeric=True) for outcome in counts)
    columns = (
        [f'<td class="bp-num" data-order="{n}">{n:,}</td>' for n in found] for found in counts.values()
    )
    key = "<span>Too many runs to set side by side. Every verdict is on its run's page.</span>"
    return Table(title, head, list(map("".join, zip(*columns, strict=True))), "", "", key)
