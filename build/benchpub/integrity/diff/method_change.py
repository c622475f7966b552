"""Tells the changes that another version of the method caused from an author's edits.

What the rules derive follows from a run's measurements and from study.yml. Where it changed and they did
not, the method is the cause.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pyarrow as pa

from benchpub.integrity.diff.changes import RowChange
from benchpub.integrity.diff.corrections import DERIVED_COLUMNS, WORDING
from benchpub.integrity.diff.redaction import Spellings
from benchpub.integrity.diff.release import ExperimentSettings, Release
from benchpub.study.measures import TOKEN_KINDS
from benchpub.study.tables import PUBLISHED_TABLES

_COST = ("cost", "cost unit")
_INPUTS_OF_A_RESULT = {"critical_passed", *(f"{kind}_tokens" for kind in TOKEN_KINDS)}
"""The columns of the runs that can alter a published result by being filled in."""
_NOT_SCORED = {"title", "label", "reason", "tags", "structural", "lower_is_better", "summary", "inferred"}


class MethodChange:
    """Compares the runs of two releases that different versions of the method built."""

    def __init__(
        self,
        earlier: Release,
        later: Release,
        old_runs: pa.Table,
        spellings: Spellings,
        is_derived_score: Callable[[RowChange], bool],
    ) -> None:
        old, new = earlier.settings, later.settings
        self._lacked_failed = earlier.manifest.method == 1
        self._is_derived_score = is_derived_score
        self._later = {was: now for column in spellings.values() for was, now in column.items()}
        facts = old_runs.select(["run", "experiment", "model", "cost_source"]).to_pylist()
        self._runs = {row["run"]: row for row in facts}
        self._prices = self._scored_parts(old.prices), self._scored_parts(new.prices)
        experiments = {spec.id: spec for spec in new.experiments}
        self._edited_rubrics = {
            name: self._edited(spec, experiments[name])
            for spec in old.experiments
            if (name := self._later.get(spec.id, spec.id)) in experiments
        }
        self._priced_by_round = {s.id for s in new.experiments if any("prices" in each for each in s.rounds)}

    def unexplained(self, run: str, changes: Sequence[RowChange]) -> Sequence[RowChange]:
        """Return those of a run's changes that the method cannot have caused alone."""
        changes = [change for change in changes if not (self._lacked_failed and _is_timeout(change))]
        if run not in self._runs or any(map(self._edits_detail, changes)):
            return changes
        sources = [change.new for change in changes if change.column == "cost_source"]
        return [
            change for change in changes if not self._is_caused_by_method(change, self._runs[run], sources)
        ]

    def _edits_detail(self, change: RowChange) -> bool:
        """Tell whether a change adds to, or alters, what a run's score or cost is derived from."""
        if change.table == "runs":
            return change.column in _INPUTS_OF_A_RESULT
        if change.table == "run_values" or self._is_derived_score(change):
            return False
        if change.column is None:
            return (change.new or {}).get("source") != "derived"
        unused = WORDING | DERIVED_COLUMNS[change.table]
        return change.column in PUBLISHED_TABLES[change.table].columns and change.column not in unused

    def _is_caused_by_method(
        self, change: RowChange, run: Mapping[str, Any], new_sources: Sequence[str | None]
    ) -> bool:
        """Tell whether a changed value is derived, and from settings that are the same in both releases."""
        edited = self._edited_rubrics.get(run["experiment"])
        if edited is None:
            return False
        if change.table == "scores":
            is_derived = self._is_derived_score(change) or change.column == "latest"
            return is_derived and change.key.get("rubric") not in edited
        if change.table == "run_values":
            return change.column == "value" and not edited
        if change.table != "runs":
            return False
        if change.column not in _COST:
            return change.column == "accepted" and not edited
        if "stated" in (run["cost_source"], *new_sources) or (change.column == "cost unit" and change.new):
            return False
        old_price, new_price = (prices.get(run["model"]) for prices in self._prices)
        same_price = old_price == new_price and run["experiment"] not in self._priced_by_round
        return same_price if run["cost_source"] == "estimated" else not edited

    def _edited(self, old: ExperimentSettings, new: ExperimentSettings) -> set[str]:
        """Name the rubrics that are not scored or gated as they were."""
        before, after = ({r.get("id"): r for r in self._scored_parts(spec.rubrics)} for spec in (old, new))
        cohorts = {cohort.get("id"): cohort.get("rubrics") for cohort in self._scored_parts(new.cohorts)}
        shared = (self._scored_parts([spec.steps, spec.waivers, spec.partial]) for spec in (old, new))
        all_edited = next(shared) != next(shared) or any(
            cohorts.get(cohort.get("id")) != cohort.get("rubrics")
            for cohort in self._scored_parts(old.cohorts)
        )
        edited = {name for name in before if all_edited or not _extends(after.get(name, {}), before[name])}
        return edited | {name for name in after.keys() - before.keys() if "gate" in after[name]}

    def _scored_parts(self, value: Any) -> Any:
        """Strip settings of what bears on no result, and spell their ids as the later release does."""
        if isinstance(value, dict):
            return {
                self._scored_parts(k): self._scored_parts(v) for k, v in value.items() if k not in _NOT_SCORED
            }
        if isinstance(value, list | tuple):
            return list(map(self._scored_parts, value))
        return self._later.get(value, value) if isinstance(value, str) else value


def _extends(new: Mapping[str, Any], old: Mapping[str, Any]) -> bool:
    """Tell whether a rubric is as it was, but for further checks that are not critical."""
    before, after = ({repr(check) for check in rubric.get("checks") or ()} for rubric in (old, new))
    critical = {repr(check) for check in new.get("checks") or () if "critical" in check}
    return {**old, "checks": None} == {**new, "checks": None} and before | critical <= before & after


def _is_timeout(change: RowChange) -> bool:
    """Tell whether a status is one that method 1, which had no `failed`, published as `unfinished`."""
    return (change.table, change.column, change.old, change.new) == ("runs", "status", "unfinished", "failed")
