"""Reads the OpenHands Index, where a system has metadata.json, scores.json and instance_results/."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import ConfigDict, RootModel

from benchpub.importers.logs.fields import Cost, LogRecord, Timestamp, model_size, without
from benchpub.importers.logs.logged import NO_DETAIL, LoggedRun, LoggedScores, LoggedVerdict, name_tasks
from benchpub.importers.logs.source import LogFile, OtherFormat
from benchpub.reading import limits
from benchpub.study.measures import ModelFacts
from benchpub.study.values import Amount, Number

DETAIL = "instance_results"
# Scores are published in percent, rounded or cut to one decimal.
TOLERANCE = 0.1
OPEN_WEIGHTS = {"open_weights": True, "closed_api_available": False, "closed": False}
# These describe the model or its entry in the index, and not how it was run.
LISTING = (
    *("country", "supports_vision", "active_parameter_count_b", "available", "hide_from_leaderboard"),
    *("submission_time", "input_price", "output_price", "cache_read_price", "cache_write_price"),
)
DISAGREES = (
    "Its results for each instance do not give the score that scores.json publishes, "
    "so only that score is imported."
)
_Root = TypeVar("_Root")


class Metadata(LogRecord):
    model_config = ConfigDict(extra="allow")

    model: str | None = None
    agent_name: str | None = None
    agent_version: str | None = None
    directory_name: str | None = None
    openness: str | None = None
    parameter_count_b: Amount | None = None
    release_date: Timestamp = None


class ReportedScore(LogRecord):
    benchmark: str
    score: Number | None = None
    metric: str = "accuracy"
    component_scores: dict[str, Number | None] | None = None
    cost_per_instance: Cost = None
    average_runtime: Amount | None = None
    agent_version: str | None = None
    submission_time: Timestamp = None


class Instance(LogRecord):
    resolved: bool | None
    cost: Cost = None


@dataclass(frozen=True)
class IndexEntry:
    """Holds one system's result on one benchmark."""

    file: str
    metadata: Metadata
    published: ReportedScore
    instances: Mapping[str, Instance]

    def gives_its_score(self, tasks: int) -> bool:
        """Return whether the resolved instances are the published share of so many tasks."""
        if not self.instances or not tasks:
            return False
        resolved = sum(bool(each.resolved) for each in self.instances.values())
        return self.published.score is None or abs(100 * resolved / tasks - self.published.score) < TOLERANCE

    @property
    def is_consistent(self) -> bool:
        answered = sum(each.resolved is not None for each in self.instances.values())
        return self.gives_its_score(len(self.instances)) or self.gives_its_score(answered)


def read(source: LogFile) -> list[IndexEntry]:
    path = source.path.resolve()
    if path.name in ("scores.json", "metadata.json"):
        return _entries_of_system(source, path.parent)
    if path.parent.name != DETAIL and not source.is_named:
        raise OtherFormat
    return [_entry_with_instances(source)]


def _entries_of_system(source: LogFile, folder: Path) -> list[IndexEntry]:
    inner = folder / DETAIL
    entries = limits.list_folder(inner, inner.as_posix()) if os.path.lexists(inner) else []
    details = {Path(entry).stem: Path(entry) for entry in entries if entry.name.endswith(".json")}
    metadata, scores = _metadata_and_scores(source, folder)
    totals = [
        IndexEntry((folder / "scores.json").as_posix(), metadata, each, {})
        for each in scores
        if each.benchmark not in details and each.score is not None
    ]
    if not totals and not details:
        raise OtherFormat
    # The search of a folder finds the files with detail by itself.
    return [
        *(_entry_with_instances(source.beside(path)) for path in details.values() if source.is_named),
        *totals,
    ]


def _entry_with_instances(source: LogFile) -> IndexEntry:
    raw = source.document()
    if not isinstance(raw, dict) or not any(isinstance(v, dict) and "resolved" in v for v in raw.values()):
        raise OtherFormat
    source.learn(raw)
    instances = source.parse(RootModel[dict[str, Instance]], raw).root
    folder, benchmark = source.path.resolve().parent, source.path.stem
    metadata, scores = _metadata_and_scores(source, folder.parent if folder.name == DETAIL else folder)
    published = next((s for s in scores if s.benchmark == benchmark), ReportedScore(benchmark=benchmark))
    return IndexEntry(source.file, metadata, published, instances)


def _metadata_and_scores(source: LogFile, folder: Path) -> tuple[Metadata, list[ReportedScore]]:
    metadata = _optional(source.beside(folder / "metadata.json"), RootModel[Metadata]) or Metadata()
    return metadata, _optional(source.beside(folder / "scores.json"), RootModel[list[ReportedScore]]) or []


def _optional(source: LogFile, shape: type[RootModel[_Root]]) -> _Root | None:
    if not os.path.lexists(source.path):
        return None
    raw = source.document()
    source.learn(raw)
    return source.parse(shape, raw).root


def combine(entries: Sequence[IndexEntry]) -> list[LoggedRun]:
    return list(map(_run, entries))


def _run(entry: IndexEntry) -> LoggedRun:
    """Make the run on the tasks that it lists. `usual_tasks` may then put it on those of other systems."""
    metadata, published, is_whole = entry.metadata, entry.published, entry.is_consistent
    listed = [
        LoggedVerdict(name, None if each.resolved is None else float(each.resolved), cost=each.cost)
        for name, each in sorted(entry.instances.items())
    ]
    rate = None if published.score is None else published.score / 100
    headline = LoggedScores(
        published.metric,
        listed if is_whole else (),
        value=rate,
        scale=(0, 1),
        former_name="resolved",
    )
    version = published.agent_version or metadata.agent_version
    folder = metadata.directory_name if metadata.model not in (None, metadata.directory_name) else None
    columns = {
        "agent": metadata.agent_name,
        "harness_version": version,
        "date": published.submission_time,
        "reported_cost_per_task": published.cost_per_instance,
    }
    return LoggedRun(
        entry.file,
        published.benchmark,
        name_tasks(entry.instances) if is_whole else NO_DETAIL,
        metadata.model,
        (folder, metadata.agent_name, version),
        columns,
        [headline, *_further_scores(published)],
        [each.cost for each in listed],
        is_summary=not listed,
        configuration=without(metadata.model_extra, *LISTING) | {"entry": folder},
        model_facts=_facts(metadata),
        passed_over=[DISAGREES] if listed and not is_whole else [],
        listed=listed,
    )


def _further_scores(published: ReportedScore) -> Iterator[LoggedScores]:
    for name, value in (published.component_scores or {}).items():
        # The other components are the counts behind these shares.
        if name != published.metric and name.endswith("accuracy") and value is not None:
            yield LoggedScores(name, value=value, unit="%", scale=(0, 100))
    if published.average_runtime:
        yield LoggedScores("average_runtime", value=published.average_runtime, unit="s", better="lower")


def _facts(metadata: Metadata) -> ModelFacts:
    return ModelFacts(
        open_weights=OPEN_WEIGHTS.get(metadata.openness or ""),
        size=model_size(metadata.parameter_count_b * 1e9) if metadata.parameter_count_b else None,
        released=metadata.release_date.date() if metadata.release_date else None,
    )
