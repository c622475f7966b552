"""Defines the scope of a figure: the runs that it covers, and the labels and notes that must go with it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from benchpub.method.calls.figure import CallError, Figure, OneOrMore, with_labels
from benchpub.method.calls.lookup import as_list, group_of, pick, setting_of, standings_for
from benchpub.method.comparing.groups import Group
from benchpub.method.comparing.standings import Standing, Standings
from benchpub.method.comparing.suites import SuiteReport
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.summaries import Summary
from benchpub.method.report import Report
from benchpub.method.runs import Run


@dataclass(frozen=True)
class Scope(ABC):
    """Makes figures of some runs, with the labels and notes that go wherever those runs are shown."""

    about: str
    """Says whose runs they are, as in "Request app, Model A"."""

    def figure(
        self,
        what: str,
        value: Fraction | None,
        measure: Measure,
        text: str,
        formula: str,
        *labels: str | None,
        is_claim: bool = False,
    ) -> Figure:
        """Make a figure of the measure. A claim also names its cohort, where there are several."""
        tag = measure.tag
        return Figure(
            value,
            measure.unit.published_name,
            with_labels(text, *labels, *self._labels(is_claim)),
            f"{what} for {self.about}" + (f", on the tasks with {tag.name} {tag.value}" if tag else ""),
            formula,
            self._runs(measure),
            lambda run: str(measure.of(run)),
            self._notes(measure),
            measure.quantity,
        )

    @abstractmethod
    def _runs(self, measure: Measure) -> Sequence[Run]: ...

    @abstractmethod
    def _labels(self, is_claim: bool) -> list[str | None]: ...

    @abstractmethod
    def _notes(self, measure: Measure) -> list[str]: ...


@dataclass(frozen=True)
class GroupScope(Scope):
    """Covers one setting of a cohort or pool, or a mix of its settings."""

    group: Group
    summary: Summary

    def _runs(self, measure: Measure) -> Sequence[Run]:
        return self.summary.of(measure).runs

    def _labels(self, is_claim: bool) -> list[str | None]:
        group = self.group
        if not (is_claim and group.one_of_several):
            where = [group.distinction, "pooled" if group.pool else None]
        elif group.pool:
            where = [group.name.replace("Pool of", "pooled:", 1)]
        else:
            where = [f"in {group.name_in_a_sentence}"]
        provisional = group.provisional if self.summary.setting is None else None
        return [*where, provisional, "demonstration" if group.experiment.demonstration else None]

    def _notes(self, measure: Measure) -> list[str]:
        return _notes_on(self.group, measure)


@dataclass(frozen=True)
class SuiteScope(Scope):
    """Covers one setting in all the experiments of a suite, or without a `row` all its settings."""

    suite: SuiteReport
    standings: Standings
    row: Standing | None = None

    @property
    def measure(self) -> Measure:
        """The suite's measure, which gives for a run its result in its own experiment."""
        own = {part.group.experiment.id: part.standings.measure for part in self.suite.parts}
        return replace(self.standings.measure, title="Result", of=lambda run: own[run.experiment].of(run))

    def _runs(self, measure: Measure) -> Sequence[Run]:
        return self.row.runs if self.row else ()

    def _labels(self, is_claim: bool) -> list[str | None]:
        # The distinction already names a pool that is one of several groups.
        pooled = any(part.group.pool and not part.group.one_of_several for part in self.suite.parts)
        return [self.suite.distinction, "pooled" if pooled else None]

    def _notes(self, measure: Measure) -> list[str]:
        notes = [f"Averaged because: {self.suite.spec.reason}"]
        for group, standings in self.suite.parts:
            notes += [f"{group.experiment.name}. {note}" for note in _notes_on(group, standings.measure)]
        return notes


def _notes_on(group: Group, measure: Measure) -> list[str]:
    notes = [f"Pooled because: {group.pool.reason}"] if group.pool else []
    if group.cost_includes and measure.unit == group.cost.unit:
        notes.append(f"Cost includes: {group.cost_includes}")
    for name, versions in group.mixed_versions.items():
        if name == "prompt hash":
            notes.append(f"Mixed prompts: {len(versions):,}")
        else:
            notes.append(f"Mixed {name} versions: {', '.join(versions)}")
    return notes


def standing_of(scope: GroupScope, measure: Measure) -> tuple[Standings, Standing]:
    standings = standings_for(scope.group, measure)
    if not (row := standings.row_of(scope.summary.setting)) or not row.rank:
        raise CallError(f"{scope.summary.name} is not ranked, as its {measure.noun} is not fully known.")
    return standings, row


def accepted_only(*scopes: GroupScope) -> str | None:
    """Label a statement about checks where it leaves out rejected runs, which might contradict it."""
    return "accepted runs only" if any(scope.summary.rejected for scope in scopes) else None


def scope_of(
    report: Report, experiment: OneOrMore, cohort: OneOrMore | None, setting: OneOrMore | None
) -> GroupScope:
    """Find the runs that a call averages. It cannot reach across cohorts without a pool."""
    return _scope(group_of(report, experiment, cohort, setting), setting)


def _scope(group: Group, setting: OneOrMore | None) -> GroupScope:
    # A setting may be listed under both its id and the name that pages show.
    chosen = list(dict.fromkeys(setting_of(group, name) for name in as_list(setting)))
    if len(chosen) == 1:
        summary, name = chosen[0], chosen[0].name
    elif chosen:
        summary = group.mix(run for part in chosen for run in part.runs)
        name = f"a mix of {', '.join(part.name for part in chosen)}"
    else:
        summary, name = group.overall, f"a mix of its {group.noun}s"
    if summary.withheld:
        raise CallError(f"The rules forbid this mean. {summary.withheld}.", "Name one setting.")
    return GroupScope(f"{group.full_name}, {name}", group, summary)


def sides_of(
    report: Report, experiment: OneOrMore, cohort: OneOrMore | None, one: str, other: str
) -> tuple[GroupScope, GroupScope]:
    """Find two settings of one group that may be compared."""
    group = group_of(report, experiment, cohort, [one, other])
    for name in (one, other):
        if (
            name not in group.by_setting
            and (apart := group_of(report, experiment, cohort, name)) is not group
        ):
            message = f"{name} is in {apart.name}, which is not compared with {group.name}."
            raise CallError(message, "Compare results that were measured alike, or join them in a pool.")
    first, second = _scope(group, one), _scope(group, other)
    if first.summary is second.summary:
        raise CallError("A setting is compared with itself.", "Name two settings.")
    if not first.group.comparable(first.summary, second.summary):
        raise CallError("A single run is not compared with the mean of a pair.")
    return replace(first, about=f"{first.about} against {second.summary.name}"), second


def suite_scope_of(report: Report, suite: str) -> SuiteScope:
    found = pick("suite", suite, report.suites)
    if not found.standings:
        raise CallError(f"No setting has a result in every experiment of {suite}.")
    return SuiteScope(found.spec.name, found, found.standings)


def suite_standing_of(report: Report, suite: str, setting: str) -> tuple[SuiteScope, Standing]:
    """Find a setting's overall figure, and narrow the suite's scope to it."""
    scope = suite_scope_of(report, suite)
    rows = {
        name or "": row for row in scope.standings.rows for name in (row.summary.name, row.summary.setting)
    }
    if setting not in rows and any(setting in part.group.by_setting for part in scope.suite.parts):
        raise CallError(
            f"{setting} lacks a result in some experiment of {suite}, so it has no overall figure."
        )
    row = pick("setting", setting, rows)
    return replace(scope, about=f"{scope.about}, {row.summary.name}", row=row), row
