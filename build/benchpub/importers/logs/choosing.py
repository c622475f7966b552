"""Gives each logged run its id, and leaves out those that another log or the study has in a better form."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from benchpub.importers.ids.public_ids import PublicIds
from benchpub.importers.logs.logged import LoggedRun
from benchpub.importers.logs.notes import SUMMARY_NOTE
from benchpub.importers.merge.batch import Options
from benchpub.importers.merge.target import TargetStudy
from benchpub.reading.cells.dates import day_of
from benchpub.study.problems import Place, Problems


class ChosenRun(NamedTuple):
    id: str
    experiment: str
    run: LoggedRun
    supersedes: bool
    """It replaces the study's run with this id, even without --replace."""


def choose_runs(
    runs: Sequence[LoggedRun], options: Options, target: TargetStudy, ids: PublicIds, problems: Problems
) -> Iterator[ChosenRun]:
    """Yield the logs to import. Several have one id only if none of them supersedes the others."""
    stored = {row["run"]: row for row in target.tables["runs"].rows}
    for (name, experiment), logs in _by_id(runs, options, target, ids).items():
        latest = max(tuple(run.revision) for run in logs)
        stored_revision = target.history[name].revision if name in target.history else None
        had_summary = name in stored and stored[name]["note"] == SUMMARY_NOTE
        for run in logs:
            if tuple(run.revision) < max(
                latest, stored_revision if stored_revision and not options.replace else ()
            ):
                message = f"Left out: a later log of run {name} supersedes it."
                problems.note("import-superseded", Place(run.file), message)
            elif run.is_summary and name in stored and not had_summary:
                message = f"Left out: the study has the detail of {name}."
                problems.note("import-summary", Place(run.file), message)
            else:
                if run.is_summary or had_summary:
                    note = SUMMARY_NOTE if run.is_summary else None
                    run = replace(run, columns={**run.columns, "note": note})
                # 0.1.0 stored no revision, so only a run's status can show that a log of it is later.
                was_stopped = name in stored and stored[name]["status"] == "unfinished" and len(logs) > 1
                is_later = was_stopped if stored_revision is None else latest > stored_revision
                run = _with_day(run, stored[name]["date"] if name in stored else None)
                yield ChosenRun(name, experiment, run, is_later or (had_summary and not run.is_summary))


def _by_id(
    runs: Sequence[LoggedRun], options: Options, target: TargetStudy, ids: PublicIds
) -> dict[tuple[str, str], list[LoggedRun]]:
    """Group the logs by their run's id and experiment. A run that 0.1.0 stored keeps its id."""
    held = {row["run"]: row["experiment"] for row in target.tables["runs"].rows}
    experiment_of = dict(held)
    found: dict[tuple[str, str], list[LoggedRun]] = {}
    former_ids: dict[str, str] = {}
    for run in sorted(runs, key=lambda run: run.is_summary):
        experiment = ids.of(options.experiment or run.benchmark)
        start = (options.experiment or run.benchmark, run.model or options.model)
        own = options.run or run.own_id
        name = ids.of(own) if own else ids.of_run((*start, *run.name))
        if run.own_id and not options.run and experiment_of.setdefault(name, experiment) != experiment:
            name = f"{experiment} / {name}"  # Aider lists one run on several leaderboards.
        if not own and run.former_name and (former := ids.held_run((*start, *run.former_name))) in held:
            former_ids[name] = str(former)
        found.setdefault((name, experiment), []).append(run)
    chosen: dict[tuple[str, str], list[LoggedRun]] = {}
    for (name, experiment), logs in found.items():
        chosen.setdefault((name if name in held else former_ids.get(name, name), experiment), []).extend(logs)
    return chosen


def _with_day(run: LoggedRun, stored_day: object) -> LoggedRun:
    """Replace the run's timestamp by its day. A run that 0.1.0 stored keeps the day in the log's own zone."""
    if not isinstance(moment := run.columns.get("date"), dt.datetime):
        return run
    day = stored_day if stored_day == moment.date() else day_of(moment)
    return replace(run, columns={**run.columns, "date": day})
