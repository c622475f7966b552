"""Gives the rows of a logged run's verdicts, with each task's cost, time, tokens and tags."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from benchpub.importers.ids.public_ids import PublicIds
from benchpub.importers.logs.columns import TASK_MEASURES, column_name
from benchpub.importers.logs.logged import LoggedRun, LoggedScores, LoggedVerdict
from benchpub.importers.logs.notes import INVALIDATED_NOTE
from benchpub.importers.merge.batch import Row
from benchpub.importers.merge.target import TargetStudy

SPENT_ON_A_TASK = ("cost", *(spec.id for spec in TASK_MEASURES.values()))
"""These columns are filled only in the verdicts of a run's first rubric, so that they count once."""


def as_counted(run: LoggedRun) -> LoggedRun:
    """Remove the scores of invalidated judgements, and the time and any cost of 0 of cached ones."""
    scorings = [replace(each, judgements=list(map(_as_counted, each.judgements))) for each in run.scorings]
    run = replace(run, scorings=scorings)
    is_cached = any(each.is_cached for each in run.first_judgements)
    return replace(run, task_costs=[each.cost for each in run.first_judgements]) if is_cached else run


def _as_counted(each: LoggedVerdict) -> LoggedVerdict:
    if each.is_invalidated:
        each = each._replace(score=None, is_blocked=False, note=INVALIDATED_NOTE)
    return each._replace(cost=each.cost or None, seconds=None) if each.is_cached else each


def task_measure_means(judgements: Sequence[LoggedVerdict]) -> dict[str, float]:
    """Return the run's own time and tokens per task, for a run without verdicts, if every task has them."""
    values = {spec.id: [getattr(each, name) for each in judgements] for name, spec in TASK_MEASURES.items()}
    return {name: round(fmean(own), 9) for name, own in values.items() if own and None not in own}


def failed_outputs(scorings: Sequence[LoggedScores]) -> Iterator[tuple[str, str]]:
    """Yield the check and output of each failure. The first of the scores that judges a task decides."""
    deciding: dict[str, LoggedScores] = {}
    for scoring in scorings:
        for each in scoring.judgements:
            if not (each.output and each.output.strip()):
                continue
            if deciding.setdefault(each.check, scoring) is scoring and each.verdict == "fail":
                yield each.check, each.output


@dataclass
class TaskTags:
    """Gives the tasks the tags that may be published. A task keeps the first value that the study met."""

    target: TargetStudy
    ids: PublicIds
    requested: Sequence[str]
    found: set[str] = field(default_factory=set)
    """The keys that some task has."""
    columns: set[str] = field(default_factory=set)
    changed: set[str] = field(default_factory=set)
    """The keys for which a task has two values."""

    def __post_init__(self) -> None:
        experiments = {row["run"]: row["experiment"] for row in self.target.tables["runs"].rows}
        self._values: dict[tuple[object, ...], object] = {
            (experiments.get(row["run"]), row["rubric"], row["check"], name): row[name]
            for name in self.target.config.tags
            for row in self.target.tables["verdicts"].rows
            if row.get(name)
        }

    def add(
        self, run: LoggedRun, experiment: str, checks: Mapping[str, str], rows: list[dict[str, object]]
    ) -> None:
        """Add the tags to the run's verdicts."""
        first = run.first_judgements
        given = {key for each in first for key in each.tags}
        for key in sorted(given.intersection([*run.grouped_by, *self.requested])):
            name = column_name(self.ids.label(key), "task")
            values = {
                checks[each.check]: each.tags.get(key)
                for each in first
                if key in each.tags and each.check in checks
            }
            for row in rows:
                value = values.get(str(row["check"]))
                if isinstance(value, str | int | float) and str(value).strip():
                    public = self.ids.of(str(value))
                    task = (experiment, row["rubric"], row["check"], name)
                    row[name] = self._values.setdefault(task, public)
                    self.found.add(key)
                    self.columns.add(name)
                    if row[name] != public:
                        self.changed.add(key)


def verdict_rows(
    scoring: LoggedScores, keys: Row, checks: Mapping[str, str], *, is_first: bool
) -> Iterator[dict[str, object]]:
    """Yield a row for each judgement. What a task spent stands on the first rubric only, to count once."""
    is_graded = any(each.score not in (0, 1, None) for each in scoring.judgements)
    measured = {
        spec.id: name
        for name, spec in TASK_MEASURES.items()
        if is_first and any(getattr(each, name) is not None for each in scoring.judgements)
    }
    for each in scoring.judgements:
        yield {
            **keys,
            "check": checks[each.check],
            "trial": each.trial,
            "attempt": each.attempt,
            "verdict": each.verdict,
            "value": each.score if is_graded else None,
            "cost": each.cost if is_first else None,
            "note": each.note,
            **{column: getattr(each, name) for column, name in measured.items()},
        }
