"""Finds what changed between two releases, and whether each altered measurement or protocol was declared."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa
import pyarrow.compute as pc

from benchpub.export.differences import TOLERANCE_ACROSS_METHODS
from benchpub.integrity.diff.changes import RowChange, changes
from benchpub.integrity.diff.corrections import DERIVED_COLUMNS, alters_measurement, new_corrections
from benchpub.integrity.diff.method_change import MethodChange
from benchpub.integrity.diff.redaction import later_spellings, renumbered_variants, respelt, respelt_ids
from benchpub.integrity.diff.release import Release
from benchpub.integrity.sites.site import open_site, without_secrets
from benchpub.method.protocol import ProtocolChange, protocol_changes
from benchpub.study.config import CONFIG_FILE, Correction
from benchpub.study.problems import Place, Problem, Problems
from benchpub.study.tables import INPUT_TABLES, PUBLISHED_TABLES

ChangeKind = Literal["added", "changed", "removed"]
_ABOUT_RUNS = (*INPUT_TABLES, "run_values")


@dataclass(frozen=True)
class RunDiff:
    """Holds how one run differs between two releases."""

    run: str
    kind: ChangeKind
    changes: tuple[RowChange, ...]
    """In a changed run, the cells and rows that differ."""
    altered: tuple[RowChange, ...]
    """Those in which a published measurement changed or vanished. For a removed run, its own row."""
    declared: bool
    """A correction that is new in this release names the run or its experiment."""

    @property
    def undeclared(self) -> bool:
        return bool(self.altered) and not self.declared


@dataclass(frozen=True)
class ReleaseDiff:
    """Holds all that differs between two releases."""

    runs: tuple[RunDiff, ...]
    figures: tuple[RowChange, ...]
    assets: Mapping[str, ChangeKind]
    """The study's own files, by their path in it."""
    corrections: tuple[Correction, ...]
    """Those that are new in this release."""
    methods: tuple[int | None, int | None]
    """The versions of the rules, old and new."""
    protocols: tuple[tuple[str, ProtocolChange], ...]
    """Each change to a published protocol, after the id of its experiment."""

    @property
    def ok(self) -> bool:
        return not any(run.undeclared for run in self.runs) and all(
            change.amendment for _, change in self.protocols
        )


def diff(old: str | Path, new: str | Path) -> ReleaseDiff:
    """Compare two sites, each a folder or a URL. Raises StudyError if one cannot be read."""
    with open_site(old) as old_site, open_site(new) as new_site:
        pair = _ReleasePair(Release(without_secrets(old), old_site), Release(without_secrets(new), new_site))
        return ReleaseDiff(
            tuple(pair.runs()),
            tuple(pair.figures()),
            pair.assets(),
            pair.corrections,
            pair.methods,
            tuple(pair.protocols()),
        )


def check_against_release(previous: str | Path, new: Path, problems: Problems) -> None:
    """Report each published measurement or protocol that changed without a new correction or amendment."""
    with open_site(previous) as old_site, open_site(new) as new_site:
        pair = _ReleasePair(Release(without_secrets(previous), old_site), Release("site", new_site))
        undeclared = [run for run in pair.runs() if run.undeclared]
        unamended = [(name, change) for name, change in pair.protocols() if not change.amendment]
    problems.add_many(len(undeclared), lambda index: _problem(undeclared[index]))
    for name, change in unamended:
        message = f"The published protocol has changed ({change.key})."
        fix = f"Restore it, or add an amendment: {{date: YYYY-MM-DD, text: ..., covers: [{change.key}]}}."
        problems.error("undeclared-protocol", Place(CONFIG_FILE, key=f"experiment {name}"), message, fix)


def _problem(run: RunDiff) -> Problem:
    # Old values stay out of the message: they may be what this release set out to redact.
    what = ", ".join(dict.fromkeys(change.column or change.table for change in run.altered))
    message = "is gone" if run.kind == "removed" else f"has changed ({what})"
    fix = "Restore it, or add a correction with a date, a text and its id under `runs`."
    place = Place(CONFIG_FILE, key="corrections")
    return Problem("error", "undeclared-change", place, f"The published run {run.run} {message}.", fix)


class _ReleasePair:
    """Compares two releases, after spelling the old one's redacted texts as the new one does."""

    def __init__(self, old: Release, new: Release) -> None:
        self.old, self.new = old, new
        self.methods = (old.manifest.method, new.manifest.method)
        changed = [name for name in _ABOUT_RUNS if name != "runs" and self._differs(name)]
        if old.settings.measures != new.settings.measures and old.has_table("run_values"):
            changed.append("run_values")
        old_tables, self._new_tables = (
            {name: _with_units(release, name) for name in ("runs", *changed)} for release in (old, new)
        )
        public = (*new.settings.privacy.public, *new.settings.authors)
        self._spellings = later_spellings(old_tables, self._new_tables, public)
        self._old_tables = {name: respelt(table, self._spellings) for name, table in old_tables.items()}
        self._old_tables["runs"] = renumbered_variants(self._old_tables["runs"], self._new_tables["runs"])
        earlier = [
            respelt_ids(correction, self._spellings, runs="run", experiments="experiment")
            for correction in old.settings.corrections
        ]
        self.corrections = tuple(new_corrections(earlier, new.settings.corrections))

    def runs(self) -> Iterator[RunDiff]:
        old, new = self._old_tables["runs"], self._new_tables["runs"]
        by_run = self._changes_by_run(old, new)
        declared = self._declared(old) | self._declared(new)
        unmeasured = _without_result(old, new)
        derived = self._derived_scores() if by_run else set()

        def is_derived(change: RowChange) -> bool:
            return _identity(change) in derived

        method = None
        if self.methods[0] != self.methods[1]:
            method = MethodChange(self.old, self.new, old, self._spellings, is_derived)
        for run, found in sorted(by_run.items()):
            edits = [] if run in unmeasured else method.unexplained(run, found) if method else found
            altered = tuple(
                change for change in edits if alters_measurement(change, derived=is_derived(change))
            )
            kind = _kind(found[0])
            yield RunDiff(run, kind, tuple(found) if kind == "changed" else (), altered, run in declared)

    def _changes_by_run(self, old_runs: pa.Table, new_runs: pa.Table) -> dict[str, list[RowChange]]:
        found = list(changes("runs", old_runs, new_runs))
        in_both = old_runs["run"].filter(pc.is_in(old_runs["run"], new_runs["run"]))
        for name, old in self._old_tables.items():
            if name != "runs":
                new = self._new_tables[name]
                found += changes(
                    name, *(table.filter(pc.is_in(table["run"], in_both)) for table in (old, new))
                )
        by_run = defaultdict(list)
        for change in filter(self._is_comparable, found):
            by_run[change.key.get("run", "")].append(change)
        return by_run

    def _declared(self, runs: pa.Table) -> set[str]:
        """Return the runs that a new correction names, by their own id or their experiment's."""
        experiments = pa.array([name for one in self.corrections for name in one.experiments], pa.string())
        named = {run for correction in self.corrections for run in correction.runs}
        return named | _ids(runs, pc.is_in(runs["experiment"], experiments))

    def _derived_scores(self) -> set[tuple[Any, ...]]:
        """Return the keys of the old release's scores that the method derived from verdicts."""
        scores = respelt(self.old.table("scores"), self._spellings)
        keys = scores.filter(pc.equal(scores["source"], "derived")).select(INPUT_TABLES["scores"].key)
        return {("scores", *key.values()) for key in keys.to_pylist()}

    def protocols(self) -> Iterator[tuple[str, ProtocolChange]]:
        """Compare the experiments' protocols in the two releases.

        Publishing fixes a protocol, whether or not it was frozen.
        """
        later = self._spellings.get("experiment", {})
        published = {
            later.get(experiment.id, experiment.id): experiment
            for experiment in self.old.settings.experiments
        }
        for new in self.new.settings.experiments:
            if old := published.get(new.id):
                earlier = old.protocol and respelt_ids(
                    old.protocol, self._spellings, order="run", cohorts="cohort"
                )
                found = protocol_changes(earlier, new.protocol, old.amendments, new.amendments)
                yield from ((new.id, change) for change in found)

    def figures(self) -> Iterator[RowChange]:
        tolerance = 0 if self.methods[0] == self.methods[1] else TOLERANCE_ACROSS_METHODS
        for name in PUBLISHED_TABLES:
            if name not in _ABOUT_RUNS and self._differs(name):
                old, new = respelt(self.old.table(name), self._spellings), self.new.table(name)
                yield from filter(self._is_comparable, changes(name, old, new, tolerance))

    def _is_comparable(self, change: RowChange) -> bool:
        """Return False for a change in a derived column that the earlier release did not have."""
        is_input = change.table in INPUT_TABLES and change.column not in DERIVED_COLUMNS[change.table]
        return is_input or not self.old.lacks(change.table, change.column)

    def assets(self) -> dict[str, ChangeKind]:
        old, new = self.old.assets, self.new.assets
        return {
            path: "added" if path not in old else "removed" if path not in new else "changed"
            for path in sorted(old.keys() | new.keys())
            if old.get(path) != new.get(path)
        }

    def _differs(self, name: str) -> bool:
        """Tell whether a table changed. A derived one that the earlier release lacks counts as unchanged."""
        is_comparable = name in INPUT_TABLES or self.old.has_table(name)
        return is_comparable and self.old.table_digest(name) != self.new.table_digest(name)


def _with_units(release: Release, name: str) -> pa.Table:
    """Read a table, and add a column with the unit of its costs or values, so that a new unit shows."""
    table, settings = release.table(name), release.settings
    units: list[str | None]
    if name == "runs":
        column = "cost"
        units = [
            settings.units.get(experiment, settings.unit) for experiment in table["experiment"].to_pylist()
        ]
    elif name == "run_values":
        column, by_measure = "value", {measure.id: measure.unit for measure in settings.measures}
        units = [by_measure.get(measure) for measure in table["measure"].to_pylist()]
    else:
        return table
    return table.append_column(
        f"{column} unit", pc.if_else(table[column].is_valid(), pa.array(units, pa.string()), None)
    )


def _without_result(old: pa.Table, new: pa.Table) -> set[str]:
    """Return the runs that had no published result, unless a cost that they published has vanished."""
    waiting = _ids(old, pc.is_in(old["status"], pa.array(["pending", "running", "omitted"])))
    return waiting - (_ids(old, old["cost"].is_valid()) - _ids(new, new["cost"].is_valid()))


def _ids(runs: pa.Table, chosen: pa.ChunkedArray) -> set[str]:
    return set(runs["run"].filter(chosen).to_pylist())


def _identity(change: RowChange) -> tuple[Any, ...]:
    return (change.table, *map(change.key.get, PUBLISHED_TABLES[change.table].key))


def _kind(first: RowChange) -> ChangeKind:
    if first.table != "runs" or first.column:
        return "changed"
    return "added" if first.old is None else "removed"
