"""Answers "Did higher cost buy more?" for a group. Behind a gate, the answer lies in the checks passed."""

from collections import Counter
from collections.abc import Sequence

from markupsafe import Markup

from benchpub.method import display
from benchpub.method.comparing.findings import Dearer, Effect, Findings
from benchpub.method.comparing.groups import Group
from benchpub.method.measures.summaries import Summary
from benchpub.pages.phrases import joined, listed, with_left_out
from benchpub.pages.tables.cells import named_checks
from benchpub.pages.templating import Macros
from benchpub.pages.views.experiment.answer import Answer
from benchpub.pages.views.experiment.score_answers import standings_answer

QUESTION = "Did higher cost buy more?"
WITHOUT_GAIN: dict[Effect, str] = {
    "same": "passed the same checks",
    "less": "passed fewer checks",
    "varied": "gained no check in every run",
    "not shown": "could not be compared check by check",
}
UNANIMOUS: dict[Effect, str] = {
    "more": "Yes. {} passed more checks than {}.",
    "trade-off": "It is a trade-off. {} gained some against {}, but did not keep all the others.",
    "same": "No. {} passed the same checks as {}.",
    "less": "No. {} passed fewer checks than {}.",
}
GAINS = ("more", "trade-off")

_show = Macros("cohort.html")


def answer_of(group: Group) -> Answer | None:
    """Answer for a group: from its checks where it has a gate, and from the frontier where it has none."""
    standings = group.main_standings
    if group.is_ranked:
        return standings_answer(group, standings) if standings else None
    if group.superseded or (standings and standings.measure.scoring and not group.gated):
        return None
    if not group.findings:
        return None
    answer = _from_findings(group.findings, group.noun, scored=_has_scores(group))
    if rejecting := [summary for summary in group.settings if summary.rejected]:
        # The dearer setting may have bought acceptance itself, which a bare "No" would deny.
        verdict = "Among accepted runs: " + answer.verdict[0].lower() + answer.verdict[1:]
        return answer._replace(verdict=verdict, rejecting=rejecting)
    return answer


def _has_scores(group: Group) -> bool:
    return any(run.finals for run in group.runs)


def _from_findings(findings: Findings, noun: str, *, scored: bool) -> Answer:
    cheapest = findings.cheapest
    tied = [d for d in findings.dearer if not d.against_cheapest.difference]
    dearer = [d for d in findings.dearer if d.against_cheapest.difference]
    lead = _show.cheapest(cheapest, [d.against_cheapest.higher.name for d in tied])
    if not scored or not dearer:
        spread = _dearest(dearer[-1]) if dearer else ""
        return Answer(f"Which {noun} cost least?", lead, spread, findings.left_out)
    gain = next((d for d in dearer if d.effect in GAINS), None)
    detail = [lead, _first_gain(gain)] if gain else [lead, _effects(dearer, noun), _dearest(dearer[-1])]
    return Answer(
        QUESTION, _verdict(dearer, cheapest, noun, tied=bool(tied)), joined(detail), findings.left_out
    )


def _verdict(dearer: Sequence[Dearer], cheapest: Summary, noun: str, *, tied: bool) -> str:
    kinds, name = {setting.effect for setting in dearer}, with_left_out(cheapest.name, cheapest.left_out)
    every = f"Every dearer {noun}" if dearer[1:] else dearer[0].against_cheapest.higher.name
    than = f"the cheapest, {name}" if dearer[1:] and not tied else f"the cheaper {name}"
    if len(kinds) == 1 and (verdict := UNANIMOUS.get(dearer[0].effect)):
        return verdict.format(every, than)
    if gains := [d.against_cheapest.higher.name for d in dearer if d.effect in GAINS]:
        among = f"Of {len(dearer):,} dearer {noun}s"
        return f"In part. {among}, {listed(gains, most=2)} passed a check that {than}, did not."
    if kinds <= {"same", "less"}:
        return f"No. Paying more bought no check beyond those of {than}."
    if "not shown" in kinds:
        why = f"not every {noun} could be compared check by check"
        return f"The data cannot say. No {noun} cost less than {name}, but {why}."
    return f"Not reliably. No dearer {noun} gained a check over {name} in every run."


def _effects(dearer: Sequence[Dearer], noun: str) -> str | None:
    effects = Counter(setting.effect for setting in dearer)
    if len(effects) == 1:
        return None
    parts = [f"{effects[effect]:,} {did}" for effect, did in WITHOUT_GAIN.items() if effects[effect]]
    return f"Of the dearer {noun}s, {listed(parts)}."


def _extra(dearer: Dearer) -> str:
    comparison = dearer.against_cheapest
    extra = comparison.high.unit.show(comparison.difference)
    share = "" if comparison.share_more is None else f" (+{display.percent(comparison.share_more)})"
    estimated = ", on an estimate" if comparison.caveat else ""
    return f"{extra} more{share}{estimated}"


def _dearest(dearer: Dearer) -> Markup:
    return _show.dearest(dearer.against_cheapest.higher, _extra(dearer))


def _first_gain(dearer: Dearer) -> Markup:
    rubrics = dearer.against_cheapest.rubrics
    gained = named_checks(*((r.scoring, r.gained) for r in rubrics))
    lost = named_checks(*((r.scoring, r.lost) for r in rubrics))
    varied = named_checks(*((r.scoring, r.varied) for r in rubrics))
    return _show.first_gain(dearer.against_cheapest.higher, _extra(dearer), gained, lost, varied)
