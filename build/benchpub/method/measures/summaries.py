"""Counts and averages a set of runs, such as those of one setting."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple

from benchpub.method import display
from benchpub.method.exact import total
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.registry import cost_measure
from benchpub.method.measures.statistic import Statistic
from benchpub.method.measures.value import Value
from benchpub.method.runs import Run
from benchpub.method.scoring.outcomes import CheckSet, Outcome, checks_with

PromptKind = Literal["authoring", "planned", "corrections", "clarifications", "self_reviews"]


class Counts(NamedTuple):
    registered: int
    finished: int
    accepted: int | None
    """None where no gate applies."""
    spend_only: int
    pending: int
    ungated: "Counts | None" = None
    """Where a gate applies to only some of the runs, the others: they could not have been accepted."""

    def describe(self, *, successes_only: bool) -> str:
        """Write the counts out. Where failed runs went unpublished, none may read as a success rate."""
        count, word = (self.finished, "completed") if self.accepted is None else (self.accepted, "accepted")
        if self.registered and self.pending == self.registered:
            return f"{display.counted(self.pending, 'run')} registered, none made yet"
        pending = self.pending - (self.ungated.pending if self.ungated else 0)
        eligible = self.registered - (self.ungated.registered if self.ungated else 0) - pending
        rest = (
            f"; with no gate, {self.ungated.describe(successes_only=successes_only)}" if self.ungated else ""
        )
        if successes_only:
            return display.counted(count, f"{word} run") + rest
        if pending and not eligible:
            return f"{display.counted(pending, 'run')} still to come{rest}"
        to_come = f", {pending:,} still to come" if pending else ""
        return f"{count:,} of {display.counted(eligible, 'run')} {word}{to_come}{rest}"


def count(runs: Sequence[Run]) -> Counts:
    gated = [run.accepted for run in runs if run.accepted is not None]
    finished, spend_only = sum(run.status == "completed" for run in runs), sum(run.spend_only for run in runs)
    ungated = count([run for run in runs if run.accepted is None]) if 0 < len(gated) < len(runs) else None
    pending = sum(run.status == "pending" for run in runs)
    return Counts(len(runs), finished, sum(gated) if gated else None, spend_only, pending, ungated)


class LeftOut(NamedTuple):
    """Holds a setting's started runs that a figure leaves out. They are named wherever it comes first."""

    runs: tuple[Run, ...]

    @property
    def spend(self) -> Fraction | None:
        """What they are known to have spent."""
        known = [run.spend.number for run in self.runs if run.spend.number is not None]
        return total(known) if known else None

    @property
    def note(self) -> str | None:
        """A note such as "2 runs left out, at a spend of $18.00", or None where there are none."""
        if not self.runs:
            return None
        rejected = sum(run.accepted is False and run.attempted for run in self.runs)
        kinds = {"rejected": rejected, "left out": len(self.runs) - rejected}
        counts = " and ".join(f"{display.counted(n, 'run')} {kind}" for kind, n in kinds.items() if n)
        units = {run.spend.unit for run in self.runs}
        if self.spend is None or len(units) > 1:
            return f"{counts}, at an unknown spend"
        at_least = not all(run.spend.complete for run in self.runs)
        return f"{counts}, at a spend of {Value(self.spend, units.pop(), at_least=at_least)}"


NONE_LEFT_OUT = LeftOut(())


def left_out_of(runs: Sequence[Run], covered: Sequence[Run]) -> LeftOut:
    if len(covered) >= len(runs):
        return NONE_LEFT_OUT
    ids = {run.id for run in covered}
    return LeftOut(
        tuple(run for run in runs if run.id not in ids and run.status not in ("pending", "running"))
    )


class Coverage(NamedTuple):
    """Holds what a summary's runs passed on one rubric."""

    always: CheckSet
    ever: CheckSet
    passed_set: object | None
    """Set where every run passed the same checks. Equal ones mean the same checks."""


@dataclass(frozen=True, eq=False)
class Summary:
    """Holds the runs of one setting, or with no setting the mix of a whole cohort or pool."""

    setting: str | None
    unit: str
    runs: tuple[Run, ...]
    withheld: str | None = None
    """Why the method forbids a mean of these runs."""
    label: str | None = None
    """What pages show in place of a setting that holds a hash."""

    @cached_property
    def name(self) -> str:
        """The setting as pages name it."""
        if not self.setting:
            return "Mix of settings"
        run, label = self.runs[0], self.label or self.setting
        return label if run.name is run.setting else label.replace(run.setting, run.name, 1)

    @cached_property
    def is_a_model(self) -> bool:
        """Whether its setting is only a model."""
        return bool(self.setting == self.runs[0].facts["model"])

    @property
    def model(self) -> str | None:
        """The id of its runs' model, unless they have several."""
        models: set[str] = {run.facts["model"] for run in self.runs}
        return models.pop() if len(models) == 1 else None

    @cached_property
    def counts(self) -> Counts:
        return count(self.runs)

    @cached_property
    def counted(self) -> tuple[Run, ...]:
        return tuple(run for run in self.runs if run.counted)

    @property
    def completed(self) -> list[Run]:
        return [run for run in self.runs if run.status == "completed"]

    @cached_property
    def attempted(self) -> tuple[Run, ...]:
        return tuple([run for run in self.runs if run.attempted])

    @cached_property
    def left_out(self) -> LeftOut:
        """The runs that no mean of costs covers."""
        return left_out_of(self.runs, self.counted)

    @property
    def rejected(self) -> list[Run]:
        """Completed but not accepted. No cost statistic or set of passed checks covers them."""
        return [run for run in self.completed if not run.counted]

    @property
    def spend_only(self) -> list[Run]:
        return [run for run in self.runs if run.spend_only]

    @cached_property
    def _statistics(self) -> dict[Measure, Statistic]:
        return {}

    def of(self, measure: Measure) -> Statistic:
        """Average a measure over the counted runs. A score covers the rejected too, or failing would pay."""
        if measure not in self._statistics:
            covered = () if self.withheld else self.attempted if measure.scoring else self.counted
            none = "No completed run" if covered or self.counts.accepted is None else "No accepted run"
            self._statistics[measure] = Statistic(measure, covered, self.withheld or none)
        return self._statistics[measure]

    @cached_property
    def cost(self) -> Statistic:
        return self.of(cost_measure(self.unit))

    @cached_property
    def corrections(self) -> int | None:
        """The corrections in all the runs behind the mean cost, or None if any of them does not say."""
        counts = [run.prompts.corrections for run in self.cost.runs]
        return None if None in counts or not counts else sum(filter(None, counts))

    @cached_property
    def coverage(self) -> dict[str, Coverage]:
        """What was passed on each rubric on which every counted run has a derived score."""
        rubrics = self.counted[0].finals if self.counted else ()
        found = {rubric: coverage_of(self.counted, rubric) for rubric in rubrics}
        return {rubric: coverage for rubric, coverage in found.items() if coverage}


def noun_for(settings: Iterable[Summary]) -> str:
    """Say what pages call these settings: "model" where each is only a model, and otherwise "setting"."""
    return "model" if all(map(attrgetter("is_a_model"), settings)) else "setting"


def coverage_of(runs: Iterable[Run], rubric: str) -> Coverage | None:
    """Find what some runs passed on a rubric, or give None unless each has every verdict."""
    always, ever, passed_sets = -1, 0, set()
    for run in runs:
        card = run.finals.get(rubric)
        if not card or (passed_set := (score := card.score).passed_set) is None:
            return None
        always, ever = always & score.passed_checks, ever | score.passed_checks
        ever |= checks_with(score.outcomes or b"", Outcome.MIXED) if score.shares else 0
        passed_sets.add(passed_set)
    return Coverage(always, ever, passed_sets.pop() if len(passed_sets) == 1 else None)
