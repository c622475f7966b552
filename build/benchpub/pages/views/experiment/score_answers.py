"""Says who leads a standing, and whether cost bought it, claiming no more than the evidence does."""

from collections.abc import Sequence
from itertools import pairwise

from benchpub.method.comparing.groups import Group
from benchpub.method.comparing.standings import Standing, Standings
from benchpub.pages.phrases import joined, listed, with_left_out
from benchpub.pages.templating import Macros
from benchpub.pages.views.experiment.answer import Answer

_show = Macros("cohort.html")


def standings_answer(group: Group, standings: Standings) -> Answer | None:
    """Answer for two ranked settings or more. For a score with costs, the question is what cost bought."""
    measure, ranked = standings.measure, standings.ranked
    if not ranked[1:]:
        return None
    subject = f" on {measure.title}" if measure.scoring and len(group.scorings) > 1 else ""
    priced = [row.summary for row in ranked if row.summary.cost.complete] if group.has_costs else []
    costs = {summary.cost.mean for summary in priced}
    if not measure.scoring or len(costs) < 2:
        question = f"Which {standings.noun} had the {measure.extreme} {_noun(standings)}{subject}?"
        same_cost = (
            f"Every {standings.noun} cost the same."
            if measure.scoring and len(priced) == len(ranked)
            else None
        )
        return Answer(
            question, leaders_sentence(standings), joined([same_cost, evidence_sentence(standings)])
        )
    frontier = standings.frontier(group.cost)
    unpriced = [row.summary for row in ranked if not row.summary.cost.complete]
    verdict, detail = _along_frontier(standings, frontier, " with a full cost" if unpriced else "")
    leader = leaders_sentence(standings) if frontier[-1].rank != 1 else None
    detail = joined([detail, leader, evidence_sentence(standings)])
    return Answer(f"Did higher cost buy more{subject}?", verdict, detail, unpriced)


def leaders_sentence(standings: Standings, noun: str | None = None) -> str:
    """Name first place. Only a setting that is separated from all the others is called the best."""
    names, value, noun = _names(standings.leaders), standings.rows[0].value, noun or _noun(standings)
    if standings.leaders[1:]:
        return f"{names} tied for the {standings.measure.extreme} {noun}, at {value}."
    word = "best" if standings.leader_is_separated else standings.measure.extreme
    return f"{names} had the {word} {noun}, at {value}."


def evidence_sentence(standings: Standings) -> str:
    """Say whether other settings might be first."""
    if not standings.has_evidence:
        noun = "scores" if standings.measure.scoring else "values"
        return f"These {noun} have no interval, so a gap between two may be chance."
    contenders = [row for row in standings.ranked if row.best_rank == 1]
    if all(row.rank == 1 for row in contenders):
        return ""
    priced = [row for row in contenders if row.summary.cost.complete]
    least = min((row.summary.cost.mean or 0 for row in priced), default=None)
    cheapest = [row for row in priced if row.summary.cost.mean == least]
    among = "" if len(priced) == len(contenders) else " with a full cost"
    names = listed([row.summary.name for row in contenders[:4]], len(contenders), 3)
    return _show.contenders(names, cheapest[0] if len(cheapest) == 1 < len(priced) else None, among)


def _noun(standings: Standings) -> str:
    return "score" if standings.measure.scoring else standings.measure.noun


def _names(rows: Sequence[Standing]) -> str:
    return listed([with_left_out(row.summary.name, row.left_out) for row in rows], most=3)


def _along_frontier(standings: Standings, frontier: Sequence[Standing], among: str) -> tuple[str, str]:
    """Give the verdict on whether cost bought a better score, and its detail."""
    cheap, best, noun = frontier[0], frontier[-1], standings.noun
    higher = "lower" if standings.measure.better == "lower" else "higher"
    priced = [row for row in standings.ranked if row.summary.cost.complete]
    alone = sum(row.summary.cost.mean == cheap.summary.cost.mean for row in priced) == 1
    if cheap.rank == best.rank:
        names = _names(frontier)
        verdict = (
            f"No. {names} cost least, and no {noun}{among} scored {higher}."
            if alone
            else f"No. No {noun}{among} cost less than {names}, and none scored {higher}."
        )
        return verdict, _show.results(listed(list(map(_show.scored, frontier[:4])), len(frontier), 3))
    cheapest = (
        f"{f'the cheapest {noun}' if alone else f'one of the cheapest {noun}s'}{among}, {_names([cheap])}"
    )
    top, span = _names([best]), _show.frontier(cheap, best)
    if not standings.test(best, cheap):
        return f"The data cannot say. {top} scored {higher} than {cheapest}, but that may be chance.", span
    if not standings.separates(best, cheap):
        return (
            f"Not measurably. The data cannot separate {cheapest}, from {top}, which scored {higher}.",
            span,
        )
    gain = f"{top} scored better than {cheapest}: {best.value} against {cheap.value}."
    on_frontier = {row.summary for row in frontier}
    if matched := [row for row in priced if row.summary not in on_frontier]:
        dearest = max(matched, key=lambda row: row.summary.cost.mean or 0)
        rival = next(row for row in frontier if (row.rank or 0) <= (dearest.rank or 0))
        rest = f"Off the frontier: {listed([row.summary.name for row in matched[:4]], len(matched), 3)}."
        exception = (
            f"But {dearest.summary.name} cost at least as much as {_names([rival])}, and scored no {higher}."
        )
        return f"In part. {gain} {exception}", joined([span, rest * (len(matched) > 1)])
    if frontier[2:] and not all(standings.separates(dearer, before) for before, dearer in pairwise(frontier)):
        return f"In part. {gain} The data do not separate every step between them.", span
    return f"Yes. {gain}", span
