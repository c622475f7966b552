"""Chooses what the compare page offers: settings with costs on one basis, and runs with their repeats."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from benchpub.method.comparing.groups import Group
from benchpub.method.comparing.standings import Standing
from benchpub.method.measures.summaries import Summary
from benchpub.method.runs import Run


class Sides:
    """Holds a group's settings and runs as they are compared."""

    def __init__(self, group: Group, experiment_runs: Sequence[Run]) -> None:
        self.group, self._experiment_runs = group, experiment_runs
        # Behind a gate the question is what an accepted run cost, so no score stands beside the costs.
        self.standings = None if group.gated else group.main_standings
        scoring = self.standings and self.standings.measure.scoring
        self.tries = scoring.tries if scoring else 1

    def standing(self, summary: Summary) -> Standing | None:
        return self.standings.row_of(summary.setting) if self.standings else None

    @cached_property
    def settings(self) -> list[Summary]:
        """Its settings, each with its cost on the basis of the score beside it."""
        return list(map(self._on_basis, self.group.settings))

    @property
    def rebased(self) -> bool:
        """Whether that basis changes any setting's cost."""
        return any(
            a.cost.mean != b.cost.mean for a, b in zip(self.settings, self.group.settings, strict=True)
        )

    @cached_property
    def runs(self) -> list[Run]:
        """Its runs with their costs on the same basis, and then their repeats and originals elsewhere."""
        charged = {run.id: run for summary in self.settings for run in summary.runs}
        own = {run.id: charged.get(run.id, run) for run in self.group.runs}
        elsewhere = {run.id: run for pair in self.repeats for run in pair if run.id not in own}
        return [*own.values(), *elsewhere.values()]

    @cached_property
    def repeats(self) -> list[tuple[Run, Run]]:
        return repeated_runs(self.group, self._experiment_runs)

    def _on_basis(self, summary: Summary) -> Summary:
        """Give the setting with only the runs that its score covers, charged for the score's tries."""
        if row := self.standing(summary):
            return row.summary
        if self.tries == 1:
            return summary
        return replace(summary, withheld=self.no_basis)

    @property
    def no_basis(self) -> str:
        """Why a setting without a score has no cost, where the score allows several tries."""
        return f"It has no score, and so no cost for {self.tries:,} tries"


def repeated_runs(group: Group, experiment_runs: Sequence[Run]) -> list[tuple[Run, Run]]:
    """List each original with its repeat, where either is the group's, whether or not their costs count."""
    if not group.own_repeats:
        return []
    by_id, own = {run.id: run for run in experiment_runs}, {run.id for run in group.runs}
    pairs = ((by_id.get(run.facts.get("repeats") or ""), run) for run in experiment_runs)
    return [(first, again) for first, again in pairs if first and own & {first.id, again.id}]
