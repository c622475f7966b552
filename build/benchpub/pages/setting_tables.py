"""Tables with a row for each setting of a cohort or pool, or for each pair of them."""

from collections.abc import Sequence

from markupsafe import Markup

from benchpub.method import display
from benchpub.method.comparisons import Comparison
from benchpub.method.findings import Dearer, Effect
from benchpub.method.groups import Group
from benchpub.method.runs import Run
from benchpub.method.scoring import Scoring
from benchpub.method.summaries import Summary
from benchpub.method.tallies import magnitude, score_span
from benchpub.pages import cells
from benchpub.pages.cells import Links
from benchpub.pages.labels import has_costs
from benchpub.pages.markup import Tone, badge, joined, say, tag
from benchpub.pages.tables import UNKNOWN, Cell, Column, Table, count, figure, tabulate, text, unknown

FEW_READINGS = 6
EFFECTS: dict[Effect, tuple[str, Tone]] = {
    "more": ("More checks", "good"),
    "trade-off": ("Trade-off", "accent"),
    "same": ("Same checks", "plain"),
    "less": ("Fewer checks", "bad"),
    "varied": ("Varied by run", "warn"),
    "not shown": ("Cannot be shown", "plain"),
}
LIKE_FOR_LIKE, UNLIKE = badge("Like for like", "good"), badge("Not like for like", "warn")


def score_title(group: Group, scoring: Scoring) -> str:
    name = scoring.rubric.name if len(group.scorings) > 1 else "Score"
    return f"{name} (structure only)" if scoring.rubric.structural else name


def settings_table(group: Group, links: Links) -> Table | None:
    costed, unit = has_costs(group), cells.unit_of(group.unit)
    repeated = any(summary.n > 1 for summary in group.settings)
    few = all(summary.n <= FEW_READINGS for summary in group.settings)
    return tabulate(
        f"Settings of {group.name}",
        group.settings,
        Column("Setting", lambda s: _name(s, links)),
        Column("Mean cost", lambda s: cells.mean_cell(s) if costed else None, True, unit),
        Column("n", lambda s: count(s.n if costed else len(s.counted)), True),
        Column(
            "Readings" if few else "Range", lambda s: _readings(s, links) if repeated else None, True, unit
        ),
        Column("Spend only", lambda s: _spend(s.spend_only, links), True, "in no mean"),
        *(_score_column(group, scoring) for scoring in group.scorings),
        Column("Prompts", lambda s: cells.average_cell(s.prompts("authoring")), True, "mean"),
        Column("Corrections", lambda s: cells.average_cell(s.prompts("corrections")), True, "mean"),
        Column("Build time", _build_time, True, "mean, at most"),
    )


def _name(summary: Summary, links: Links) -> Cell | None:
    return text(links.run(summary.runs[0], summary.name) if len(summary.runs) == 1 else summary.name)


def _each_cost(runs: Sequence[Run], links: Links) -> Markup:
    return joined((links.run(run, cells.cost_text(run.cost)) for run in runs), " · ")


def _readings(summary: Summary, links: Links) -> Cell | None:
    if summary.lowest is None or summary.highest is None:
        return None
    if summary.n <= FEW_READINGS:
        shown: str = _each_cost(sorted(summary.costs.runs, key=lambda run: run.cost.amount or 0), links)
    else:
        shown = (
            f"{cells.amount(summary.lowest, summary.unit)} to {cells.amount(summary.highest, summary.unit)}"
        )
        shown = f"at least {shown}" if summary.at_least else shown
    return figure(shown, summary.lowest, partial=not summary.complete)


def _spend(runs: Sequence[Run], links: Links) -> Cell | None:
    return text(_each_cost(runs, links) if len(runs) <= 3 else display.counted(len(runs), "run"))


def _score_column(group: Group, scoring: Scoring) -> Column[Summary]:
    def cell(summary: Summary) -> Cell | None:
        span = score_span(summary.counted, scoring.rubric.id)
        if span is None:
            return None
        partial = span.scored < len(summary.counted)
        remarks = [f"{span.scored:,} of {len(summary.counted):,} runs"] * partial
        remarks += ["reported total"] * span.reported
        return figure(str(span), magnitude(span.lowest), ", ".join(remarks), partial=partial)

    return Column(score_title(group, scoring), cell, True)


def _build_time(summary: Summary) -> Cell | None:
    return cells.average_cell(summary.average(lambda run: run.build_time.upper), display.duration)


def findings_table(group: Group) -> Table | None:
    """What each dearer setting bought. None where that is the same for all, and a sentence has said it."""
    findings = group.findings
    if not findings or {dearer.effect for dearer in findings.dearer} in ({"same"}, {"not shown"}):
        return None
    cheapest_for = {s.name: same[0].name for same in findings.same_checks for s in same}

    def way(dearer: Dearer) -> Cell | None:
        name = dearer.against_cheapest.higher.name
        return text("This one" if cheapest_for.get(name) == name else cheapest_for.get(name))

    unit = cells.unit_of(group.unit)
    return tabulate(
        f"Dearer settings of {group.name}",
        findings.dearer,
        Column("Setting", lambda d: text(d.against_cheapest.higher.name)),
        Column("n", lambda d: count(d.against_cheapest.higher.n), True),
        Column("Extra cost", _extra_cost, True, unit),
        Column(f"Against {findings.cheapest.name}", _bought),
        Column("Cheapest for these checks", way),
    )


def _extra_cost(dearer: Dearer) -> Cell | None:
    comparison = dearer.against_cheapest
    share = None if comparison.share_more is None else f"+{display.percent(comparison.share_more)}"
    return cells.amount_cell(
        comparison.difference, comparison.lower.unit, joined([share, comparison.cost_caveat], ". ")
    )


def _bought(dearer: Dearer) -> Cell:
    return Cell(joined([badge(*EFFECTS[dearer.effect]), _changes(dearer.against_cheapest)]))


def _changes(comparison: Comparison) -> Markup:
    """R10: on every rubric, whether or not like for like depends on it."""
    lines: list[Markup] = []
    for rubric in comparison.rubrics:
        changes = {"Gained": rubric.gained, "Lost": rubric.lost, "Varied": rubric.varied}
        changed = cells.check_changes(rubric.scoring, changes)
        if changed and len(comparison.rubrics) > 1:
            lines.append(tag("small", "", f"On {rubric.scoring.rubric.name}"))
        lines += changed
    return joined(lines)


def comparisons_table(group: Group) -> Table | None:
    sides = {summary: _side(summary) for summary in group.settings if summary.mean is not None}
    return tabulate(
        f"Comparisons in {group.name}",
        group.comparisons,
        Column("Lower cost", lambda c: sides[c.lower]),
        Column("Higher cost", lambda c: sides[c.higher]),
        Column("Difference", _difference, True, cells.unit_of(group.unit)),
        Column("Lower by", _share_less, True, "of the higher", UNKNOWN),
        Column("What the higher cost passed", _likeness),
    )


def _side(summary: Summary) -> Cell | None:
    corrections = None if summary.corrections is None else display.counted(summary.corrections, "correction")
    return text(summary.name, joined([str(summary), cells.sample(summary), corrections], ", "))


def _difference(comparison: Comparison) -> Cell:
    if comparison.difference is None:
        return unknown(comparison.cost_caveat)
    shown, caveat = cells.amount(comparison.difference, comparison.lower.unit), comparison.cost_caveat
    return figure(shown, comparison.difference, caveat, partial=caveat is not None)


def _share_less(comparison: Comparison) -> Cell | None:
    share = comparison.share_less
    return None if share is None else figure(display.percent(share), share)


def _likeness(comparison: Comparison) -> Cell:
    changes = _changes(comparison)
    if comparison.like_for_like:
        return Cell(say("{} {}", LIKE_FOR_LIKE, changes))
    return Cell(say("{} {}", UNLIKE, changes or tag("small", "", comparison.unlike_reason)))
