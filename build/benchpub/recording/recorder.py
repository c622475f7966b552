"""Provides the calls that record a run: the same in Python as under `benchpub record`."""

import datetime as dt
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from decimal import Decimal
from pathlib import Path

from benchpub.recording.costs import append_reading
from benchpub.recording.evidence.attaching import FileOrBytes, attach_file, read_given_file
from benchpub.recording.open_study import OpenStudy, open_study, tidy_id
from benchpub.recording.runs import (
    checked_run_values,
    finish_run,
    given_columns,
    register_run,
    start_run,
    started_run,
)
from benchpub.recording.status import RecordedRun, StudyStatus, recorded_run, study_status
from benchpub.recording.table_text import RowValues
from benchpub.recording.turns import begin_turn, checked_step, current_step, end_turn
from benchpub.recording.verdicts.appending import append_verdicts
from benchpub.recording.verdicts.scorecards import blank_scorecard
from benchpub.recording.verdicts.sources import VerdictSource, read_verdicts
from benchpub.study.values import EvidenceKind, Hint, Status, TurnKind


class _RehearsalEndError(Exception):
    """Ends a rehearsal before anything is written."""


class _OpenChange(threading.local):
    """Holds the study that this thread has open, if any, and the last error of a call within that change."""

    study: OpenStudy | None = None
    error: BaseException | None = None


class Recorder:
    """Records runs in a study's ordinary tables.

    Each call is all or nothing, and safe beside calls in other threads and processes. One that is refused
    raises `StudyError`, which is a `BreachError` if the protocol forbids it. Calls return the rows that they
    wrote, as dicts.

        recorder = Recorder("my-study")
        recorder.start("a1", experiment="shop", model="acme-1")
        recorder.prompt("a1", "build", "prompt.txt")
        recorder.idle("a1")
        recorder.verdicts("a1", "scorecard.csv")
        recorder.cost("a1", 281)
        recorder.finish("a1")
    """

    def __init__(self, study: str | os.PathLike[str] = ".") -> None:
        self.root = Path(study).absolute()
        self._change = _OpenChange()

    @contextmanager
    def together(self) -> Iterator[None]:
        """Make the calls in a block one change, so that a kill leaves all of them or none.

        The study stays locked meanwhile. If a call is refused, nothing in the block is recorded, even if the
        error is caught inside it.
        """
        with self._open():
            yield

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Check and refuse the calls in a block as usual, but record none of them."""
        if self._change.study:
            raise RuntimeError("A rehearsal cannot begin inside `together` or another rehearsal.")
        with suppress(_RehearsalEndError), self._open():
            yield
            raise _RehearsalEndError

    def register(
        self,
        run: str,
        *,
        experiment: str,
        model: str,
        effort: str | None = None,
        cohort: str | None = None,
        columns: Mapping[str, object] | None = None,
    ) -> RowValues:
        """Add a run that is yet to be made, as `pending`. `columns` sets others, such as `repeats`."""
        with self._open() as study:
            named = {"experiment": experiment, "model": model, "effort": effort, "cohort": cohort}
            return register_run(study, tidy_id(run), given_columns(study, named, columns, ("run", "status")))

    def start(
        self,
        run: str,
        *,
        experiment: str | None = None,
        model: str | None = None,
        effort: str | None = None,
        cohort: str | None = None,
        columns: Mapping[str, object] | None = None,
    ) -> RowValues:
        """Mark a run as `running`, with today's date.

        A new run needs `experiment` and `model`. What is given for a pending one must agree with its row.
        """
        with self._open() as study:
            named = {"experiment": experiment, "model": model, "effort": effort, "cohort": cohort}
            given = given_columns(study, named, columns, ("run", "status", "date"))
            return start_run(study, tidy_id(run), given)

    def prompt(
        self,
        run: str,
        kind: TurnKind,
        file: FileOrBytes,
        *,
        step: str | None = None,
        issues: int | None = None,
        at: dt.datetime | None = None,
    ) -> RowValues:
        """Record a prompt just before it is sent: stamp the time, count its words and seal it.

        `step` defaults to the first for a build, the next for a planned prompt, and else the current one.
        `issues` is the number of separate issues that it raises. `at` is when it was sent, if not now.
        """
        with self._open() as study:
            prompt = read_given_file(file, ".txt")
            return begin_turn(study, tidy_id(run), kind, prompt, step=step, issues=issues, at=at)

    def idle(
        self, run: str, *, at: dt.datetime | None = None, last_busy_at: dt.datetime | None = None
    ) -> RowValues:
        """End the latest turn, now or `at` a time. `last_busy_at` is when the agent was last seen working."""
        with self._open() as study:
            return end_turn(study, tidy_id(run), at, last_busy_at)

    def cost(
        self,
        run: str,
        amount: float | Decimal | str,
        *,
        first: bool = False,
        step: str | None = None,
        label: str | None = None,
    ) -> RowValues:
        """Record all that the run has cost so far.

        `first` marks this as the reading at the first assessment. It is implied if the step has had one
        prompt, and only its first assessment is recorded.
        """
        with self._open() as study:
            return append_reading(study, tidy_id(run), amount, first=first, step=step, label=label)

    def tokens(
        self,
        run: str,
        *,
        input: int | None = None,
        output: int | None = None,
        cache_read: int | None = None,
        cache_write: int | None = None,
    ) -> RowValues:
        """Set the run's totals of tokens so far. A kind that is not given stays as it is."""
        kinds = {"input": input, "output": output, "cache_read": cache_read, "cache_write": cache_write}
        with self._open() as study:
            row = started_run(study, run := tidy_id(run))
            totals = checked_run_values(study, row, {f"{kind}_tokens": n for kind, n in kinds.items()})
            study.table("runs").update([run], totals)
            return row | totals

    def verdicts(
        self,
        run: str,
        source: VerdictSource,
        *,
        first: bool = False,
        step: str | None = None,
        hint: Hint | None = None,
    ) -> list[RowValues]:
        """Record an assessment from a scorecard, a JUnit report, or dicts with the verdicts table's columns.

        It is the final one unless `first`, and of the current step unless `step` names another. Judging a
        check again makes a new attempt, and the last attempt counts. `hint` is how much the model was told.
        """
        with self._open() as study:
            experiment = study.experiment_of_run(started_run(study, run := tidy_id(run)))
            step = checked_step(study, experiment, step)
            if not step and experiment.steps:
                step = current_step(study.rows_of("turns", run))
            shared = {"run": run, "assessment": "first" if first else "final", "step": step, "hint": hint}
            return append_verdicts(study, experiment, read_verdicts(source, experiment, study.config), shared)

    def scorecard(self, run: str) -> str:
        """Return a blank scorecard for the run's checks, as CSV to fill in and give to `verdicts`."""
        with self._open() as study:
            return blank_scorecard(study.experiment_of_run(study.run_row(tidy_id(run))))

    def attach(
        self,
        run: str,
        file: FileOrBytes,
        *,
        check: str | None = None,
        kind: EvidenceKind = "file",
        public: bool = False,
    ) -> RowValues:
        """Seal a file as evidence for the run, or for one of its checks, and keep a copy in data/private.

        Only the seal and the date are published, unless it is `public`. Then a copy goes to assets/evidence
        for the build to publish: a text redacted, an image as a screenshot, and an HTML file as an app.
        """
        with self._open() as study:
            given = read_given_file(file)
            return attach_file(study, tidy_id(run), given, check=check, kind=kind, public=public)

    def finish(
        self, run: str, status: Status = "completed", *, reason: str | None = None, note: str | None = None
    ) -> RowValues:
        """End a run, so that a build publishes it. `reason` says why its cost or result is unknown.

        `note` is added to the run's note.
        """
        with self._open() as study:
            return finish_run(study, tidy_id(run), status, reason, note)

    def recorded(self, run: str) -> RecordedRun:
        """Return all that is recorded of a run, what it lacks, and what is left of its limits."""
        with self._open() as study:
            return recorded_run(study, tidy_id(run))

    def status(self) -> StudyStatus:
        """Return every run as `recorded` does, in the registered order, and which is next."""
        with self._open() as study:
            return study_status(study)

    @contextmanager
    def _open(self) -> Iterator[OpenStudy]:
        """Yield the study that an enclosing block has open. Otherwise lock it, and write it at the end."""
        change = self._change
        if change.study:
            try:
                yield change.study
            except BaseException as error:
                change.error = error
                raise
            return
        with open_study(self.root) as study:
            change.study, change.error = study, None
            try:
                yield study
            finally:
                change.study = None
            if change.error:
                raise change.error
