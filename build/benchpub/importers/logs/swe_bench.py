"""Reads SWE-bench's run report, and its leaderboard's lists of ids. A score is a share of the whole set."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field, RootModel

from benchpub.importers.logs.fields import LogRecord, at, read_timestamp
from benchpub.importers.logs.logged import LoggedRun, LoggedScores, LoggedVerdict, name_tasks
from benchpub.importers.logs.source import LogFile, OtherFormat, with_keys
from benchpub.study.measures import ModelFacts
from benchpub.study.problems import Place
from benchpub.study.values import Count

BENCHMARK = "swe-bench"
SCORE = "resolved"
SET_SIZES = {"verified": 500, "lite": 300, "multilingual": 300, "multimodal": 517, "test": 2294}
"""The leaderboard has a folder for each set. Sizes only suggest an answer, since sets are revised."""
DATED = re.compile(r"(\d{4})(\d\d)(\d\d)_(.+)")


class RunReport(LogRecord):
    total_instances: int = Field(gt=0)
    resolved_instances: Count
    resolved_ids: frozenset[str] | None = None
    unresolved_ids: frozenset[str] = frozenset()
    error_ids: frozenset[str] = frozenset()
    empty_patch_ids: frozenset[str] = frozenset()
    incomplete_ids: frozenset[str] = frozenset()


class EntryMetadata(LogRecord):
    name: str | None = None
    info_name: str | None = at("info", "name")
    open_weights: bool | None = at("tags", "os_model")


class RepositoryCount(LogRecord):
    resolved: Count
    total: Count


@dataclass(frozen=True)
class Submission:
    """Holds an entry of the leaderboard, which lies in SET/DATE_NAME/results/results.json."""

    source: LogFile
    folder: Path | None
    metadata: EntryMetadata
    resolved: int
    listed: int
    """How many tasks its lists name. They leave out most of those that were not resolved."""
    size: int | None

    @property
    def set_name(self) -> str | None:
        return self.folder.parent.name if self.folder and self.folder.parent.name in SET_SIZES else None

    @property
    def system(self) -> str | None:
        dated = self.folder and DATED.fullmatch(self.folder.name)
        return self.metadata.info_name or self.metadata.name or (dated[4] if dated else None)


def read(source: LogFile) -> list[LoggedRun | Submission]:
    raw = with_keys(source.document())
    if "total_instances" in raw and "resolved_instances" in raw:
        return [_reported_run(source, source.parse(RunReport, raw))]
    if not isinstance(raw.get("resolved"), list):
        raise OtherFormat
    lists = {key: ids for key, ids in raw.items() if isinstance(ids, list)}
    return [_submission(source, source.parse(RootModel[dict[str, frozenset[str]]], lists).root)]


def _reported_run(source: LogFile, report: RunReport) -> LoggedRun:
    notes: dict[str, str | None] = dict.fromkeys(report.unresolved_ids)
    notes |= dict.fromkeys(report.error_ids, "Its evaluation ended in an error.")
    notes |= dict.fromkeys(report.empty_patch_ids, "The patch was empty.")
    notes |= dict.fromkeys(report.incomplete_ids, "No patch was submitted.")
    resolved, total = report.resolved_ids or frozenset(), report.total_instances
    tasks = sorted({*notes, *resolved})
    is_miscounted = report.resolved_ids is not None and len(resolved) != report.resolved_instances
    if is_miscounted or resolved & notes.keys() or max(len(tasks), report.resolved_instances) > total:
        raise source.error("Its counts and its lists of ids disagree.", "Have the harness write it again.")
    if source.options.tasks not in (None, total):
        source.problems.warn(
            "import-option", Place(source.file), f"--tasks is not used: the file gives {total:,}."
        )
    if len(tasks) == total and report.resolved_ids is not None:
        judgements = [LoggedVerdict(task, float(task in resolved), note=notes.get(task)) for task in tasks]
        task_set, scoring = name_tasks(tasks), LoggedScores(SCORE, judgements)
    else:
        task_set, scoring = f"{total}-tasks", _total(report.resolved_instances, total)
    model, run = _names(source.path.stem)
    # A file's name is weak evidence, so the caller may correct it.
    model = source.options.model if source.options.model and source.is_named else model
    return LoggedRun(source.file, BENCHMARK, task_set, model, (run,), scorings=[scoring])


def _names(stem: str) -> tuple[str | None, str | None]:
    """Return the model and the run in a name that the harness wrote as MODEL.RUN, with `__` for `/`."""
    model, _, run = stem.rpartition(".")
    if model[-1:].isdigit() and run[:1].isdigit():
        return stem.replace("__", "/"), None  # The dot may be a version's, and versions must stay apart.
    return model.replace("__", "/") or None, run


def _total(resolved: int, size: int) -> LoggedScores:
    return LoggedScores(SCORE, value=resolved / size, tasks=size, scale=(0, 1), counts_passes=True)


def _submission(source: LogFile, lists: dict[str, frozenset[str]]) -> Submission:
    results = source.path.resolve().parent
    folder = results.parent if results.name == "results" else None
    metadata, size = EntryMetadata(), None
    for path in sorted(folder.glob("metadata.y*ml"))[:1] if folder else ():
        beside = source.beside(path)
        metadata = beside.parse(EntryMetadata, beside.document() or {})
    if (path := results / "resolved_by_repo.json").exists():
        beside = source.beside(path)
        counts = beside.parse(RootModel[dict[str, RepositoryCount]], beside.document()).root.values()
        if sum(each.resolved for each in counts) == len(lists["resolved"]):
            size = sum(each.total for each in counts) or None
    listed = len(frozenset().union(*lists.values()))
    return Submission(source, folder, metadata, len(lists["resolved"]), listed, size)


def combine(found: Sequence[LoggedRun | Submission]) -> list[LoggedRun]:
    """Make runs of the leaderboard's entries, and ask for the size of their set where no file gives it."""
    unsized = [each for each in found if isinstance(each, Submission) and not each.size]
    if len({each.set_name for each in unsized}) > 1:
        message = "These entries are of several sets, and their files do not give the sizes."
        raise unsized[0].source.error(message, "Import each set's folder apart, with its --tasks.")
    if unsized and not (options := unsized[0].source.options).tasks:
        listed = max(each.listed for each in unsized)
        sizes = (SET_SIZES.get(unsized[0].set_name or "", 0), *SET_SIZES.values(), listed)
        question = (
            "How many tasks has the whole set? A list of resolved tasks does not say. "
            "SWE-bench Verified has 500, Lite 300, and the full set 2,294."
        )
        answer = ["--tasks", str(next(size for size in sizes if size >= max(listed, 1)))]
        if not options.model and len(unsized) == 1 and not unsized[0].system:
            question += " Nor does it say which model was run."
            answer += ["--model", unsized[0].source.path.stem]
        raise options.question(question, *answer)
    return [_submitted_run(each) if isinstance(each, Submission) else each for each in found]


def _submitted_run(entry: Submission) -> LoggedRun:
    source = entry.source
    size = entry.size or source.options.tasks or 0
    if entry.listed > size:
        raise source.error(f"It names {entry.listed:,} tasks, but the set is said to have {size:,}.")
    name = entry.folder.name if entry.folder else source.path.stem
    dated = DATED.fullmatch(name)
    open_weights = entry.metadata.open_weights
    return LoggedRun(
        source.file,
        f"{BENCHMARK}-{entry.set_name}" if entry.set_name else BENCHMARK,
        f"{size}-tasks",
        entry.system,
        (name,),
        {"date": dated and read_timestamp("-".join(dated.groups()[:3]))},
        [_total(entry.resolved, size)],
        # Two entries are two systems, even under one name.
        configuration={"entry": name},
        model_facts=None if open_weights is None else ModelFacts(open_weights=open_weights),
    )
