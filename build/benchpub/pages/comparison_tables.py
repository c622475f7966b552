"""R10: what one setting cost against another, and whether they bought the same checks."""

from markupsafe import Markup

from benchpub.method import display
from benchpub.method.comparisons import Comparison
from benchpub.method.findings import Dearer, Effect
from benchpub.method.groups import Group
from benchpub.method.summaries import Summary
from benchpub.pages import cells
from benchpub.pages.cells import Links
from benchpub.pages.compare import compare_link
from benchpub.pages.markup import Tone, aside, badge, joined, say, tag
from benchpub.pages.tables import (
    UNKNOWN,
    Cell,
    Column,
    Table,
    count,
    figure,
    numeric,
    tabulate,
    text,
    unknown,
)

EVERY_PAIR_UP_TO = 12
EFFECTS: dict[Effect, tuple[str, Tone]] = {
    "more": ("More checks", "good"),
    "trade-off": ("Trade-off", "accent"),
    "same": ("Same checks", "plain"),
    "less": ("Fewer checks", "bad"),
    "varied": ("Varied by run", "warn"),
    "not shown": ("Cannot be shown", "plain"),
}
LIKE_FOR_LIKE, UNLIKE = badge("Like for like", "good"), badge("Not like for like", "warn")


def findings_table(group: Group) -> Table | None:
    """What each dearer setting bought. None where that is nothing for all, and a sentence has said so."""
    findings = group.findings
    if not findings or {dearer.effect for dearer in findings.dearer} in ({"same"}, {"not shown"}):
        return None
    cheapest_for = {s.name: same[0].name for same in findings.same_checks for s in same}

    def way(dearer: Dearer) -> Cell | None:
        name = dearer.against_cheapest.higher.name
        return text("Itself" if cheapest_for.get(name) == name else cheapest_for.get(name))

    return tabulate(
        f"Dearer settings of {group.name}",
        findings.dearer,
        Column("Setting", lambda d: text(d.against_cheapest.higher.name)),
        numeric("n", lambda d: count(d.against_cheapest.higher.n)),
        numeric("Extra cost", lambda d: _extra_cost(d.against_cheapest), cells.unit_of(group.unit)),
        Column(f"Against {findings.cheapest.name}", _bought),
        Column(f"Cheapest with the same {'gating ' * _has_ungated(group)}checks", way),
    )


def _has_ungated(group: Group) -> bool:
    return group.gated and not all(scoring.rubric.gate for scoring in group.scorings)


def _extra_cost(comparison: Comparison) -> Cell | None:
    share = None if comparison.share_more is None else f"+{display.percent(comparison.share_more)}"
    below = joined([share, comparison.cost_caveat], ". ")
    return cells.amount_cell(comparison.difference, comparison.lower.unit, below)


def _bought(dearer: Dearer) -> Cell:
    return Cell(joined([badge(*EFFECTS[dearer.effect]), _changes(dearer.against_cheapest)]))


def _changes(comparison: Comparison) -> Markup:
    """On every rubric, whether or not like for like depends on it."""
    lines: list[Markup] = []
    for rubric in comparison.rubrics:
        changes = {"Gained": rubric.gained, "Lost": rubric.lost, "Varied": rubric.varied}
        changed = cells.check_changes(rubric.scoring, changes)
        if changed and len(comparison.rubrics) > 1:
            lines.append(tag("small", "", f"On {rubric.scoring.rubric.name}"))
        lines += changed
    return joined(lines)


def _lists_every_pair(group: Group) -> bool:
    return sum(summary.mean is not None for summary in group.settings) <= EVERY_PAIR_UP_TO


def comparisons_table(group: Group, links: Links) -> Table | None:
    def details(comparison: Comparison) -> Cell | None:
        names = comparison.lower.name, comparison.higher.name
        path = compare_link(group, *names)
        anchor = '<a href="{}" aria-label="Compare {} with {}">Compare</a>'
        return text(path and say(anchor, links.to(path), *names))

    sides = {summary: _side(summary) for summary in group.settings if summary.mean is not None}
    return tabulate(
        f"Comparisons in {group.name}",
        group.comparisons if _lists_every_pair(group) else group.neighbour_comparisons,
        Column("Lower cost", lambda c: sides[c.lower]),
        Column("Higher cost", lambda c: sides[c.higher]),
        numeric("Difference", _difference, cells.unit_of(group.unit)),
        numeric("Lower by", _share_less, "of the higher", UNKNOWN),
        Column("What the higher cost passed", _likeness),
        Column("In full", details),
    )


def comparisons_aside(group: Group) -> Markup:
    return aside(
        "Like for like means that every run on both sides passed the same checks",
        "on the gating rubrics." if group.gated else "on every rubric.",
        None if _lists_every_pair(group) else "Only neighbours in cost are listed.",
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
        return Cell(joined([LIKE_FOR_LIKE, changes]))
    return Cell(joined([UNLIKE, tag("small", "", comparison.unlike_reason), changes]))
