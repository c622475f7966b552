"""Charts each setting's mean of one measure, with its interval where the method gives one."""

from benchpub.method import display
from benchpub.method.comparing.standings import Standing, Standings
from benchpub.pages.charts import wording
from benchpub.pages.charts.drawing.chart import Chart, Key
from benchpub.pages.charts.drawing.rows import MOST_ROWS, Row, describe, draw_rows
from benchpub.pages.charts.drawing.scales import Scale, ranked_scale
from benchpub.pages.charts.drawing.shapes import Line, Mark, percent, span
from benchpub.pages.charts.wording import in_unit
from benchpub.pages.phrases import interval_name


def standings_chart(standings: Standings) -> Chart:
    shown, measure = standings.rows[:MOST_ROWS], standings.measure
    name, values = measure.quantity, [row.value for row in shown]
    scale = ranked_scale(measure, [end for row in shown for end in row.bounds], from_zero=True)
    sizes = {value.tasks for value in values}
    rows = [_row(row, scale, show_tasks=len(sizes) > 1) for row in shown]
    each = ""
    if len({row.note for row in rows}) == 1 and not any(value.interval for value in values):
        each, rows = f", {rows[0].note} each", [row._replace(note="") for row in rows]
    keys = (
        (Key("dot", name), any(not value.reported for value in values)),
        (Key("ring", f"{name}, from a reported total"), any(value.reported for value in values)),
        (
            Key("interval", interval_name(row.interval_kind for row in shown)),
            any(row.interval_kind for row in shown),
        ),
    )
    notes = wording.not_drawn(
        [(summary.name, None) for summary in standings.unmeasured], f"no {measure.noun}"
    )
    if len(shown) < len(standings.rows):
        notes += (f"Shows the first {len(shown)} of {len(standings.rows):,} {standings.noun}s.",)
    tasks = sizes.pop() if len(sizes) == 1 else None
    size = each or (f", n = {display.counted(tasks, 'task')}" if tasks else "")
    subject = f"{name}{measure.on_rubric}" if measure.scoring else f"Mean {measure.noun}{in_unit(measure)}"
    subtitle = f"{subject}{size}. {measure.direction.capitalize()}."
    legend = tuple(key for key, used in keys if used)
    legend = () if legend == (Key("dot", name),) else legend
    return Chart(
        f"{name} by {standings.noun}", subtitle, describe(rows), draw_rows(rows, scale), legend, notes
    )


def _row(row: Standing, scale: Scale, *, show_tasks: bool) -> Row:
    value, marks = row.value, list[Mark | Line]()
    note = n = f"n = {display.counted(len(row.runs), 'run')}"
    if value.interval and row.interval_kind:
        marks.append(span("interval", *map(scale.place, value.interval)))
        size = display.counted(value.tasks, "task") if value.tasks else display.counted(len(row.runs), "run")
        n, ends = f"{value.span}, n = {size}", (value.span or "").replace("%", "").replace(" to ", "–")
        note = f"n = {value.tasks:,}" if show_tasks and value.tasks else ends
    marks.append(Mark("ring" if value.reported else "dot", percent(scale.at(row.mean))))
    shown, note = wording.headline_of(value), ", ".join(filter(None, (value.limits, note)))
    described = f"{row.summary.name}: {value} ({n})"
    return Row(row.summary.name, marks, shown, note, described, "" if value.complete else "Only partly known")
